"""Who influences whom: everyone, a generated network, or listed ties."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from credalsim import words
from credalsim.core.arrays import Floats, Ints
from credalsim.errors import InputError, Problem, first_few, unknown
from credalsim.scenario.population import Population
from credalsim.scenario.reading import values
from credalsim.scenario.reading.blocks import Block, pick_by_kind
from credalsim.scenario.reading.checker import Checker
from credalsim.scenario.reading.table import Table, frame_table, read_table
from credalsim.scenario.schema import Limits
from credalsim.scenario.topologies import TOPOLOGIES, Topology

COLUMNS = ("source", "target", "weight")
# Sums of weights must stay finite.
HEAVIEST = 1e100


@dataclass(frozen=True, eq=False)
class ListedTies:
    """`pairs` holds (source, target) rows of agents, each tie once."""

    pairs: Ints
    weights: Floats
    directed: bool


class Complete(Block):
    kind: str = "complete"


class TiesFile(Block):
    file: Any
    directed: bool = False


Network = Complete | Topology | ListedTies


def read_network(given: Any, population: Population, everyone: Population, limits: Limits, checker: Checker) -> Network:
    """A generated network is on the first population; listed ties may also name those who join."""
    path, place = ("network",), checker.place(("network",))
    with checker.collecting():
        if isinstance(given, nx.Graph):
            return _listed(frame_table(_graph_frame(given, everyone), place), given.is_directed(), everyone)
        if isinstance(given, Mapping) and "file" in given:
            if keys := checker.read(TiesFile.model_validate, given, path):
                if isinstance(keys.file, pd.DataFrame):
                    return _listed(frame_table(keys.file, place), keys.directed, everyone)
                return _listed(read_table(checker.file(keys.file, (*path, "file")), COLUMNS), keys.directed, everyone)
        else:
            kinds: dict[str, type[Block]] = {"complete": Complete, **TOPOLOGIES}
            network = checker.read(lambda data: pick_by_kind(data, "network", kinds, "complete"), given, path)
            if isinstance(network, Topology):
                ties = round((checker.read(network.mean_degree, population, path) or 0) * len(everyone) / 2)
                if ties > limits.ties:
                    checker.fault(
                        path, f"that is about {ties:,} ties, and the limit is {limits.ties:,}; `limits.ties` raises it"
                    )
                return network
    return Complete()


def network_as_data(network: Network, everyone: Population) -> dict[str, Any]:
    if not isinstance(network, ListedTies):
        return network.model_dump()
    source, target = np.array(everyone.names, dtype=object)[network.pairs.T]
    ties = pd.DataFrame({"source": source, "target": target, "weight": network.weights})
    return {"file": ties, "directed": network.directed}


def first_ties(network: Network, population: Population, seed: int) -> ListedTies | None:
    """None stands for everyone hearing everyone."""
    if isinstance(network, Topology):
        pairs = network.pairs(population, seed)
        return ListedTies(pairs, np.ones(len(pairs)), directed=False)
    return network if isinstance(network, ListedTies) else None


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
        cause = f"expected the columns source, target and optionally weight, but found {words.listed(table.header)}"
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
