"""Random numbers that are a function of what they are for: the rule, the step, the agent and the argument.

No draw consumes another's state. So threads, the order of the arguments, and agents or arguments that come
and go leave every other draw as it was.
"""

from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Words
from credalsim._kernels.compiled import inlined

# SplitMix64's constants.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
FIRST_MIXER, SECOND_MIXER = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


class RandomKeys(NamedTuple):
    """Keys to derive draws from: one for this rule at this step, and one for each agent and argument."""

    step_key: np.uint64
    agents: Words
    arguments: Words


@inlined
def derive(key: np.uint64, part: int | np.uint64) -> np.uint64:
    """A new key: output number `part` of the SplitMix64 sequence that starts at `key`."""
    bits = key + (np.uint64(part) + np.uint64(1)) * GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * FIRST_MIXER
    bits = (bits ^ (bits >> np.uint64(27))) * SECOND_MIXER
    return bits ^ (bits >> np.uint64(31))


@inlined
def uniform(key: np.uint64, part: int | np.uint64) -> float:
    """The draw in [0, 1) that belongs to a part of a key."""
    return float(np.int64(derive(key, part) >> np.uint64(11))) * 2.0**-53


@inlined
def normal(key: np.uint64) -> float:
    """A standard normal draw, by Marsaglia's polar method. It leaves the key's part 0 free."""
    attempt = 1
    x = square = 0.0
    while not 0 < square < 1:
        x, y = 2 * uniform(key, attempt) - 1, 2 * uniform(key, attempt + 1) - 1
        attempt, square = attempt + 2, x * x + y * y
    return float(x * np.sqrt(-2 * np.log(square) / square))
