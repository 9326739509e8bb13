"""The parts of a scenario that are about the graph: the framework and the tracked sets."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx

from credalsim.core.framework import Framework, Link, Relation, link_faults
from credalsim.errors import unknown
from credalsim.scenario import values
from credalsim.scenario.checker import Checker
from credalsim.scenario.document import KeyPath
from credalsim.scenario.formats import RELATIONS, read_framework
from credalsim.scenario.schema import FrameworkFile, ScenarioFile

PlacedLinks = dict[Relation, list[tuple[KeyPath, Link]]]


def build_framework(file: ScenarioFile, checker: Checker) -> Framework | None:
    """The framework without its faulty links, or None if not even the arguments are known."""
    links: PlacedLinks = {"attack": [], "support": []}
    texts: Mapping[str, str] = {}
    if (file.arguments is None) == (file.framework is None):
        checker.fault(("arguments",), "give either `arguments` or `framework`")
    elif file.framework is None:
        texts = _read_arguments(file.arguments, ("arguments",), checker)
    elif isinstance(file.framework, nx.Graph):
        texts = _read_graph(file.framework, links, checker)
    elif (given := _given_framework(file.framework, checker)) is not None:
        if not file.attacks and not file.supports:
            return given
        texts = given.texts
        links["attack"] += [(("framework",), link) for link in given.attacks]
        links["support"] += [(("framework",), link) for link in given.supports]
    for relation, listed in zip(links, (file.attacks, file.supports), strict=True):
        for position, item in enumerate(listed):
            _add_link(item, (f"{relation}s", position), links[relation], checker)
    if not texts:
        return None

    attacks, supports = ([link for _, link in placed] for placed in links.values())
    reported = len(checker.problems)
    checker.faults((links[kind][at][0], cause) for kind, at, cause in link_faults(texts, attacks, supports))
    if len(checker.problems) > reported:
        attacks = [Link(a, b) for a, b, _ in attacks if a in texts and b in texts]
        opposed = {frozenset(link[:2]) for link in attacks} | {frozenset([a]) for a in texts}
        supports = [Link(a, b) for a, b, _ in supports if {a, b} <= texts.keys() and {a, b} not in opposed]
    return Framework(texts, attacks, supports)


def read_tracked(track: Mapping[Any, Any], framework: Framework, checker: Checker) -> dict[str, frozenset[str]]:
    tracked = {}
    for name, listed in checker.named(track, ("track",)).items():
        if not isinstance(listed, list | tuple | set | frozenset):
            checker.fault(("track", name), f"expected a list of arguments, but found {values.describe(listed)}")
            continue
        members = set()
        for position, item in enumerate(listed):
            member = checker.read(values.identifier, item, ("track", name, position))
            if member in framework.index:
                members.add(member)
            elif member is not None:
                checker.fault(("track", name, position), unknown("argument", member, framework.arguments))
        conflicts = [f"{a} attacks {b}" for a, b, _ in framework.attacks if a in members and b in members]
        if conflicts:
            checker.fault(("track", name), f"a tracked set must be conflict-free, but {', '.join(conflicts[:10])}")
        tracked[name] = frozenset(members)
    return tracked


def _read_arguments(given: Any, path: KeyPath, checker: Checker) -> dict[str, str]:
    texts: dict[str, str] = {}
    if isinstance(given, Mapping):
        for name, text in checker.named(given, path).items():
            if isinstance(text, Mapping | list):
                checker.fault((*path, name), "expected the argument's text; put quotes around it")
            texts[name] = "" if isinstance(text, Mapping | list | None) else str(text)
    elif isinstance(given, str) or not hasattr(given, "__iter__"):
        checker.fault(path, f"expected a list of ids or a mapping of ids to texts, but found {values.describe(given)}")
        return texts
    else:
        for position, item in enumerate(given):
            argument = checker.read(values.identifier, item, (*path, position))
            if argument in texts:
                checker.fault((*path, position), f"{argument!r} is repeated")
            elif argument is not None:
                texts[argument] = ""
    if not texts:
        checker.fault(path, "a scenario needs at least one argument")
    return texts


def _add_link(item: Any, path: KeyPath, links: list[tuple[KeyPath, Link]], checker: Checker) -> None:
    if isinstance(item, str) or not isinstance(item, Sequence) or len(item) not in (2, 3):
        checker.fault(path, "expected [source, target] or [source, target, weight]")
        return
    source, target = (checker.read(values.identifier, item[end], (*path, end)) for end in (0, 1))
    weight = checker.read(values.probability, item[2], (*path, 2)) if len(item) == 3 else None
    if source is not None and target is not None:
        links.append((path, Link(source, target, 1.0 if weight is None else weight)))


def _given_framework(given: Any, checker: Checker) -> Framework | None:
    if isinstance(given, Framework):
        _read_arguments(given.texts, ("framework",), checker)
        return given
    keys, _ = checker.block(FrameworkFile, given if isinstance(given, Mapping) else {"file": given}, ("framework",))
    with checker.collecting():
        return read_framework(checker.file(keys.file, ("framework", "file")))
    return None


def _read_graph(graph: nx.Graph, links: PlacedLinks, checker: Checker) -> dict[str, str]:
    if not graph.is_directed():
        checker.fault(("framework",), "attacks have a direction, so the graph must be a DiGraph")
    for source, target, data in graph.edges(data=True):
        path = ("framework", f"{source}->{target}")
        label = next((data[key] for key in ("relation", "type", "kind") if key in data), "attack")
        if relation := checker.read(lambda word: values.keyword(word, "relation", RELATIONS), label, path):
            _add_link((source, target, data.get("weight", 1)), path, links[RELATIONS[relation]], checker)
    return _read_arguments(dict(graph.nodes(data="text")), ("framework",), checker)
