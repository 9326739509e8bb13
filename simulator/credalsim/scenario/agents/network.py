"""Who influences whom: everyone, tables, a generated network, or listed ties."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import networkx as nx
import numpy as np
import pandas as pd
from pydantic import ValidationInfo, model_validator

from credalsim import words
from credalsim._kernels.arrays import Ints
from credalsim.errors import InputError, Problem, first_few, unknown
from credalsim.io import values
from credalsim.io.blocks import RECOVER, Block, ByKind, Positive, by_kind, one_of, read_with, validation_error
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.forms import Either, FilePath, has_key
from credalsim.io.sheets import read_table
from credalsim.io.table import Table, folded, frame_table, tidy
from credalsim.scenario.agents.listed_ties import ListedTies
from credalsim.scenario.agents.population import Population
from credalsim.scenario.agents.topologies import TOPOLOGIES, Rewire, Topology
from credalsim.scenario.settings import Limits

COLUMNS = ("source", "target", "weight")
TITLES = {"source": 0, "from": 0, "target": 1, "to": 1, "weight": 2}
# Sums of weights must stay finite.
HEAVIEST = 1e100
SEATINGS = ("random", "by-group", "balanced")


class _WithoutTies(Block):
    @model_validator(mode="before")
    @classmethod
    def _refuse_rewiring(cls, data: Any, info: ValidationInfo) -> Any:
        if not isinstance(data, Mapping) or "rewire" not in data:
            return data
        if data["rewire"] is not None and info.context != RECOVER:
            cause = "a complete network has no strangers, so it cannot be rewired; choose a kind such as watts-strogatz"
            if "every" in cls.model_fields:
                cause = "tables cannot be rewired, since an agent's circle is its table; `every` seats them anew"
            raise validation_error([(("rewire",), cause)])
        return {key: value for key, value in data.items() if key != "rewire"}


class Complete(_WithoutTies):
    """Everyone hears everyone."""

    kind: str = "complete"


class Tables(_WithoutTies):
    """Agents sit at tables, and hear those at their own."""

    kind: str = "tables"
    size: Annotated[int, read_with(values.whole, low=2)]
    """The most agents at a table. There are as few tables as that allows, with sizes that differ by at most one."""
    every: Positive | None = None
    """The steps for which a seating lasts. By default, there is one seating."""
    seating: Annotated[str, one_of("seating", SEATINGS)] = "random"
    """`by-group` keeps groups together. `balanced` spreads each evenly, and parts those who have met."""


class TiesFile(Block):
    """A table of ties between named agents."""

    file: Either[pd.DataFrame | nx.Graph | FilePath]
    """The table's path."""
    sheet: str | None = None
    """The sheet of a workbook."""
    directed: bool = False
    """Whether the source influences the target, and not the reverse."""
    rewire: Rewire | None = None
    """How the ties move during the run. By default, they stay."""


NETWORKS: ByKind[Block] = ByKind("network", by_kind(Complete, Tables) | TOPOLOGIES, implied={"complete": ()})
NetworkKey = Either[nx.Graph | Annotated[TiesFile, has_key("file")] | Annotated[Complete | Tables | Topology, NETWORKS]]
NetworkSpec = Complete | Tables | Topology | ListedTies


def read_network(
    given: NetworkKey,
    population: Population,
    everyone: Population,
    limits: Limits,
    checker: Checker,
    path: KeyPath = ("network",),
) -> NetworkSpec:
    """A generated network is on the first population; listed ties may also name those who join."""
    if not checker.is_valid(path):
        return Complete()
    if isinstance(given, Complete | Tables):
        return given
    with checker.collecting():
        if isinstance(given, Topology):
            mean_degree = checker.read(given.mean_degree, population, path) or 0
            check_count(round(mean_degree * len(everyone) / 2), limits, checker.place(path))
            if given.rewire and given.rewire.rate and mean_degree >= len(everyone) - 1:
                checker.fault((*path, "rewire"), "every two agents are tied here, so there is no stranger to rewire to")
            return given
        keys = TiesFile(file=given) if isinstance(given, nx.Graph) else given
        return replace(_read_listed(keys, everyone, limits, checker, path), rewire=keys.rewire)
    return Complete()


def _read_listed(keys: TiesFile, everyone: Population, limits: Limits, checker: Checker, path: KeyPath) -> ListedTies:
    if isinstance(keys.file, nx.Graph):
        table = frame_table(_graph_frame(keys.file, everyone), checker.place(path))
        return _listed(table, keys.file.is_directed(), everyone, limits, checker)
    if isinstance(keys.file, pd.DataFrame):
        return _listed(frame_table(keys.file, checker.place(path)), keys.directed, everyone, limits, checker)
    table = read_table(checker.file(keys.file, (*path, "file")), titles=TITLES, sheet=keys.sheet)
    listed = _listed(table, keys.directed, everyone, limits, checker)
    # A Parquet file may be a saved run's, whose network was empty on purpose.
    if table.lines is not None:
        _check_who_hears(listed, table, everyone, checker)
    return listed


def network_as_data(network: NetworkSpec, everyone: Population) -> dict[str, Any]:
    """The `network` key, in a form that loads again."""
    if not isinstance(network, ListedTies):
        return network.model_dump(exclude_none=True)
    source, target = np.array(everyone.names, dtype=object)[network.pairs.T]
    ties = pd.DataFrame({"source": source, "target": target, "weight": network.weights})
    rewiring = {"rewire": network.rewire.model_dump()} if network.rewire else {}
    return {"file": ties, "directed": network.directed, **rewiring}


def first_ties(network: NetworkSpec, population: Population, seed: int) -> ListedTies | None:
    """None for a complete network and for tables, whose ties are not listed."""
    if isinstance(network, Topology):
        pairs = network.pairs(population, seed)
        degree = max(1, round(2 * len(pairs) / len(population)))
        return ListedTies(pairs, np.ones(len(pairs)), directed=False, newcomers_degree=degree)
    return network if isinstance(network, ListedTies) else None


def _graph_frame(graph: nx.Graph, population: Population) -> pd.DataFrame:
    """Nodes are agents' names or, failing that, the rows 0 to m - 1, as networkx's generators number them."""
    by_row = any(str(node) not in population.id_of for node in graph) and set(graph) == set(range(len(population)))
    name = population.names.__getitem__ if by_row else str
    edges = [(name(source), name(target), weight) for source, target, weight in graph.edges(data="weight", default=1)]
    return pd.DataFrame(edges, columns=list(COLUMNS))


def _check_who_hears(ties: ListedTies, table: Table, everyone: Population, checker: Checker) -> None:
    pairs = ties.pairs[(ties.pairs[:, 0] != ties.pairs[:, 1]) & (ties.weights > 0)]
    if not len(pairs) and len(everyone) > 1:
        cause = "the file ties no agent to another, so nobody would hear anyone; if that is meant, use"
        raise InputError(Problem(table.place(), f"{cause} {{kind: erdos-renyi, p: 0}}"))
    if alone := [everyone.names[row] for row in np.setdiff1d(np.arange(len(everyone)), pairs)]:
        agents = words.counted(len(alone), "agent")
        checker.report.stated.append(f"no ties for {agents} that the file of ties leaves out: {words.listed(alone)}")


def check_count(ties: int, limits: Limits, place: str) -> None:
    """Raise InputError if there are more ties than the limit."""
    if ties > limits.ties:
        cause = f"that is about {ties:,} ties, and the limit is {limits.ties:,}; `limits.ties` raises it"
        raise InputError(Problem(place, cause))


def _listed(table: Table, directed: bool, population: Population, limits: Limits, checker: Checker) -> ListedTies:
    matrix = table.as_pairs("weight")
    table = table if matrix is None else matrix
    roles = [TITLES.get(folded(title)) for title in table.header]
    # Other columns are ignored only beside `weight`, since one of them might be it, misspelt.
    if sorted(role for role in roles if role is not None) != [0, 1, 2] and roles not in ([0, 1], [1, 0]):
        forms = "the columns source, target and optionally weight, or a matrix with the same names on both sides"
        raise InputError(Problem(table.place(), f"expected {forms}, but found {words.listed(table.header)}"))
    check_count(len(table), limits, table.source)
    known: dict[str, int] = {**{tidy(name): row for name, row in population.id_of.items()}, **population.id_of}

    def agent(name: str) -> int:
        name = checker.pseudonyms.given_to(name)
        if values.identifier(name) not in known:
            raise ValueError(unknown("agent", name, population.id_of))
        return known[name]

    pairs = np.array([table.read(roles.index(end), agent) for end in (0, 1)], np.int64).T
    weights = np.ones(len(table))
    if 2 in roles:
        table.check_separators(roles.index(2))
        weights[:] = table.read(roles.index(2), lambda cell: values.number(cell, 0, HEAVIEST))
    ties = pd.DataFrame(pairs if directed else np.sort(pairs, axis=1))
    first = pd.Series(weights).groupby([ties[0], ties[1]]).transform("first").to_numpy()
    hint = "" if directed else "; if ties have a direction, set `directed: true`"
    repeats = np.flatnonzero(first != weights)
    if found := first_few(
        Problem(table.place(row), f"this tie was already given the weight {first[row]:g}{hint}") for row in repeats
    ):
        raise InputError(*found)
    if matrix is not None and not directed:
        _check_symmetry(table, pairs, ties, hint)
    kept = ~ties.duplicated().to_numpy()
    return ListedTies(np.ascontiguousarray(ties.to_numpy()[kept]), weights[kept], directed)


def _check_symmetry(table: Table, pairs: Ints, ties: pd.DataFrame, hint: str) -> None:
    """A matrix of undirected ties is symmetric, or gives each tie once."""
    between = pairs[:, 0] != pairs[:, 1]
    is_mirrored = ties.duplicated(keep=False).to_numpy()
    if is_mirrored.any() and len(lone := np.flatnonzero(between & ~is_mirrored)):
        raise InputError(Problem(table.place(lone[0]), f"the matrix is not symmetric here{hint}"))
