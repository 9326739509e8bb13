"""One update of `bayes`, for a tile of agents."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.compiled import inlined, kernel
from credalsim._kernels.lanes import TILE, Vector, least, load_tile
from credalsim.argumentation.strength import formulas

# Beside this, the odds against no longer show in a float, so capping there avoids inf / inf and changes nothing.
LARGEST_ODDS = 1e300

_add_logarithm, _shift_log_odds = inlined(formulas.add_logarithm), inlined(formulas.shift_log_odds)


class OddsLinks(NamedTuple):
    """As `Links`, with each link's factor on the odds, less 1, and the arguments whose products would overflow."""

    starts: Ints
    sources: Ints
    gains: Floats
    in_logarithms: Flags


@inlined
def updated_tile(links: OddsLinks, argument: int, priors: Floats, strengths: Floats, scratch: Floats) -> Vector:
    """p R / (p R + (1 - p) C). The product starts from p, so p = 0 gives 0 however large R is."""
    starts, sources, gains, in_logarithms = links
    if in_logarithms[argument]:
        _update_in_logarithms(links, argument, priors, strengths, scratch)
        result = load_tile(scratch, 0)
    else:
        in_favour = load_tile(priors, argument)
        against = 1 - in_favour
        for link in range(np.uint64(starts[2 * argument]), np.uint64(starts[2 * argument + 1])):
            in_favour *= 1 + gains[link] * load_tile(strengths, sources[link])
        for link in range(np.uint64(starts[2 * argument + 1]), np.uint64(starts[2 * argument + 2])):
            against *= 1 + gains[link] * load_tile(strengths, sources[link])
        in_favour = least(in_favour, LARGEST_ODDS)
        result = in_favour / (in_favour + against)
    return result


@kernel
def _update_in_logarithms(links: OddsLinks, argument: int, priors: Floats, strengths: Floats, out: Floats) -> None:
    for agent in range(TILE):
        support = attack = 0.0
        for link in range(links.starts[2 * argument], links.starts[2 * argument + 1]):
            support = _add_logarithm(support, links.gains[link] * strengths[links.sources[link], agent])
        for link in range(links.starts[2 * argument + 1], links.starts[2 * argument + 2]):
            attack = _add_logarithm(attack, links.gains[link] * strengths[links.sources[link], agent])
        out[agent] = _shift_log_odds(priors[argument, agent], support, attack)
