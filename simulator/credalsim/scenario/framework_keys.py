"""The parts of a scenario that are about the graph: the framework, the tracked sets and the truth."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import networkx as nx

from credalsim import words
from credalsim.argumentation.framework import Framework, Link, Relation, link_faults
from credalsim.errors import InputError, unknown
from credalsim.io import values
from credalsim.io.blocks import pick_by_kind
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.frameworks import read_contents
from credalsim.io.frameworks.contents import read_relation
from credalsim.io.frameworks.graphs import RELATION_KEYS
from credalsim.io.frameworks.pairs import FrameworkFile
from credalsim.scenario.generators import GENERATORS, Generator
from credalsim.scenario.schema import ScenarioFile

PlacedLinks = dict[Relation, list[tuple[KeyPath, Link]]]


def read_generator(file: ScenarioFile, checker: Checker) -> Generator | None:
    if not _is_generated(file):
        return None
    if file.attacks or file.supports:
        checker.fault(("framework",), "a generated framework takes no further `attacks` or `supports`")
    return checker.read(lambda data: pick_by_kind(data, "framework", GENERATORS), file.framework, ("framework",))


def build_framework(
    file: ScenarioFile, generator: Generator | None, seed: int | None, checker: Checker
) -> Framework | None:
    """The framework without its faulty links, or None if not even the arguments are known."""
    given: Framework | None = None
    if (file.arguments is None) == (file.framework is None):
        checker.fault(("arguments",), "give either `arguments` or `framework`")
    elif file.framework is None:
        texts = _read_arguments(file.arguments, ("arguments",), checker)
        return add_links(texts, None, file.attacks, file.supports, (), checker) if texts else None
    elif _is_generated(file):
        return None if generator is None or seed is None else generator.generate(seed)
    elif isinstance(file.framework, nx.Graph):
        given = _read_graph(file.framework, checker)
    else:
        given = _given_framework(file.framework, checker)
    if given is None or not given.arguments:
        return None
    if not file.attacks and not file.supports:
        return given
    return add_links(given.texts, given, file.attacks, file.supports, (), checker)


def add_links(
    texts: Mapping[str, str],
    base: Framework | None,
    attacks: Sequence[Any],
    supports: Sequence[Any],
    path: KeyPath,
    checker: Checker,
) -> Framework:
    """A framework on `texts` with the links of `base`, and those of the listed ones that are sound."""
    links: PlacedLinks = {"attack": [], "support": []}
    if base is not None:
        links = {"attack": [(path, link) for link in base.attacks], "support": [(path, link) for link in base.supports]}
    for relation, listed in zip(links, (attacks, supports), strict=True):
        for position, item in enumerate(listed):
            _add_link(item, (*path, f"{relation}s", position), links[relation], checker)
    return _sound_framework(texts, links, checker)


def read_tracked(
    track: Mapping[Any, Any], frameworks: Sequence[Framework], checker: Checker
) -> dict[str, frozenset[str]]:
    """A set must be conflict-free when its members are first all there."""
    tracked, ever = {}, ever_present(frameworks)
    for name, listed in checker.named(track, ("track",)).items():
        path = ("track", name)
        if not isinstance(listed, list | tuple | set | frozenset):
            checker.fault(path, f"expected a list of arguments, but found {values.describe(listed)}")
            continue
        members = tracked[name] = frozenset(checker.arguments(listed, ever, path))
        first = next((framework for framework in frameworks if members <= framework.index.keys()), None)
        if first is None:
            checker.fault(path, "these arguments are never all there at once")
        elif conflicts := [f"{a} attacks {b}" for a, b, _ in first.attacks if a in members and b in members]:
            checker.fault(path, f"a tracked set must be conflict-free, but {words.listed(conflicts)}")
    return tracked


def read_truth(truth: Mapping[Any, Any], frameworks: Sequence[Framework], checker: Checker) -> dict[str, float]:
    checked, ever = {}, ever_present(frameworks)
    for argument, given in checker.named(truth, ("truth",)).items():
        if argument not in ever:
            checker.fault(("truth", argument), unknown("argument", argument, ever))
        value = values.TRUTH_WORDS.get(str(given).lower(), given)
        checked[argument] = checker.read(values.probability, value, ("truth", argument)) or 0.0
    return checked


def ever_present(frameworks: Sequence[Framework]) -> dict[str, None]:
    return dict.fromkeys(argument for framework in frameworks for argument in framework.arguments)


def _is_generated(file: ScenarioFile) -> bool:
    return isinstance(file.framework, Mapping) and "kind" in file.framework


def _sound_framework(texts: Mapping[str, str], links: PlacedLinks, checker: Checker) -> Framework:
    attacks, supports = ([link for _, link in placed] for placed in links.values())
    with suppress(InputError):
        return Framework(texts, attacks, supports)
    checker.faults((links[kind][at][0], cause) for kind, at, cause in link_faults(texts, attacks, supports))
    attacks = [Link(a, b) for a, b, _ in attacks if a in texts and b in texts]
    opposed = {frozenset(link[:2]) for link in attacks} | {frozenset([a]) for a in texts}
    return Framework(
        texts, attacks, [Link(a, b) for a, b, _ in supports if {a, b} <= texts.keys() and {a, b} not in opposed]
    )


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
    keys, failed = checker.block(
        FrameworkFile, given if isinstance(given, Mapping) else {"file": given}, ("framework",)
    )
    if failed:
        return None
    with checker.collecting():
        options = keys.model_dump(exclude={"file"}, exclude_defaults=True)
        contents = read_contents(checker.file(keys.file, ("framework", "file")), options)
        framework = contents.framework()
        checker.account.extend(contents.account)
        return framework
    return None


def _read_graph(graph: nx.Graph, checker: Checker) -> Framework:
    links: PlacedLinks = {"attack": [], "support": []}
    if not graph.is_directed():
        checker.fault(("framework",), "attacks have a direction, so the graph must be a DiGraph")
    for source, target, data in graph.edges(data=True):
        path = ("framework", f"{source}->{target}")
        label = next((data[key] for key in RELATION_KEYS if key in data), "attack")
        if relation := checker.read(read_relation, label, path):
            _add_link((source, target, data.get("weight", 1)), path, links[relation], checker)
    return _sound_framework(_read_arguments(dict(graph.nodes(data="text")), ("framework",), checker), links, checker)
