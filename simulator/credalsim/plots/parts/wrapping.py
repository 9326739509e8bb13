"""Users' text fitted to its place: wrapped, and if need be cut, but never so that two texts read the same."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from unicodedata import bidirectional

from credalsim.io.values import CONTROL
from credalsim.plots.parts.fonts import text_width

# Chinese and Japanese have no spaces, and a line may end after any of their letters.
UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
STOPS = "\u3001\u3002\uff0c\uff01\uff1f"
WORD = re.compile(f"[{UNSPACED}][{STOPS}]? ?|[^ {UNSPACED}-]*[ -] ?|[^ {UNSPACED}-]+")
LEFT_TO_RIGHT_MARK, RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"
# The share of a line that an id may take before its text, and the letters that show where two texts part.
ID_SHARE, TELLING_LETTERS = 0.5, 4


def fitted(texts: Sequence[str], room: float, size: float, weight: str = "normal", lines: int = 1) -> list[str]:
    """Each text on at most so many lines of `room` inches.

    One that is too long keeps its start, and the places where it parts from the others.

    >>> fitted(["A: The patient has measles", "B: The patient has chickenpox"], 1.2, 8)
    ['A: The pat…measles', 'B: The…chickenpox']
    """
    split = {text: _id_and_rest(_plain(text), room, size) for text in texts}
    rests = {rest for _, rest in split.values()}

    def fit(text: str, number: str = "") -> str:
        name, rest = split[text]
        return _cut_to_fit(number + name, rest, rests, room, size, weight, lines)

    labels = {text: fit(text) for text in split}
    uses = Counter(labels.values())
    labels |= {text: fit(text, f"#{place} ") for place, text in enumerate(split, 1) if uses[labels[text]] > 1}
    return [labels[text] for text in texts]


def truncate(text: str, room: float, size: float, weight: str = "normal", lines: int = 1) -> str:
    """As `fitted`, for a text that stands alone."""
    return fitted([text], room, size, weight, lines)[0]


def set_off(name: str) -> str:
    """A name in Arabic or Hebrew, marked so that it does not reverse our own words after it."""
    is_reversed = any(bidirectional(letter) in ("R", "AL") for letter in name)
    return LEFT_TO_RIGHT_MARK + name + LEFT_TO_RIGHT_MARK if is_reversed else name


def line_count(texts: Sequence[str]) -> int:
    """The lines in the tallest of some fitted texts."""
    return 1 + max((text.count("\n") for text in texts), default=0)


def _plain(text: str) -> str:
    return " ".join(CONTROL.sub(" ", text).split())


def _id_and_rest(text: str, room: float, size: float) -> tuple[str, str]:
    """In "id: text" the ids differ, but it is by the texts that a reader knows the two apart."""
    name, colon, rest = text.partition(": ")
    return (name + colon, rest) if colon and text_width(name, size) <= ID_SHARE * room else ("", text)


def _cut_to_fit(name: str, text: str, others: set[str], room: float, size: float, weight: str, lines: int) -> str:
    def wrap(shown: str) -> list[str]:
        return list(islice(_lines(name + shown, room, size, weight), lines + 1))

    def longest(forks: list[int]) -> str:
        # No letter is narrower than a fifth of its height.
        lengths = range(1, min(len(text), int(lines * room * 360 / size)) + 1)
        length = bisect_left(lengths, True, key=lambda length: len(wrap(_excerpts(text, forks, length))) > lines)
        return _excerpts(text, forks, length)

    shown = text
    if len(wrap(text)) > lines:
        forks = sorted({_fork(text, other) for other in others - {text}})
        shown = longest([])
        if forks and forks[-1] + TELLING_LETTERS >= len(shown):
            shown = longest(forks)
        elif " " not in text and text.isascii():
            shown = longest([len(text)])  # an id is often known by its end
    return "\n".join(map(_with_direction, wrap(shown)[:lines]))


def _fork(text: str, other: str) -> int:
    """The place of the first letter that differs."""
    differing = (place for place, (own, theirs) in enumerate(zip(text, other, strict=False)) if own != theirs)
    return next(differing, min(len(text), len(other)))


def _excerpts(text: str, forks: list[int], length: int) -> str:
    """So many letters from the word at each fork, and some from the start, with an ellipsis for each gap."""
    starts = []
    for fork in forks:
        word = max(text.rfind(" ", 0, fork) + 1, fork - length // 2)
        starts.append(word if " " in text[word - 1 : word] else max(0, min(word, len(text) - length)))
    end = (length + 1) // 2 if forks else length
    shown = text[:end]
    for start in sorted(starts):
        if start > end + 1:
            shown, end = _without_stub(shown, text[end]) + "…", start
        shown, end = shown + text[end : start + length], start + length
    return shown if end >= len(text) else _without_stub(shown, text[end]) + "…"


def _without_stub(shown: str, following: str) -> str:
    """Drop the first letter or two of a word that goes on."""
    return (re.sub(r"(?<=\S{2}) [^\W\d]{1,2}$", "", shown) if following.isalpha() else shown).rstrip()


def _lines(text: str, room: float, size: float, weight: str) -> Iterator[str]:
    line, taken = "", 0.0
    for found in WORD.finditer(text):
        word = found[0]
        for piece in [word] if text_width(word[:200].rstrip(), size, weight) <= room else word:
            if line and taken + text_width(piece.rstrip(), size, weight) > room:
                yield line.rstrip()
                line, taken = "", 0.0
            line, taken = line + piece, taken + text_width(piece, size, weight)
    yield line.rstrip()


def _with_direction(line: str) -> str:
    """After a Latin id, the stop or ellipsis that ends Arabic or Hebrew would be drawn at its start."""
    ways = (way for way in map(bidirectional, reversed(line)) if way in ("L", "R", "AL"))
    return line + RIGHT_TO_LEFT_MARK if line.endswith(tuple("….!?")) and next(ways, "L") != "L" else line
