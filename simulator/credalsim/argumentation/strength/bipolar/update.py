"""One argument's strength from those of its supporters and attackers, for many agents at once."""

from math import isnan, nan

from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import inlined
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links

VALUES_PER_BATCH = 2_000_000


@inlined
def update_argument(
    aggregation: Aggregation,
    influence: Influence,
    links: Links,
    argument: int,
    base: Floats,
    supporting: Floats,
    attacking: Floats,
    totals: Floats,
    out: Floats,
) -> None:
    """Fill `out`, reading supporters' strengths from `supporting` and attackers' from `attacking`.

    An argument on which the agent has no opinion has the strength NaN, and its links are passed over.
    """
    for side in range(2):
        for agent in range(len(base)):
            totals[side, agent] = 0.0
        strengths = attacking if side else supporting
        for link in range(links.starts[2 * argument + side], links.starts[2 * argument + side + 1]):
            weight, source = links.weights[link], links.sources[link]
            for agent in range(len(base)):
                total, strength = totals[side, agent], strengths[source, agent]
                totals[side, agent] = total if isnan(strength) else aggregation(total, weight * strength)
    for agent in range(len(base)):
        out[agent] = nan if isnan(base[agent]) else influence(base[agent], totals[0, agent], totals[1, agent])
