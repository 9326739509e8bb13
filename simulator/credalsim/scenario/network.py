"""Who influences whom: everyone, a generated network, or listed ties."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from credalsim.core.arrays import Floats, Ints
from credalsim.errors import InputError, Problem, first_few, unknown
from credalsim.rules.circles import Circles, Everyone, Ties
from credalsim.scenario import values
from credalsim.scenario.checker import Checker
from credalsim.scenario.population import Population
from credalsim.scenario.schema import Complete, TiesFile, WattsStrogatz
from credalsim.scenario.streams import stream_seed
from credalsim.scenario.table import Table, frame_table, read_table

COLUMNS = ("source", "target", "weight")
# Sums of weights must stay finite.
HEAVIEST = 1e100


@dataclass(frozen=True, eq=False)
class ListedTies:
    """`pairs` holds (source, target) rows of agents, each tie once."""

    pairs: Ints
    weights: Floats
    directed: bool


Network = Complete | WattsStrogatz | ListedTies


def read_network(given: Any, population: Population, checker: Checker) -> Network:
    place = checker.place(("network",))
    with checker.collecting():
        if isinstance(given, nx.Graph):
            return _listed(frame_table(_graph_frame(given, population), place), given.is_directed(), population)
        if isinstance(given, TiesFile):
            if isinstance(given.file, pd.DataFrame):
                return _listed(frame_table(given.file, place), given.directed, population)
            table = read_table(checker.file(given.file, ("network", "file")), COLUMNS)
            return _listed(table, given.directed, population)
    if not isinstance(given, WattsStrogatz):
        return Complete()
    if given.k > len(population):
        checker.fault(("network", "k"), f"k is {given.k}, but there are only {len(population)} agents")
    return given


def network_as_data(network: Network, population: Population) -> dict[str, Any]:
    if not isinstance(network, ListedTies):
        return network.model_dump()
    source, target = np.array(population.names, dtype=object)[network.pairs.T]
    ties = pd.DataFrame({"source": source, "target": target, "weight": network.weights})
    return {"file": ties, "directed": network.directed}


def build_circles(network: Network, agents: int, seed: int) -> Circles:
    if isinstance(network, Complete):
        return Everyone()
    if isinstance(network, WattsStrogatz):
        graph = nx.watts_strogatz_graph(agents, network.k, network.p, seed=stream_seed(seed, "network"))
        pairs = np.fromiter(chain.from_iterable(graph.edges), np.int64).reshape(-1, 2)
        graph.clear()  # it refers to itself, so it would otherwise outlive this call
        network = ListedTies(pairs, np.ones(len(pairs)), directed=False)
    pairs, weights = network.pairs, network.weights
    if not network.directed:
        pairs, weights = np.concatenate([pairs, pairs[:, ::-1]]), np.tile(weights, 2)
    return Ties.between(agents, pairs[:, 0], pairs[:, 1], weights)


def _graph_frame(graph: nx.Graph, population: Population) -> pd.DataFrame:
    """Nodes are agents' names or, failing that, the rows 0 to m - 1, as networkx's generators number them."""
    by_row = any(str(node) not in population.row_of for node in graph) and set(graph) == set(range(len(population)))
    name = population.names.__getitem__ if by_row else str
    edges = [(name(source), name(target), weight) for source, target, weight in graph.edges(data="weight", default=1)]
    return pd.DataFrame(edges, columns=list(COLUMNS))


def _listed(table: Table, directed: bool, population: Population) -> ListedTies:
    columns = table.columns_for(COLUMNS)
    # Other columns are ignored only beside `weight`, since one of them might be it, misspelt.
    if sorted(filter(None, columns)) != list(COLUMNS) and sorted(map(str, columns)) != list(COLUMNS[:2]):
        cause = f"expected the columns source, target and optionally weight, but found {values.listed(table.header)}"
        raise InputError(Problem(table.place(), cause))
    if "weight" in columns:
        table.check_separators(columns.index("weight"))
    cells = [
        table.cells.iloc[:, columns.index(name)].tolist() if name in columns else [1] * len(table.cells)
        for name in COLUMNS
    ]
    ties: dict[tuple[int, int], float] = {}

    def agent(cell: Any) -> int:
        if (name := values.identifier(cell)) not in population.row_of:
            raise ValueError(unknown("agent", name, population.row_of))
        return population.row_of[name]

    def problems() -> Iterator[Problem]:
        for row, (source, target, cell) in enumerate(zip(*cells, strict=True)):
            try:
                a, b, weight = agent(source), agent(target), values.number(cell, 0, HEAVIEST)
            except ValueError as error:
                yield Problem(table.place(row), str(error))
                continue
            if (earlier := ties.setdefault((a, b) if directed or a < b else (b, a), weight)) != weight:
                hint = "" if directed else "; if ties have a direction, set `directed: true`"
                yield Problem(table.place(row), f"this tie was already given the weight {earlier:g}{hint}")

    if found := first_few(problems()):
        raise InputError(*found)
    return ListedTies(np.array(list(ties), np.int64).reshape(-1, 2), np.array(list(ties.values())), directed)
