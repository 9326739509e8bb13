"""Decision diagrams as arrays, and the kernels that work out their probabilities for eight agents at a time."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import kernel, subroutine
from credalsim._kernels.lanes import LANES, filled, load, load_before, store, where

FALSE, TRUE = 0, 1


class Diagrams(NamedTuple):
    """One binary decision diagram for each argument. They share their nodes.

    Attributes
    ----------
    nodes
        A row of three for each: its variable, and its children if that is true and if it is false. `FALSE` and `TRUE`
        come first, and every other node comes after its children.
    roots
        Each argument's node.
    """

    nodes: Ints
    roots: Ints


@kernel
def probabilities(
    start: int, stop: int, diagrams: Diagrams, rows: Ints, weights: Floats, credal: Floats, out: Floats
) -> None:
    """Fill `out` for a range of agents with each root's probability, or NaN where the agent has no opinion."""
    chances, values = np.empty((len(rows) + len(weights)) * LANES), np.empty(len(diagrams.nodes) * LANES)
    for first in range(start, stop, LANES):
        _forward_pass(first, stop, diagrams.nodes, rows, weights, credal, chances, values)
        for argument, row in enumerate(rows):
            opinion, value = load_before(credal[row], first, stop), load(values, diagrams.roots[argument] * LANES)
            store(out[row], first, where(opinion == opinion, value, opinion), min(LANES, stop - first))


@kernel
def derivatives(start: int, stop: int, nodes: Ints, rows: Ints, weights: Floats, credal: Floats, out: Floats) -> None:
    """Fill `out` for a range of agents with the derivative of the last node's probability by each opinion."""
    chances, values = np.empty((len(rows) + len(weights)) * LANES), np.empty(len(nodes) * LANES)
    for first in range(start, stop, LANES):
        _forward_pass(first, stop, nodes, rows, weights, credal, chances, values)
        # The chance that the path down from the last node passes through each of the others.
        reached, slopes = np.zeros(len(values)), np.zeros(len(chances))
        store(reached, len(values) - LANES, filled(1.0), LANES)
        for node in range(len(nodes) - 1, TRUE, -1):
            variable, high, low = nodes[node, 0] * LANES, nodes[node, 1] * LANES, nodes[node, 2] * LANES
            here, chance = load(reached, node * LANES), load(chances, variable)
            store(slopes, variable, load(slopes, variable) + here * (load(values, high) - load(values, low)), LANES)
            store(reached, high, load(reached, high) + here * chance, LANES)
            store(reached, low, load(reached, low) + here * (filled(1.0) - chance), LANES)
        for argument, row in enumerate(rows):
            store(out[row], first, load(slopes, argument * LANES), min(LANES, stop - first))


@subroutine
def _forward_pass(
    first: int, stop: int, nodes: Ints, rows: Ints, weights: Floats, credal: Floats, chances: Floats, values: Floats
) -> None:
    """Fill in each variable's chance and each node's probability. An argument with no opinion never stands."""
    for argument, row in enumerate(rows):
        opinion = load_before(credal[row], first, stop)
        store(chances, argument * LANES, where(opinion == opinion, opinion, filled(0.0)), LANES)
    for attack, weight in enumerate(weights):
        store(chances, (len(rows) + attack) * LANES, filled(weight), LANES)
    store(values, FALSE * LANES, filled(0.0), LANES)
    store(values, TRUE * LANES, filled(1.0), LANES)
    for node in range(TRUE + 1, len(nodes)):
        chance = load(chances, nodes[node, 0] * LANES)
        high, low = load(values, nodes[node, 1] * LANES), load(values, nodes[node, 2] * LANES)
        store(values, node * LANES, chance * high + (filled(1.0) - chance) * low, LANES)
