"""Named random streams. Each is seeded from its name, so adding one shifts no other."""

import hashlib
import json

import numpy as np

# Few enough bits to survive a spreadsheet, and enough that no two replicates share a seed.
SEEDS = 2**48


def stream_seed(seed: int, *name: str) -> int:
    """The 128-bit seed of the stream with that name."""
    return int.from_bytes(hashlib.sha256(json.dumps([seed, *name]).encode()).digest()[:16])


def stream(seed: int, *name: str) -> np.random.Generator:
    """A new generator for the stream with that name."""
    return np.random.Generator(np.random.PCG64(stream_seed(seed, *name)))


def replicate_seed(seed: int, replicate: int) -> int:
    """The seed of one replicate, which is the same at every point."""
    return stream_seed(seed, "replicate", str(replicate)) % SEEDS
