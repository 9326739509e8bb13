"""The first draw of `random.Random` from each of many named streams.

Seeding its Mersenne Twister is a chain of 1,247 steps, each waiting for the last. Side by side, many chains take a
twentieth of the time. The constants are those of Matsumoto and Nishimura's MT19937.
"""

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import kernel
from credalsim.scenario.agents.many_streams import SEED_WORDS, Words32, seed_words

WORDS, OFFSET = 624, 397
SEEDS_AT_ONCE = 128


def first_draws(seeds: bytes) -> Floats:
    """The seeds are as `stream_seeds` gives them. One below 2**96 is a shorter key to Python, and gets NaN.

    >>> from random import Random
    >>> first_draws((3**80).to_bytes(16)).tolist() == [Random(3**80).random()]
    True
    """
    keys = np.ascontiguousarray(seed_words(seeds).T)
    state = np.empty((WORDS, SEEDS_AT_ONCE), np.uint32)
    needed = np.empty((5, keys.shape[1]), np.uint32)
    for first in range(0, keys.shape[1], SEEDS_AT_ONCE):
        own = keys[:, first : first + SEEDS_AT_ONCE].copy()
        _seed(own, state)
        needed[:, first : first + SEEDS_AT_ONCE] = state[[0, 1, 2, OFFSET, OFFSET + 1], : own.shape[1]]
    high, low = _output(needed[:2], needed[1:3], needed[3:])
    return np.where(keys[-1], ((high >> 5) * 2.0**26 + (low >> 6)) / 2.0**53, np.nan)


@kernel
def _seed(keys: Words32, state: Words32) -> None:
    """Fill a column of `state` from each column of `keys`."""
    seeds, word = keys.shape[1], 19650218
    for place in range(WORDS):
        for seed in range(seeds):
            state[place, seed] = word
        word = (1812433253 * (word ^ (word >> 30)) + place + 1) & 0xFFFFFFFF
    for turn in range(2 * WORDS - 1):
        place, part = 1 + turn % (WORDS - 1), turn % SEED_WORDS
        own, before, key = state[place], state[place - 1 if turn == 0 or place > 1 else WORDS - 1], keys[part]
        if turn < WORDS:
            for seed in range(seeds):
                own[seed] = (own[seed] ^ (before[seed] ^ (before[seed] >> 30)) * 1664525) + key[seed] + part
        else:
            for seed in range(seeds):
                own[seed] = (own[seed] ^ (before[seed] ^ (before[seed] >> 30)) * 1566083941) - place
    for seed in range(seeds):
        state[0, seed] = 0x80000000


def _output(own: Words32, following: Words32, distant: Words32) -> Words32:
    """Twist, and temper."""
    bits = (own & 0x80000000) | (following & 0x7FFFFFFF)
    bits = distant ^ (bits >> 1) ^ (bits & 1) * 0x9908B0DF
    bits ^= bits >> 11
    bits ^= (bits << 7) & 0x9D2C5680
    bits ^= (bits << 15) & 0xEFC60000
    tempered: Words32 = bits ^ (bits >> 18)
    return tempered
