"""The slope of an argument's strength along each link in, by the chain rule and finite differences of the pieces.

Differences of f as a whole would fail where support and attack balance. An influence may have a kink there, and a
slow trajectory often runs along it: raising a supporter would then give the slope on one side, and an attacker that on
the other.
"""

from math import isnan

from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import subroutine
from credalsim.argumentation.strength.bipolar.update import Pieces
from credalsim.argumentation.strength.links import Links

DIFFERENCE = 2.0**-24


@subroutine
def store_slopes(pieces: Pieces, links: Links, argument: int, base: Floats, state: Floats, slopes: Floats) -> None:
    """For one agent, fill the argument's links in the first row of `slopes`. The second is for working."""
    _, aggregation, influence = pieces
    support = attack = 0.0
    for side in range(2):
        total = 0.0
        for link in range(links.starts[2 * argument + side], links.starts[2 * argument + side + 1]):
            slopes[0, link], slopes[1, link] = 0.0, 1.0
            if not isnan(base[links.sources[link]]):
                strength = links.weights[link] * state[links.sources[link]]
                new = aggregation(total, strength)
                slopes[0, link] = links.weights[link] * (aggregation(total, strength + DIFFERENCE) - new) / DIFFERENCE
                slopes[1, link] = (aggregation(total + DIFFERENCE, strength) - new) / DIFFERENCE
                total = new
        support, attack = (support, total) if side else (total, attack)

    # The greater total is moved clear of the kinks at a balance of 0 and of 1, and goes on the same way.
    step = DIFFERENCE if abs(support - attack) < 0.5 else -DIFFERENCE
    if support >= attack:
        support, support_step, attack_step = support + 2 * step, step, DIFFERENCE
    else:
        attack, support_step, attack_step = attack + 2 * step, DIFFERENCE, step
    here = influence(base[argument], support, attack)
    for side in range(2):
        if side:
            slope = (influence(base[argument], support, attack + attack_step) - here) / attack_step
        else:
            slope = (influence(base[argument], support + support_step, attack) - here) / support_step
        for link in range(links.starts[2 * argument + side + 1] - 1, links.starts[2 * argument + side] - 1, -1):
            slopes[0, link] *= slope
            slope *= slopes[1, link]
