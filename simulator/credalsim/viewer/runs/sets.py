"""A frame's sets of arguments: the sides of its disputes, its extensions, and its tracked sets."""

from collections.abc import Sequence
from math import log
from typing import Any

import pyarrow.compute as pc

from credalsim.argumentation.framework import natural_key
from credalsim.credal.explanation.positions import Row, percent
from credalsim.credal.explanation.wording import from_logarithm, ordinal
from credalsim.results.remarks import on_missing
from credalsim.viewer.runs.steps import Step
from credalsim.words import counted, told_apart

MOST_DISPUTES, MOST_SIDES, MOST_SETS, FEW_SETS, MOST_MEMBERS = 30, 6, 8, 4, 6


def disputes(
    step: Step, found: Sequence[Sequence[Row]], at_start: Sequence[Sequence[Row]], groups: Sequence[str], fewest: int
) -> dict[str, Any]:
    """The disputes with their sides, from the most divided, and where that is equal from the most divided at first.

    Shares within the `groups` are given where each has at least the `fewest` voters.
    """
    first = {_key(row): row["share"] for sides in at_start for row in sides} if step.number else {}
    within: dict[tuple[str, ...], list[Row]] = {}
    for row in step.rows("group_positions") if groups else ():
        within.setdefault(_key(row), []).append(row)
    place_at_start = {_key(row): place for place, sides in enumerate(at_start) for row in sides}
    has_several = len({sides[0]["semantics"] for sides in found}) > 1

    def side(row: Row, description: dict[str, Any]) -> dict[str, Any]:
        by_group = within.get(_key(row), [])
        is_safe = all(own["voters"] >= fewest for own in by_group)
        return {
            **description,
            "share": round(row["share"], 4),
            "percent": percent(row["share"]),
            "first": percent(first[_key(row)]) if _key(row) in first else None,
            "groups": [(own["group"], percent(own["share"])) for own in by_group if is_safe],
        }

    def order(sides: Sequence[Row]) -> tuple[float, int]:
        return round(sides[0]["share"], 12) if sides[0]["voters"] else 2, place_at_start.get(_key(sides[0]), 0)

    shown = [
        {
            "name": sides[0]["dispute"] + (f" ({sides[0]['semantics']})" if has_several else ""),
            "voters": sides[0]["voters"],
            "sides": list(map(side, sides, _described(step, sides[:MOST_SIDES]), strict=True)),
            "more": max(len(sides) - MOST_SIDES, 0),
        }
        for sides in sorted(found, key=order)[:MOST_DISPUTES]
    ]
    return {"shown": shown, "more": len(found) - len(shown)}


def _key(row: Row) -> tuple[str, ...]:
    return row["semantics"], row["dispute"], row["extension"]


def extensions(step: Step, semantics: Sequence[str]) -> list[dict[str, Any]]:
    """For the tracked sets and for each semantics: a sentence, and the highest ranked sets."""
    table = step.tables["extensions"]
    found: list[dict[str, Any]] = []
    for name in ("tracked", *(semantics if step.framework.attacks else ())):
        own = table.filter(pc.equal(table["semantics"], name)).sort_by("rank")
        if not len(own):
            if name != "tracked":
                found.append(
                    {"kind": name, "sentence": on_missing(name, name not in step.without_extension), "sets": []}
                )
            continue
        is_whole = len(own) <= MOST_SETS
        rows, ranks = own[: MOST_SETS if is_whole else FEW_SETS].to_pylist(), own["rank"].to_pylist()
        shown = [
            {**description, **_bounds(row), "place": _place(row["rank"], ranks), "followed": is_whole}
            for row, description in zip(rows, _described(step, rows), strict=True)
        ]
        found.append({"kind": name, "sentence": _on_ranking(name, rows, ranks), "sets": shown})
    return found


def _described(step: Step, rows: Sequence[Row]) -> list[dict[str, Any]]:
    """A small set by its members, and a large one by what tells it from the others."""
    members = {row["extension"]: sorted(step.members[row["extension"]], key=natural_key) for row in rows}
    phrases = told_apart(members, MOST_MEMBERS)
    common = frozenset.intersection(*(step.members[label] for label in members))
    return [
        {
            "label": label,
            "members": own,
            "phrase": phrases[label] if len(own) > MOST_MEMBERS else None,
            "particular": [argument for argument in own if argument not in common],
        }
        for label, own in members.items()
    ]


def _bounds(row: Row) -> dict[str, Any]:
    if not row["holders"]:
        return {"holders": 0, "bounds": None, "powers": None}
    logarithms = row["log_lower"], row["log_upper"]
    powers = [round(logarithm / log(10), 5) for logarithm in logarithms]
    return {"holders": row["holders"], "bounds": list(map(from_logarithm, logarithms)), "powers": powers}


def _place(rank: int | None, ranks: list[int | None]) -> str | None:
    if rank is None or len(ranks) == 1:
        return None
    return f"tied {ordinal(rank)}" if ranks.count(rank) > 1 else ordinal(rank)


def _on_ranking(semantics: str, rows: Sequence[Row], ranks: list[int | None]) -> str:
    noun = "set" if semantics in ("tracked", "conflict-free", "admissible") else "extension"
    count = counted(len(ranks), f"{semantics} {noun}")
    sentence = (
        f"A partial list has {count}." if rows[0]["partial"] else f"There {'are' if ranks[1:] else 'is'} {count}."
    )
    if (leaders := ranks.count(1)) > 1:
        sentence += f" {leaders:,} of them tie for first place."
    elif leaders and len(ranks) > 1:
        sentence += f" {rows[0]['extension']} ranks first."
    return sentence + (f" The first {len(rows)} are shown." if len(rows) < len(ranks) else "")
