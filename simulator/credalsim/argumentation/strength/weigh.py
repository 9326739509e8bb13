"""One update of `bayes`, for a tile of agents. A tile's arrays have a row for each argument, and stay in cache.

Within a tile, no opinion counts as 0. That gives the strength 0, which is the same as not being there.
"""

from typing import Any

import numpy as np

from credalsim._kernels.arrays import Flags, Floats
from credalsim._kernels.compiled import inlined, kernel
from credalsim._kernels.lanes import LANES, TILE, greatest, least, load_before, load_tile, prefetch, store
from credalsim.argumentation.strength import pieces
from credalsim.argumentation.strength.update import Links

# Beside this, the odds against no longer show in a float, so capping there avoids inf / inf and changes nothing.
OVERWHELMING = 1e300

_add_logarithm, _shift_log_odds = inlined(pieces.add_logarithm), inlined(pieces.shift_log_odds)


@kernel
def empty_tiles(rows: int) -> Floats:
    """Rows x TILE, starting on a cache line, or else every load would straddle two."""
    room = np.empty(rows * TILE + LANES)
    skipped = -(np.int64(room.ctypes.data) // room.itemsize) % LANES
    return room[skipped : skipped + rows * TILE].reshape(rows, TILE)


@inlined
def fill_tile(values: Floats, first: int, width: int, tile: Floats) -> None:
    """Copy some agents' columns. The lanes past them get 0 throughout, which is at rest."""
    for argument in range(len(values)):
        begin = argument * values.shape[1] + first
        for offset in range(0, TILE, LANES):
            prefetch(values, begin + offset + TILE)
            own = load_before(values, begin + min(offset, width), begin + width)
            store(tile, argument * TILE + offset, greatest(own, 0), LANES)


@inlined
def weighed(links: Links, in_logarithms: Flags, argument: int, priors: Floats, strengths: Floats, spare: Floats) -> Any:
    """p R / (p R + (1 - p) C). The product starts from p, so p = 0 gives 0 however large R is."""
    starts, sources, gains = links
    if in_logarithms[argument]:
        _weigh_in_logarithms(links, argument, priors, strengths, spare)
        result = load_tile(spare, 0)
    else:
        in_favour = load_tile(priors, argument)
        against = 1 - in_favour
        for link in range(np.uint64(starts[2 * argument]), np.uint64(starts[2 * argument + 1])):
            in_favour *= 1 + gains[link] * load_tile(strengths, sources[link])
        for link in range(np.uint64(starts[2 * argument + 1]), np.uint64(starts[2 * argument + 2])):
            against *= 1 + gains[link] * load_tile(strengths, sources[link])
        in_favour = least(in_favour, OVERWHELMING)
        result = in_favour / (in_favour + against)
    return result


@kernel
def _weigh_in_logarithms(links: Links, argument: int, priors: Floats, strengths: Floats, out: Floats) -> None:
    for agent in range(TILE):
        support = attack = 0.0
        for link in range(links.starts[2 * argument], links.starts[2 * argument + 1]):
            support = _add_logarithm(support, links.weights[link] * strengths[links.sources[link], agent])
        for link in range(links.starts[2 * argument + 1], links.starts[2 * argument + 2]):
            attack = _add_logarithm(attack, links.weights[link] * strengths[links.sources[link], agent])
        out[agent] = _shift_log_odds(priors[argument, agent], support, attack)
