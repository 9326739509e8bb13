"""The parts of a scenario that are about the graph: the framework and the tracked sets."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, get_args

import networkx as nx
from pydantic import BeforeValidator, Field

from credalsim import words
from credalsim.argumentation.framework import Framework, Link, Relation, link_faults
from credalsim.errors import InputError
from credalsim.io.blocks import Block, ByKind, Name, Probability
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.forms import ByName, Either, FilePath, ListedName, When, expecting, has_key, or_else, shorthand
from credalsim.io.frameworks import read_contents
from credalsim.io.frameworks.contents import RELATIONS, read_relation
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.links import BOOKKEEPING
from credalsim.scenario.generators import GENERATORS, FrameworkGenerator

PlacedLinks = dict[Relation, list[tuple[KeyPath, Link]]]
RELATION_KEYS = ("relation", "type", "kind")


def _read_text(given: Any) -> str:
    if isinstance(given, Mapping | list):
        raise ValueError("expected the argument's text; put quotes around it")
    return "" if given is None else str(given)


def _with_weight(link: Any) -> Any:
    if isinstance(link, str) or not isinstance(link, Sequence) or len(link) not in (2, 3):
        raise ValueError("expected [source, target] or [source, target, weight]")
    return link if len(link) == 3 else (*link, 1.0)


def _is_iterable(given: Any) -> bool:
    return hasattr(given, "__iter__") and not isinstance(given, str)


Text = Annotated[str, BeforeValidator(_read_text), or_else("")]
Texts = Annotated[ByName[Text], When(lambda given: isinstance(given, Mapping))]  # a Series holds ids
Ids = Annotated[list[ListedName], expecting("a list of ids or a mapping of ids to texts", _is_iterable)]
LinkKey = Annotated[
    tuple[Name, Name, Annotated[Probability, or_else(1.0)]],
    BeforeValidator(_with_weight),
    Field(json_schema_extra={"minItems": 2}),
    or_else(("", "", 1.0)),
]


class FrameworkFileKeys(FrameworkFile):
    """A framework in a file. A format takes those of the other keys that it has a use for."""

    file: FilePath
    """The file's path. Its ending gives the format."""


Generated = Annotated[FrameworkGenerator, ByKind("framework", GENERATORS), has_key("kind")]
FromFile = Annotated[FrameworkFileKeys, shorthand(FrameworkFileKeys, "file")]


class LinkKeys(Block):
    """The keys that list links."""

    attacks: list[LinkKey] = []
    """Each is [source, target] or [source, target, weight]."""
    supports: list[LinkKey] = []
    """Each is [source, target] or [source, target, weight]."""


class FrameworkKeys(LinkKeys):
    """The keys that give a scenario's first framework."""

    arguments: Either[Texts | Ids] | None = None
    """A list of ids, or ids with their texts."""
    framework: Either[Framework | nx.Graph | Generated | FromFile] | None = None
    """In place of `arguments`: a file, to which `attacks` and `supports` add, or a generator."""


def build_framework(keys: FrameworkKeys, seed: int | None, checker: Checker) -> Framework | None:
    """The framework without its faulty links, or None if not even the arguments are known."""
    source = keys.framework
    if not checker.is_valid(("framework",)):
        return None
    if (keys.arguments is None) == (source is None):
        if source is not None or checker.is_valid(("arguments",)):
            checker.fault(("arguments",), "give either `arguments` or `framework`")
        return None
    if keys.arguments is not None:
        texts = _argument_texts(keys.arguments, ("arguments",), checker)
        return add_links(texts, None, keys, (), checker) if texts else None
    if isinstance(source, FrameworkGenerator):
        if keys.attacks or keys.supports:
            checker.fault(("framework",), "a generated framework takes no further `attacks` or `supports`")
        return None if seed is None else source.generate(seed)
    given = _given_framework(source, checker)
    if given is None or not given.arguments:
        return None
    return add_links(given.texts, given, keys, (), checker) if keys.attacks or keys.supports else given


def add_links(
    texts: Mapping[str, str], base: Framework | None, keys: LinkKeys, path: KeyPath, checker: Checker
) -> Framework:
    """A framework on `texts` with the links of `base`, and those of the listed ones that are sound."""
    links: PlacedLinks = {}
    for relation in get_args(Relation):
        key = f"{relation}s"
        links[relation] = [(path, link) for link in getattr(base, key, ())]
        links[relation] += [((*path, key, at), Link(*link)) for at, link in enumerate(getattr(keys, key)) if link[0]]
    return _sound_framework(texts, links, checker)


def read_tracked(
    track: Mapping[str, list[str]], frameworks: Sequence[Framework], checker: Checker
) -> dict[str, frozenset[str]]:
    """A set must be conflict-free when its members are first all there."""
    tracked, ever = {}, ever_present(frameworks)
    for name, listed in track.items():
        path = ("track", name)
        members = tracked[name] = frozenset(checker.arguments(listed, ever, path))
        first = next((framework for framework in frameworks if members <= framework.index.keys()), None)
        if first is None:
            checker.fault(path, "these arguments are never all there at once")
        elif conflicts := [f"{a} attacks {b}" for a, b, _ in first.attacks if a in members and b in members]:
            checker.fault(path, f"a tracked set must be conflict-free, but {words.listed(conflicts)}")
    return tracked


def ever_present(frameworks: Sequence[Framework]) -> dict[str, None]:
    """The arguments of any of the frameworks, as an ordered set."""
    return dict.fromkeys(argument for framework in frameworks for argument in framework.arguments)


def _sound_framework(texts: Mapping[str, str], links: PlacedLinks, checker: Checker) -> Framework:
    attacks = [link for _, link in links["attack"]]
    supports = [link for _, link in links["support"]]
    with suppress(InputError):
        return Framework(texts, attacks, supports)
    checker.faults((links[kind][at][0], cause) for kind, at, cause in link_faults(texts, attacks, supports))
    attacks = [Link(a, b) for a, b, _ in attacks if a in texts and b in texts]
    opposed = {frozenset(link[:2]) for link in attacks} | {frozenset([a]) for a in texts}
    supports = [Link(a, b) for a, b, _ in supports if {a, b} <= texts.keys() and {a, b} not in opposed]
    return Framework(texts, attacks, supports)


def _argument_texts(given: dict[str, str] | list[str], path: KeyPath, checker: Checker) -> dict[str, str]:
    texts = given if isinstance(given, dict) else {}
    if isinstance(given, list):
        for position, argument in enumerate(given):
            if argument in texts:
                checker.fault((*path, position), f"{argument!r} is repeated")
            elif argument:
                texts[argument] = ""
    if not texts:
        checker.fault(path, "a scenario needs at least one argument")
    return texts


def _given_framework(given: Framework | nx.Graph | FrameworkFileKeys, checker: Checker) -> Framework | None:
    path = ("framework",)
    if isinstance(given, Framework):
        _argument_texts(checker.validate(Texts, given.texts, path), path, checker)
        return given
    if isinstance(given, nx.Graph):
        return _read_graph(given, path, checker)
    with checker.collecting():
        options = given.model_dump(exclude={"file"}, exclude_defaults=True)
        contents = read_contents(checker.file(given.file, (*path, "file")), options)
        framework = contents.framework()
        checker.report.extend(contents.report)
        return framework
    return None


def _read_graph(graph: nx.Graph, path: KeyPath, checker: Checker) -> Framework:
    links: PlacedLinks = {"attack": [], "support": []}
    if not graph.is_directed():
        checker.fault(path, "attacks have a direction, so the graph must be a DiGraph")
    labels = (data[key] for *_, data in graph.edges(data=True) for key in RELATION_KEYS if key in data)
    has_attacks = any(RELATIONS.get(str(label).lower()) == "attack" for label in labels)
    for source, target, data in graph.edges(data=True):
        at = (*path, f"{source}->{target}")
        relation = checker.read(partial(_edge_relation, among_attacks=has_attacks), data, at)
        link = Link(*checker.validate(LinkKey, (source, target, data.get("weight", 1)), at))
        if relation and link.source:
            links[relation].append((at, link))
    texts = checker.validate(Texts, dict(graph.nodes(data="text")), path)
    return _sound_framework(_argument_texts(texts, path, checker), links, checker)


def _edge_relation(data: Mapping[Any, Any], among_attacks: bool) -> Relation:
    """An edge is an attack by default only where nothing suggests otherwise."""
    if labels := [data[key] for key in RELATION_KEYS if key in data]:
        return read_relation(labels[0])
    if others := [str(key) for key in data if key != "weight" and not BOOKKEEPING.fullmatch(str(key))]:
        raise ValueError(f"{words.listed(others)} may say what this edge is; give it a `relation`, attack or support")
    if among_attacks:
        raise ValueError("other edges are labelled as attacks, so give this one a `relation` too")
    return "attack"
