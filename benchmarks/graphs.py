"""Generated attack graphs, as (arguments, attacks), in the families that the solver competitions use."""

import random

import networkx as nx


def random_attacks(size, degree, rng):
    """Any ordered pair, with `degree` attacks per argument."""
    return _named(size, nx.gnm_random_graph(size, size * degree, rng, directed=True).edges)


def mutual_attacks(size, degree, rng):
    """As `random_attacks`, but with a third of the conflicts running both ways."""
    return _oriented(nx.gnm_random_graph(size, size * degree * 3 // 4, rng), 1 / 3, rng)


def small_world(size, degree, rng):
    return _oriented(nx.watts_strogatz_graph(size, 2 * degree, 0.3, rng), 0.05, rng)


def scale_free(size, degree, rng):
    return _oriented(nx.barabasi_albert_graph(size, degree, rng), 0.2, rng)


def planted(size, degree, rng):
    """Random attacks, changed so that three chosen sets are stable."""
    sets = [set(rng.sample(range(size), max(2, size // (degree + 2)))) for _ in range(3)]
    edges = list(nx.gnm_random_graph(size, size * max(degree - 2, 0), rng, directed=True).edges)
    edges += [(rng.choice(sorted(chosen)), b) for chosen in sets for b in range(size) if b not in chosen]
    return _named(size, [edge for edge in dict.fromkeys(edges) if not any(chosen >= set(edge) for chosen in sets)])


FAMILIES = {make.__name__: make for make in (random_attacks, mutual_attacks, small_world, scale_free, planted)}


def generate(family, size, degree, seed):
    return FAMILIES[family](size, degree, random.Random(f"{family} {size} {degree} {seed}"))


def _oriented(graph, mutual, rng):
    edges = [edge[:: rng.choice((1, -1))] for edge in graph.edges]
    return _named(len(graph), edges + [edge[::-1] for edge in edges if rng.random() < mutual])


def _named(size, edges):
    return [f"a{node}" for node in range(size)], [(f"a{a}", f"a{b}") for a, b in edges]
