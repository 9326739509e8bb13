"""Telling from the start of a text whether it is an edge list, and how it is laid out."""

import csv
import re
from itertools import islice, takewhile
from typing import NamedTuple

from credalsim.io import values
from credalsim.io.frameworks.contents import RELATIONS
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.labels import label
from credalsim.io.frameworks.pairs import names_both_ends
from credalsim.io.table import tidy

COMMENT_MARKS, DELIMITERS = ("#", "%"), "\t;,|"
KONECT = re.compile(r"%\s*(sym|asym|bip)\b[\s,;]*([a-z]*)", re.IGNORECASE)
SNAP = re.compile(r"^#\s*(?:(?:un)?directed graph|nodes:\s*\d+\s+edges:)", re.IGNORECASE | re.MULTILINE)
# Excel's first line, which names a delimiter.
SEPARATOR_HINT = re.compile(r'"?sep=[\W_]*$', re.IGNORECASE)
ROWS_SEARCHED, HEADING_LINES, MOST_COLUMNS = 1000, 4, 4
# Perhaps as NumPy writes it.
WHOLE = re.compile(r"\d+(\.0*)?|\d(\.\d+)?[eE]\+\d+")


class Layout(NamedTuple):
    """How an edge list is written."""

    comments: str
    """Those above the header or the first link."""
    delimiter: str | None
    """None for any spaces."""
    titles: list[str]
    """From the header or the last comment, if either names the columns."""
    above: int
    """How many lines, other than comments and blanks, come before the first link."""
    is_declared: bool
    """Whether its name, its comments or the user say that it is an edge list."""
    is_doubtful: bool
    """Whether the file could hold opinions just as well."""


def find_layout(start: str, keys: FrameworkFile, is_known: bool = False) -> Layout | None:
    """The layout of a text that starts so, or None if it is no edge list, or one that the reader of tables takes.

    `is_known` says that it is an edge list, as the name of its file may.
    """
    lines = [line.strip() for line in start.splitlines() if line.strip(f"{DELIMITERS} ")]
    data = list(islice((line for line in start.splitlines() if is_row(line)), ROWS_SEARCHED))
    sample = _first_rows(start) or data[:HEADING_LINES]
    delimiter = next(filter(None, map(_delimiter, sample)), None)
    is_spaced = not any(mark in line for line in sample for mark in DELIMITERS)
    rows = [list(map(tidy, row)) for row in split_cells(data, delimiter)]
    above = _count_headings(lines, rows, keys)
    comments, rows = _comments_above(lines, above), rows[above:]
    if not rows or len(rows[0]) < 2 or not all(rows[0][:2]):
        return None
    if _is_header(rows[0], keys):
        return Layout(comments, None, rows[0], above + 1, is_declared=True, is_doubtful=False) if is_spaced else None

    named = re.split(r"[\s,;|]+", comments.rpartition("\n")[2].lstrip("#% \t").rstrip(DELIMITERS))
    titles = named if names_both_ends(named[:2]) else []
    if is_known or titles or KONECT.match(comments) or SNAP.search(comments) or keys.numbers_the_ends:
        if _has_unknown_header(rows) and not keys.numbers_the_ends:
            above += 1
            if not (titles or KONECT.match(comments)) and len(rows[0]) == len(rows[1]):
                titles = rows[0]
        return Layout(comments, delimiter, titles, above, is_declared=True, is_doubtful=False)
    if not _starts_with_a_link(rows, is_spaced):
        return None
    return Layout(comments, delimiter, [], above, is_declared=False, is_doubtful=_could_be_opinions(rows))


def _first_rows(start: str) -> list[str]:
    """Those that show the delimiter. A `sep=` line may not, nor may a title above SNAP's or KONECT's header."""
    lines = start.splitlines()
    rows = (line for line in lines[_header_line(lines) :] if is_row(line) and not SEPARATOR_HINT.match(line))
    return list(islice(rows, HEADING_LINES))


def _header_line(lines: list[str]) -> int:
    """Where SNAP's or KONECT's header is, or else 0."""
    return next((at for at, line in enumerate(lines) if KONECT.match(line) or SNAP.match(line)), 0)


def _is_comment(line: str) -> bool:
    return line.lstrip(' \t"').startswith(COMMENT_MARKS)


def is_row(line: str) -> bool:
    """Whether a line is neither blank nor a comment."""
    return line[:1].isalnum() or (bool(line.strip(f"{DELIMITERS} ")) and not _is_comment(line))


def _count_headings(lines: list[str], rows: list[list[str]], keys: FrameworkFile) -> int:
    """How many of the first rows are neither links nor the titles of the columns."""
    if lines and lines[0].startswith("%%MatrixMarket"):
        return 1  # its first row gives the sizes
    # Among spaces, a title of several words looks like a row. But no link comes before SNAP's or KONECT's header.
    above = sum(not _is_comment(line) for line in lines[: _header_line(lines)])
    if above > HEADING_LINES or not all(_starts_with_words(row) and not _is_header(row, keys) for row in rows[:above]):
        above = 0
    return above + len(list(takewhile(_is_heading, rows[above:])))


def _comments_above(lines: list[str], headings: int) -> str:
    """The comments before the first row that is no heading."""
    rows_at = (at for at, line in enumerate(lines) if not _is_comment(line))
    end = next(islice(rows_at, headings, None), len(lines))
    return "\n".join(line.strip('"') for line in lines[:end] if _is_comment(line))


def _is_header(row: list[str], keys: FrameworkFile) -> bool:
    return names_both_ends(row) or (keys.source in row and not keys.numbers_the_ends)


def _starts_with_words(row: list[str]) -> bool:
    return not any(map(values.NUMBER.fullmatch, row[:2]))


def _has_unknown_header(rows: list[list[str]]) -> bool:
    """Whether the first row has words, such as `u v`, where all the others have numbers."""
    ends = [end for row in rows[1:] for end in row[:2]]
    return bool(ends) and all(map(WHOLE.fullmatch, ends)) and _starts_with_words(rows[0])


def _is_heading(row: list[str]) -> bool:
    """A title above the links, or a spreadsheet's `sep=,`."""
    return not any(row[1:]) and not values.NUMBER.fullmatch(row[0] if row else "")


def _delimiter(line: str) -> str | None:
    """Between numbers, tabs and spaces are often mixed."""
    found = next((mark for mark in DELIMITERS if mark in line.strip()), None)
    return None if found == "\t" and re.match(r"\s*\d+\s+\d+(\s|$)", line) else found


def split_cells(lines: list[str], delimiter: str | None) -> list[list[str]]:
    """Each line's cells. With no delimiter, any spaces part them."""
    if delimiter is not None:
        return [
            next(csv.reader([line], delimiter=delimiter)) if '"' in line else line.split(delimiter) for line in lines
        ]
    # networkx ends a row with {} if the edge has no attributes.
    return [line.partition(" #")[0].removesuffix(" {}").split() for line in lines]


def _starts_with_a_link(rows: list[list[str]], is_spaced: bool) -> bool:
    """Whether the first row is one like the others, and no header."""
    first = rows[0]
    is_matrix = len(first) > 2 and sorted(first[1:]) == sorted(row[0] for row in rows[1:] if row)
    if is_matrix or len(list(filter(None, first))) > MOST_COLUMNS:
        return False
    ends = [end for row in rows[1:] for end in row[:2]]
    if all(map(WHOLE.fullmatch, first[:2])):
        is_id = str.isdecimal if first[0].isdecimal() else WHOLE.fullmatch
        # Under the header 1,2,3 these are opinions.
        are_probabilities = any(values.NUMBER.fullmatch(end) and not is_id(end) for end in ends)
        return is_spaced or not (are_probabilities or (len(first) > 2 and set(ends) <= {"0", "1", ""}))
    if any(map(values.NUMBER.fullmatch, first[:2])) or (is_spaced and len(set(map(len, rows))) > 1):
        return False
    return bool(set(first[:2]).intersection(ends)) or _is_labelled(rows)


def _is_labelled(rows: list[list[str]]) -> bool:
    return all(len(row) > 2 and label(row[2]) in RELATIONS for row in rows[:2]) and len(rows[0]) == len(rows[-1])


def _could_be_opinions(rows: list[list[str]]) -> bool:
    """Links seldom repeat, and they chain: some argument is both a source and a target."""
    if _is_labelled(rows):
        return False
    pairs = [tuple(row[:2]) for row in rows if len(row) > 1]
    later = {end for pair in pairs[1:] for end in pair}
    if any(row[2:] and any(row[2:]) for row in rows) or len(set(pairs)) < 0.8 * len(pairs):
        return True
    if not all(map(WHOLE.fullmatch, pairs[0])):
        return False
    is_header = pairs[0] in (("0", "1"), ("1", "2")) and (later <= {"0", "1"} or later.isdisjoint(pairs[0]))
    return is_header or {source for source, _ in pairs}.isdisjoint(target for _, target in pairs)
