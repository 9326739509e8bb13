"""Generated networks against networkx, whose ties saved runs have, in its order."""

from itertools import combinations_with_replacement, product
from math import ceil, sqrt
from random import Random

import networkx as nx
import numpy as np
import pytest

import credalsim
from credalsim.scenario.agents.first_draws import SEEDS_AT_ONCE, first_draws
from credalsim.scenario.agents.topologies import (
    MOST_BLOCKS_TRIED,
    ErdosRenyi,
    Grid,
    Star,
    StochasticBlocks,
    WattsStrogatz,
)
from credalsim.scenario.streams import stream_seed

SIZES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 30, 200)


def population(**counts):
    agents = {name: {"count": count} for name, count in counts.items()}
    return credalsim.load_scenario({"arguments": ["a"], "agents": agents}).population


def edges(graph):
    return [list(edge) for edge in graph.edges]


@pytest.mark.parametrize("agents", SIZES)
def test_small_worlds(agents):
    crowd = population(crowd=agents)
    for k, p, seed in product(range(0, min(agents, 10) + 1, 2), (0, 0.1, 0.7, 1), range(5)):
        theirs = nx.watts_strogatz_graph(agents, k, p, stream_seed(seed, "network"))
        assert WattsStrogatz(k=k, p=p).pairs(crowd, seed).tolist() == edges(theirs)


@pytest.mark.parametrize(("agents", "k", "p"), [(64, 62, 1), (65, 60, 0.5), (4096, 4, 0.3)])
def test_small_worlds_that_take_many_tries(agents, k, p):
    theirs = nx.watts_strogatz_graph(agents, k, p, stream_seed(1, "network"))
    assert WattsStrogatz(k=k, p=p).pairs(population(crowd=agents), 1).tolist() == edges(theirs)


@pytest.mark.parametrize("agents", SIZES)
def test_other_graphs(agents):
    crowd, width = population(crowd=agents), ceil(sqrt(agents))
    for p, seed in product((0, 0.01, 0.5, 1), range(3)):
        theirs = nx.fast_gnp_random_graph(agents, p, stream_seed(seed, "network"))
        assert ErdosRenyi(p=p).pairs(crowd, seed).tolist() == edges(theirs)
    assert Star().pairs(crowd, 0).tolist() == edges(nx.star_graph(agents - 1))
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(ceil(agents / width), width))
    grid.remove_nodes_from(range(agents, len(grid)))
    assert Grid().pairs(crowd, 0).tolist() == edges(grid)


def test_a_chance_too_small_to_subtract_from_one_gives_no_ties():
    assert ErdosRenyi(p=1e-20).pairs(population(crowd=50), 0).shape == (0, 2)


@pytest.mark.parametrize(("within", "between"), [(0.5, 0.02), (0, 1), (1, 0), (0.2, 0.4)])
def test_blocks(within, between):
    crowd = population(**{f'é"{number}': 1 + number % 4 for number in range(MOST_BLOCKS_TRIED + 10)})
    expected = []
    for one, other in combinations_with_replacement(sorted(crowd.groups, key=lambda group: group.name), 2):
        seed, ids = stream_seed(7, "network", one.name, other.name), [*one.agent_ids, *other.agent_ids]
        if one is other:
            graph = nx.fast_gnp_random_graph(len(one.agent_ids), within, seed)
        else:
            graph = nx.bipartite.random_graph(len(one.agent_ids), len(other.agent_ids), between, seed)
        expected += [[ids[a], ids[b]] for a, b in graph.edges]
    assert StochasticBlocks(within=within, between=between).pairs(crowd, 7).tolist() == expected


def test_first_draws_are_pythons_or_unknown():
    seeds = [stream_seed(number) for number in range(2 * SEEDS_AT_ONCE + 3)] + [2**128 - 1, 2**96]
    found = first_draws(b"".join(seed.to_bytes(16) for seed in [*seeds, 2**96 - 1]))
    np.testing.assert_equal(found, [*(Random(seed).random() for seed in seeds), np.nan])
