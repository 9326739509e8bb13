"""Replacing any key of a scenario by its dotted path."""

import warnings
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from os import PathLike
from typing import Any

import networkx as nx

from credalsim.errors import CredalsimWarning, InputError, Problem, unknown
from credalsim.io.document import Document, KeyPath, parse_yaml
from credalsim.scenario.dynamics.rule_keys import DEFAULT_RULE

BLOCKS_WITH_KIND = ("rule", "network", "strength", "distribution")
OWN_STRENGTH_KEYS = {
    "bayes": ("evidence", "counter_evidence"),
    "constellation": ("semantics", "acceptance", "samples", "max_nodes"),
}
NAMING_A_FILE = ("opinions", "framework", "conditionals")


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """The overrides that `--set KEY=VALUE` options give. Each value is YAML.

    >>> parse_assignments(["rule.rate=0.3", "semantics=[stable]"])
    {'rule.rate': '0.3', 'semantics': ['stable']}
    """
    overrides: dict[str, Any] = {}
    for assignment in assignments:
        path, equals, value = (part.strip() for part in assignment.partition("="))
        if not (path and equals and value):
            raise InputError(Problem(f"--set {assignment}", "expected KEY=VALUE, such as rule.epsilon=0.3"))
        document = parse_yaml(value, f"--set {path}")
        if document.problems:
            raise InputError(*document.problems)
        overrides.pop(path, None)  # so that it applies in its last position
        overrides[path] = document.data
    return overrides


def apply_overrides(document: Document, overrides: Mapping[str, Any]) -> None:
    """Apply them in order. The caller's data and YAML aliases are left as they were."""
    edits_rule = any(path.startswith("rule.") for path in overrides) and "rule.kind" not in overrides
    if edits_rule and document.data.get("rule") is None:
        document.data = {**document.data, "rule": DEFAULT_RULE}
    strength = document.data.get("strength")
    kind = str(overrides.get("strength.kind", "")).strip().lower()
    if isinstance(strength, Mapping) and kind:
        # A scenario that is already loaded spells out these defaults, which the other kinds would refuse.
        others = {key for other, keys in OWN_STRENGTH_KEYS.items() if other != kind for key in keys}
        shared = {key: value for key, value in strength.items() if key not in others}
        document.data = {**document.data, "strength": shared}
    for dotted, value in overrides.items():
        try:
            data, path = assign(document.data, dotted.split("."), value)
            _check_group(path, document.data.get("agents"))
            document.data = data
            document.overridden.append(path)
        except ValueError as error:
            document.problems.append(Problem(document.place(()), f"cannot override {dotted}: {error}"))


def _check_group(path: KeyPath, groups: Any) -> None:
    """A slip in a group's name would otherwise add a group, and quietly leave the one meant as it was."""
    if len(path) < 3 or path[0] != "agents" or not isinstance(groups, Mapping):
        return
    name = str(path[1])
    names = [str(group) for group in groups]
    if name in names:
        return
    if get_close_matches(name.casefold(), [known.casefold() for known in names], cutoff=0.75):
        raise ValueError(f"{unknown('group', name, names)} To add a group, set agents.{name} to a whole mapping.")
    warnings.warn(f"there was no group {name!r}, so the override adds one", CredalsimWarning, stacklevel=5)


def assign(container: Any, parts: list[str], value: Any) -> tuple[Any, KeyPath]:
    """A copy of the container with one item replaced, and the keys that led to it."""
    if not parts:
        return value, ()
    if isinstance(container, list | tuple):
        if not (parts[0].isdecimal() and int(parts[0]) < len(container)):
            raise ValueError(f"{parts[0]!r} is not a position in a list of {len(container)}, counting from 0")
        items, position = list(container), int(parts[0])
        items[position], path = assign(items[position], parts[1:], value)
        return items, (position, *path)
    if not isinstance(container, Mapping | None):
        raise ValueError(f"what it is part of has no keys, so {parts[0]!r} cannot be set; override the whole")
    mapping = dict(container or {})
    keys = {str(key): key for key in mapping}
    # An id may itself hold dots, so the longest existing key wins.
    used = next((length for length in range(len(parts), 1, -1) if ".".join(parts[:length]) in keys), 1)
    name = ".".join(parts[:used])
    key = keys.get(name, name)
    inner = mapping.get(key)
    is_graph = name == "network" and isinstance(inner, nx.Graph)
    if name in BLOCKS_WITH_KIND and isinstance(inner, str):
        inner = {"code" if ":" in inner else "kind": inner}
    elif (name in NAMING_A_FILE and isinstance(inner, str | PathLike)) or is_graph:
        inner = {"file": inner}
    mapping[key], path = assign(inner, parts[used:], value)
    return mapping, (name, *path)
