"""One update of `bayes`, for a tile of agents."""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.compiled import inlined, subroutine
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
    all_gains_are_one: bool


@inlined
def updated_tile(links: OddsLinks, argument: int, priors: Floats, strengths: Floats, scratch: Floats) -> Vector:
    """p R / (p R + (1 - p) C). The product starts from p, so p = 0 gives 0 however large R is."""
    if links.in_logarithms[argument]:
        _update_in_logarithms(links, argument, priors, strengths, scratch)
        result = load_tile(scratch, 0)
    else:
        prior = load_tile(priors, argument)
        in_favour = least(_times_factors(prior, links, 2 * argument, strengths), LARGEST_ODDS)
        result = in_favour / (in_favour + _times_factors(1 - prior, links, 2 * argument + 1, strengths))
    return result


@inlined
def _times_factors(product: Vector, links: OddsLinks, side: int, strengths: Floats) -> Vector:
    """`side` is the place in `links.starts` of one argument's supporters or attackers."""
    first, end = np.uint64(links.starts[side]), np.uint64(links.starts[side + 1])
    if links.all_gains_are_one:  # the default, which saves a fifth of the time
        for link in range(first, end):
            product = product * (1 + load_tile(strengths, links.sources[link]))
    else:
        for link in range(first, end):
            product = product * (1 + links.gains[link] * load_tile(strengths, links.sources[link]))
    return product


@subroutine
def _update_in_logarithms(links: OddsLinks, argument: int, priors: Floats, strengths: Floats, out: Floats) -> None:
    for agent in range(TILE):
        support = attack = 0.0
        for link in range(links.starts[2 * argument], links.starts[2 * argument + 1]):
            support = _add_logarithm(support, links.gains[link] * strengths[links.sources[link], agent])
        for link in range(links.starts[2 * argument + 1], links.starts[2 * argument + 2]):
            attack = _add_logarithm(attack, links.gains[link] * strengths[links.sources[link], agent])
        out[0, agent] = _shift_log_odds(priors[argument, agent], support, attack)
