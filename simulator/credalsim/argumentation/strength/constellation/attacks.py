"""The attack graph whose arguments and attacks are chance events."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength.links import strong_components

CERTAIN = -1


class Attack(NamedTuple):
    """An attack on some argument: its source, and the variable that says whether it holds, or `CERTAIN`."""

    source: int
    variable: int


Attackers = tuple[tuple[Attack, ...], ...]
"""The attacks on each argument. Variable `a` says whether argument `a` stands, and the attacks' variables follow."""


class UncertainGraph(NamedTuple):
    """A framework's attacks, with the arguments numbered by id, so that the order of a file changes no bit.

    Attributes
    ----------
    attackers
        The attacks on each argument.
    rows
        Each argument's place in the framework.
    weights
        The chance of each attack that has a variable.
    names
        For each variable, the id of its argument, or those of its attack's two ends.
    """

    attackers: Attackers
    rows: Ints
    weights: Floats
    names: list[tuple[str, ...]]


def uncertain_graph(framework: Framework) -> UncertainGraph:
    """Number the variables. An attack of weight 0 is left out, and one of weight 1 needs no variable."""
    rows = np.argsort(framework.id_order)
    number = {framework.arguments[row]: place for place, row in enumerate(rows)}
    names: list[tuple[str, ...]] = [(argument,) for argument in number]
    attackers: list[list[Attack]] = [[] for _ in number]
    weights = []
    for source, target, weight in sorted(framework.attacks, key=lambda link: (number[link[1]], number[link[0]])):
        if weight == 1:
            attackers[number[target]].append(Attack(number[source], CERTAIN))
        elif weight:
            attackers[number[target]].append(Attack(number[source], len(names)))
            names.append((source, target))
            weights.append(weight)
    return UncertainGraph(tuple(map(tuple, attackers)), rows, np.array(weights, np.float64), names)


def as_digraph(attackers: Attackers) -> Digraph:
    """The attacks, without their variables."""
    return Digraph(len(attackers), ((source, target) for target, own in enumerate(attackers) for source, _ in own))


def components_in_order(graph: Digraph) -> list[list[int]]:
    """The strongly connected components, each after all that attack it."""
    return strong_components(graph.edges, graph.nodes)
