"""Looking up all the words of a text at once, eight bytes at a time, without making a string of each."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from credalsim._kernels.arrays import Ints, Words

PIECE = 8
# Every word takes the time of the longest.
LONGEST_WORD = 8 * PIECE
FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(PIECE + 1)], np.uint64)
MIXER = np.uint64(0x9E3779B97F4A7C15)


def find_words(text: str, known: Sequence[str]) -> Ints | None:
    """Each word's place among some different words, of which there is at least one. All must be printable ASCII.

    None if a word is not there, and also if one is too long or two have the same hash.

    >>> find_words("b a\\nb", ["a", "b"]).tolist(), find_words("c", ["a", "b"])
    ([1, 0, 1], None)
    """
    data = " ".join(["", *known, text, " " * LONGEST_WORD]).encode("ascii")
    in_word = np.frombuffer(data, np.uint8) > ord(" ")
    before_changes = (in_word[1:] != in_word[:-1]).nonzero()[0]
    starts, lengths = before_changes[::2] + 1, before_changes[1::2] - before_changes[::2]
    if (longest := lengths.max()) > LONGEST_WORD:
        return None
    from_each_byte = np.ndarray(len(data) - PIECE, "<u8", data, strides=1)

    def pieces() -> Iterator[Words]:
        for offset in range(0, longest, PIECE):
            yield from_each_byte[offset:][starts] & FIRST_BYTES.take(lengths - offset, mode="clip")

    hashes = reduce(lambda mixed, piece: (mixed ^ mixed >> 29) * MIXER + piece, pieces())
    order = hashes[: len(known)].argsort()
    places = order.take(hashes[order].searchsorted(hashes[len(known) :]), mode="clip")
    # A word of one piece is its own hash.
    are_equal = (np.array_equal(own[places], own[len(known) :]) for own in (pieces() if longest > PIECE else [hashes]))
    return places.astype(np.int64, copy=False) if all(are_equal) else None
