"""One argument's strength from those of its supporters and attackers, for many agents at once.

In a tile, an argument on which the agent has no opinion has the base score NaN and the strength 0.
"""

from collections.abc import Callable
from math import isnan, nan

import numpy as np

from credalsim._kernels import tile_math  # noqa: F401
from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import inlined, inlined_subroutine, subroutine
from credalsim._kernels.lanes import TILE, Vector, filled_tile, load_tile, store_tile, where
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links

Update = Callable[..., Vector]
"""`in_vectors` or `lane_by_lane`."""
Pieces = tuple[Update, Aggregation, Influence]

# The rows of the tile that an update may write on: two totals, the result, and any result outside [0, 1].
UPDATED, OUT_OF_RANGE, SCRATCH_ROWS = 2, 3, 4


@inlined
def update_argument(
    aggregation: Aggregation,
    influence: Influence,
    links: Links,
    argument: int,
    first: int,
    base: Floats,
    supporting: Floats,
    attacking: Floats,
    totals: Floats,
    out: Floats,
) -> None:
    """Fill `out` for the agents from `first` on, with NaN for no opinion. Links from such arguments are passed over."""
    for side in range(2):
        for agent in range(len(out)):
            totals[side, agent] = 0.0
        for link in range(links.starts[2 * argument + side], links.starts[2 * argument + side + 1]):
            weight, source = links.weights[link], links.sources[link]
            scores, strengths = base[source, first:], (attacking if side else supporting)[source, first:]
            for agent in range(len(out)):
                total, strength = totals[side, agent], strengths[agent]
                totals[side, agent] = total if isnan(scores[agent]) else aggregation(total, weight * strength)
    scores = base[argument, first:]
    for agent in range(len(out)):
        out[agent] = nan if isnan(scores[agent]) else influence(scores[agent], totals[0, agent], totals[1, agent])


@inlined_subroutine
def in_vectors(
    pieces: Pieces, links: Links, argument: int, base: Floats, supporting: Floats, attacking: Floats, scratch: Floats
) -> Vector:
    """Update a tile, by functions that take vectors and to which a strength of 0 is the same as none."""
    _, aggregation, influence = pieces
    starts, sources, weights = links
    support = attack = filled_tile(0)
    for link in range(np.uint64(starts[2 * argument]), np.uint64(starts[2 * argument + 1])):
        support = aggregation(support, weights[link] * load_tile(supporting, sources[link]))
    for link in range(np.uint64(starts[2 * argument + 1]), np.uint64(starts[2 * argument + 2])):
        attack = aggregation(attack, weights[link] * load_tile(attacking, sources[link]))
    score = load_tile(base, argument)
    return where(score == score, influence(score, support, attack), 0)


@inlined_subroutine
def lane_by_lane(
    pieces: Pieces, links: Links, argument: int, base: Floats, supporting: Floats, attacking: Floats, scratch: Floats
) -> Vector:
    """Update a tile, by any functions of floats."""
    update_argument(pieces[1], pieces[2], links, argument, 0, base, supporting, attacking, scratch, scratch[UPDATED])
    for lane in range(TILE):
        if isnan(base[argument, lane]):
            scratch[UPDATED, lane] = 0.0
        elif not 0 <= scratch[UPDATED, lane] <= 1:
            scratch[OUT_OF_RANGE, lane] = scratch[UPDATED, lane]
    return load_tile(scratch, UPDATED)


@subroutine
def store_rates(pieces: Pieces, links: Links, base: Floats, state: Floats, scratch: Floats, rates: Floats) -> None:
    """Fill a tile with f(s) - s."""
    for argument in range(len(base)):
        updated = pieces[0](pieces, links, argument, base, state, state, scratch)
        store_tile(rates, argument, updated - load_tile(state, argument))


@inlined_subroutine
def rate_of_one(pieces: Pieces, links: Links, argument: int, base: Floats, state: Floats, scratch: Floats) -> float:
    """f(s) - s for one argument, where `base` and `state` are those of a single agent."""
    _, aggregation, influence = pieces
    support = attack = 0.0
    for link in range(np.uint64(links.starts[2 * argument]), np.uint64(links.starts[2 * argument + 2])):
        source = np.uint64(links.sources[link])
        if isnan(base[source]):
            continue
        if np.int64(link) < links.starts[2 * argument + 1]:
            support = aggregation(support, links.weights[link] * state[source])
        else:
            attack = aggregation(attack, links.weights[link] * state[source])
    updated = influence(base[argument], support, attack)
    if not 0 <= updated <= 1:
        scratch[OUT_OF_RANGE, 0] = updated
    return float(updated - state[argument])
