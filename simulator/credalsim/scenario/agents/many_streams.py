"""Many named streams at once, each the same as `stream` would give.

Most of the time that NumPy takes to make a generator goes on its `SeedSequence`, and a sweep of small crowds makes one
for each argument of each run. The constants are those of that algorithm, which NumPy promises to keep.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

from credalsim._kernels.arrays import Words
from credalsim._kernels.compiled import borrowing_kernel, inlined

SEED_WORDS, WORD = 4, 0xFFFFFFFF
FIRST_MIXER, MIXER_STEP, OWN_WEIGHT, OTHER_WEIGHT = 0x43B0D7E5, 0x931E8875, 0xCA01F9DD, 0x4973F715
FIRST_OUTPUT, OUTPUT_STEP = 0x8B51F9DD, 0x58F38DED

Words32 = NDArray[np.uint32]


def stream_seeds(seed: int, *name: str, endings: Iterable[str]) -> bytes:
    """`stream_seed` for many names that differ only in a last part. Each is 16 bytes, the highest first."""
    start, quoted = json.dumps([seed, *name])[:-1], json.encoder.encode_basestring_ascii
    return b"".join([hashlib.sha256(f"{start}, {quoted(ending)}]".encode()).digest()[:16] for ending in endings])


def seed_words(seeds: bytes) -> Words32:
    """A row for each of those seeds, the lowest word first."""
    return np.frombuffer(seeds, ">u4").reshape(-1, SEED_WORDS)[:, ::-1].astype(np.uint32)


def generators(seeds: bytes) -> Iterator[np.random.Generator]:
    """A new generator for each of those seeds.

    >>> next(generators((3**80).to_bytes(16))).random() == np.random.default_rng(3**80).random()
    True
    """
    pools = seed_words(seeds)
    states = np.empty((len(pools), 2 * SEED_WORDS), np.uint32)
    _spread(pools, states)
    for state in states.astype("<u4", copy=False).view("<u8").astype(np.uint64, copy=False):
        yield np.random.Generator(np.random.PCG64(_Known(state)))  # type: ignore[arg-type]


class _Known(ISeedSequence):
    """The four words that PCG64 asks its seed for."""

    def __init__(self, state: Words) -> None:
        self._state = state

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Words:
        return self._state


@borrowing_kernel
def _spread(pools: Words32, states: Words32) -> None:
    """Mix each row of `pools` in place, and fill that row of `states` from it."""
    for row in range(len(pools)):
        pool, factor = pools[row], FIRST_MIXER
        for place in range(SEED_WORDS):
            pool[place], factor = _hashed(pool[place], factor, MIXER_STEP)
        for source in range(SEED_WORDS):
            for target in range(SEED_WORDS):
                if source != target:
                    other, factor = _hashed(pool[source], factor, MIXER_STEP)
                    pool[target] = _folded(OWN_WEIGHT * np.int64(pool[target]) - OTHER_WEIGHT * other)
        factor = FIRST_OUTPUT
        for place in range(states.shape[1]):
            states[row, place], factor = _hashed(pool[place % SEED_WORDS], factor, OUTPUT_STEP)


@inlined
def _hashed(word: Any, factor: int, step: int) -> tuple[Any, int]:
    """The hash, and the factor for the next one."""
    following = factor * step & WORD
    return _folded((np.int64(word) ^ factor) * following), following


@inlined
def _folded(product: Any) -> Any:
    return (product & WORD) ^ (product & WORD) >> 16
