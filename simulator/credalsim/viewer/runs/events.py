"""A run's events in words, which need name nobody."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from credalsim.viewer.privacy import Privacy
from credalsim.words import counted, listed

# These speak only of arguments, and of numbers of agents.
IMPERSONAL = ("add-argument", "withdraw-argument", "add-links", "withdraw-links", "unconverged")
STATEMENT = re.compile(r"(?P<speakers>.*?) (?P<verb>puts?) forward (?P<rest>.*)", re.DOTALL)


def described(
    logged: Iterable[Mapping[str, Any]], timeline: Sequence[Mapping[str, Any]], privacy: Privacy
) -> list[tuple[int, str, str | None]]:
    """For each row of the `events` table: its step, its description, and any argument that it is about.

    `timeline` is the scenario's `events`.
    """
    planned: dict[tuple[int, str], list[Mapping[str, Any]]] = {}
    for keys in timeline:
        planned.setdefault((keys["step"], keys["kind"]), []).append(keys)
    found = []
    for row in logged:
        keys = same.pop(0) if (same := planned.get((row["step"], row["kind"]))) else {}
        is_safe = not privacy.hides or row["kind"] in IMPERSONAL
        words = row["description"] if is_safe else _nameless(row, keys, privacy)
        found.append((row["step"], words, _subject(row, keys)))
    return found


def _subject(row: Mapping[str, Any], keys: Mapping[str, Any]) -> str | None:
    if row["kind"] == "debate" and (statement := STATEMENT.fullmatch(row["description"])):
        return statement["rest"].partition(", which is new to ")[0]
    return keys.get("argument")


def _nameless(row: Mapping[str, Any], keys: Mapping[str, Any], privacy: Privacy) -> str:
    names = keys.get("agents") or []
    people = sum(map(privacy.is_person, names))
    who = listed([name for name in names if not privacy.is_person(name)] + [counted(people, "agent")] * bool(people))
    match row["kind"]:
        case "debate" if statement := STATEMENT.fullmatch(row["description"]):
            return (
                f"{'an agent puts' if statement['verb'] == 'puts' else 'some agents put'} forward {statement['rest']}"
            )
        case "evidence" if people:
            return f"evidence on {keys['argument']} reaches {who}"
        case "persuade" if people:
            return f"persuasion on {keys['argument']} moves {who}"
        case "leave" if people:
            return f"{who} {'leaves' if len(names) == 1 else 'leave'}"
        case "join" if privacy.is_person(keys["group"]):
            return "an agent joins"
        case "set" if any(map(privacy.is_person, re.findall(r"agents\.(.*?)\.rule", " ".join(keys["values"])))):
            return "settings change, among them an agent's rule"
        case "set":
            return privacy.masked(row["description"])
        case "evidence" | "persuade" | "leave" | "join":
            return str(row["description"])
        case "add-ties":
            return "ties are added"
        case "cut-ties":
            return "ties are cut"
    return f"an event of the kind {row['kind']}"
