"""Named random streams. Each is seeded from its name, so adding one shifts no other."""

import hashlib
import json
from collections.abc import Iterable

import numpy as np


def stream_seed(seed: int, *name: str) -> int:
    """The 128-bit seed of the stream with that name."""
    return int.from_bytes(hashlib.sha256(json.dumps([seed, *name]).encode()).digest()[:16])


def stream_seeds(seed: int, *name: str, endings: Iterable[str]) -> bytes:
    """The seeds of many streams whose names differ only in a last part, as 16 bytes each, the highest first."""
    start, quoted = json.dumps([seed, *name])[:-1], json.encoder.encode_basestring_ascii
    return b"".join([hashlib.sha256(f"{start}, {quoted(ending)}]".encode()).digest()[:16] for ending in endings])


def stream(seed: int, *name: str) -> np.random.Generator:
    """A new generator for the stream with that name."""
    return np.random.Generator(np.random.PCG64(stream_seed(seed, *name)))
