"""Copying agents to and from a tile, which has a row for each argument and stays in cache.

Within a tile, no opinion counts as 0. That gives the strength 0, which is the same as not being there.
"""

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import inlined, kernel
from credalsim._kernels.lanes import LANES, TILE, greatest, load, load_before, prefetch, store, where


@kernel
def empty_tiles(rows: int) -> Floats:
    """Rows x TILE, starting on a cache line, or else every load would straddle two."""
    room = np.empty(rows * TILE + LANES)
    skipped = -(np.int64(room.ctypes.data) // room.itemsize) % LANES
    return room[skipped : skipped + rows * TILE].reshape(rows, TILE)


@inlined
def read_tile(values: Floats, first: int, width: int, tile: Floats) -> None:
    """Copy some agents' columns. The lanes past them get 0 throughout, which is at rest."""
    for argument in range(len(values)):
        begin = argument * values.shape[1] + first
        for offset in range(0, TILE, LANES):
            prefetch(values, begin + offset + TILE)
            own = load_before(values, begin + min(offset, width), begin + width)
            store(tile, argument * TILE + offset, greatest(own, 0), LANES)


@inlined
def write_tile(tile: Floats, first: int, width: int, base: Floats, out: Floats) -> None:
    """Copy a tile to some agents' columns, with NaN again where they have no `base` score."""
    for argument in range(len(base)):
        for offset in range(0, width, LANES):
            index = argument * base.shape[1] + first + offset
            prefetch(out, index + TILE)
            prior = load(base, index)
            store(out, index, where(prior == prior, load(tile, argument * TILE + offset), prior), width - offset)
