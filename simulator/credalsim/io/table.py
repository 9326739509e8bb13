"""A table under its header, wherever it came from, and the ways to read its columns."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from credalsim.errors import InputError, Problem, unknown
from credalsim.io.addresses import without_addresses
from credalsim.io.values import CONTROL, NUMBER, describe
from credalsim.words import listed

THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
NAME_TITLES = ("agent", "name", "id", "participant", "person", "respondent", "voter-id")
# Up to this many faults of one kind each get a message, as they may be separate slips.
FEW, MOST_FAULTS_READ = 3, 10

# A line's number, and its cells.
Row = tuple[int, list[str]]


def tidy(cell: Any) -> str:
    """A cell as text. Stray spaces and control characters would make one name into two."""
    if not isinstance(cell, str):
        if pd.isna(cell) is True:
            return ""
        return str(int(cell)) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16 else str(cell)
    if cell.isascii() and cell.isalnum():  # as most names are
        return cell
    return " ".join(CONTROL.sub(" ", unicodedata.normalize("NFC", cell)).split())


def folded(title: str) -> str:
    """One spelling for titles such as `Voter ID` and `voter_id`."""
    return re.sub(r"[ _]", "-", tidy(title).casefold())


@dataclass(frozen=True)
class Table:
    """Cells under a header.

    `lines` holds the header's line and then each row's, where the table came from a file that has lines.
    `texts` holds the questions by their columns' titles, and `labels` the words for each such column's codes.
    """

    source: str
    header: list[str]
    cells: pd.DataFrame
    lines: Sequence[int] | None = None
    delimiter: str = ","
    texts: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    origins: NDArray[np.intp] | None = None
    """Without `lines`, where each row was before rows were chosen or stacked."""
    _distinct: dict[int, tuple[NDArray[np.intp], list[str]]] = field(default_factory=dict, init=False, repr=False)
    _words: dict[int, list[str]] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def has_index(self) -> bool:
        """Whether this is a frame whose index does more than count its rows."""
        return self.lines is None and not self.cells.index.equals(pd.RangeIndex(len(self)))

    def place(self, row: int | np.integer[Any] | None = None) -> str:
        """Where a row is, or the header."""
        if self.lines is not None:
            return f"{self.source}:{self.lines[0 if row is None else row + 1]}"
        if row is None:
            return self.source
        return f"{self.source}, row {(row if self.origins is None else self.origins[row]) + 1}"

    def check_separators(self, position: int) -> None:
        """Refuse 1.200 in a column of large numbers, where the file suggests that it may mean 1200."""
        cells = [str(cell).strip() for cell in self.cells.iloc[:, position].unique()] if self.lines else []
        doubtful = list(filter(THOUSANDS_OR_DECIMALS.fullmatch, cells))
        has_decimal_points = sum("." in cell for cell in cells) > len(doubtful)
        if doubtful and (any("," in cell for cell in cells) or (self.delimiter == ";" and not has_decimal_points)):
            row = self.cells.iloc[:, position].map(tidy).tolist().index(doubtful[0])
            cause = f"the point in {doubtful[0]!r} could mark thousands or decimals; drop it or use a comma"
            raise InputError(Problem(self.place(row), cause))

    def columns_for(self, names: Collection[str]) -> list[str | None]:
        """The name that each column stands for. Letter case may differ where only one name fits."""
        return matched(self.header, names)

    def find(self, titles: Collection[str], stated: str | None, key: str) -> int | None:
        """The column that the user `stated` under `key`, or else the only one with one of the usual `titles`."""
        if stated is None:
            found = [position for position, title in enumerate(self.header) if folded(title) in titles]
        else:
            found = [position for position, name in enumerate(self.columns_for([stated])) if name]
            found = [position for position in found if self.header[position] == stated] or found
            if not found:
                raise InputError(Problem(self.place(), unknown("column", stated, self.header)))
        if len(found) > 1:
            names = listed([self.header[position] for position in found])
            cause = f"the columns {names} could each be the {key}; name one as `{key}`"
            raise InputError(Problem(self.place(), cause))
        return found[0] if found else None

    def distinct(self, position: int) -> tuple[NDArray[np.intp], list[str]]:
        """A column's tidy texts, each once and in order, and which of them each row has. Neither may be changed."""
        if position not in self._distinct:
            codes, cells = pd.factorize(self.cells.iloc[:, position], use_na_sentinel=False)
            self._distinct[position] = merged(codes, [tidy(cell) for cell in cells.tolist()])
        return self._distinct[position]

    def words(self, position: int) -> list[str]:
        """A column's different texts, other than numbers and the empty one. They may not be changed."""
        if position not in self._words:
            self._words[position] = self._find_words(position)
        return self._words[position]

    def _find_words(self, position: int) -> list[str]:
        cells = self.cells.iloc[:, position]
        if cells.dtype.kind in "fiu":
            return []
        found = cells.unique()
        if self.lines is not None:  # all are text, and most are plain numbers
            found = pa.array(found, pa.string())
            found = found.filter(pc.invert(pc.match_substring_regex(found, r"^-?\d+([.,]\d+)?$")))
        return [text for text in dict.fromkeys(map(tidy, found.tolist())) if text and not NUMBER.fullmatch(text)]

    def has_numbers(self, position: int) -> bool:
        """Whether any cell of a column is a number."""
        cells = self.cells.iloc[:, position].unique()
        return any(NUMBER.fullmatch(str(cell).strip().replace("\N{MINUS SIGN}", "-")) for cell in cells)

    def labels_of(self, position: int) -> Mapping[str, str]:
        """The words for a column's codes, where the file has any."""
        return self.labels.get(self.header[position], {})

    def read[Value](self, position: int, reader: Callable[[str], Value]) -> list[Value]:
        """A column's values. The reader sees each different text once, and raises ValueError with the cause."""
        codes, texts = self.distinct(position)
        found = np.fromiter(self.read_distinct(position, codes, texts, reader), object, len(texts))
        return found[codes].tolist()  # type: ignore[no-any-return]

    def read_distinct[Value](
        self, position: int, codes: NDArray[np.intp], texts: list[str], reader: Callable[[str], Value]
    ) -> list[Value]:
        """The value of each text that `distinct` gave. A faulty text is reported once, at its first row."""
        found, causes = [], {}
        for code, text in enumerate(texts):
            try:
                found.append(reader(text))
            except ValueError as error:
                causes[code] = str(error)
                if len(causes) > MOST_FAULTS_READ:
                    break
        if not causes:
            return found
        places = (f"{self.place(np.argmax(codes == code))}, column {self.header[position]}" for code in causes)
        if len(causes) <= FEW:
            raise InputError(*map(Problem, places, causes.values(), strict=True))
        first, *others = causes
        named = ", ".join(describe(without_addresses(texts[code])) for code in others[:8])
        rest = " and more" if len(others) > 8 else ""
        raise InputError(Problem(next(places), f"{causes[first]}. Also at fault there: {named}{rest}"))

    def stacked(self, positions: Sequence[int], titles: tuple[str, str]) -> Table:
        """Long from wide: those columns become rows, with two new columns for their titles and their cells."""
        kept = [position for position in range(len(self.header)) if position not in positions]
        rows = np.arange(len(self)).repeat(len(positions))
        cells = self.cells.iloc[rows, kept].set_axis(range(len(kept)), axis=1).reset_index(drop=True)
        cells[len(kept)] = np.tile(np.array(self.header, object)[list(positions)], len(self))
        cells[len(kept) + 1] = self.cells.iloc[:, list(positions)].to_numpy(object).ravel()
        header = [*(self.header[position] for position in kept), *titles]
        return replace(self._placed_as(rows), header=header, cells=cells)

    def rows(self, kept: NDArray[np.bool_]) -> Table:
        """Only the rows that are marked. A frame's own index stays, since it names them."""
        cells = self.cells[kept]
        return replace(self._placed_as(kept), cells=cells if self.has_index else cells.reset_index(drop=True))

    def head(self, count: int) -> Table:
        """Only the first rows."""
        if count >= len(self):
            return self
        lines = None if self.lines is None else self.lines[: count + 1]
        return replace(self, cells=self.cells.iloc[:count], lines=lines)

    def _placed_as(self, rows: NDArray[Any]) -> Table:
        if self.lines is None:
            return replace(self, origins=(np.arange(len(self)) if self.origins is None else self.origins)[rows])
        return replace(self, lines=[self.lines[0], *np.array(self.lines[1:], int)[rows].tolist()])

    def as_pairs(self, title: str) -> Table | None:
        """A square matrix as rows of `source`, `target` and `title`, without its blanks and zeros."""
        if len(self.header) != len(self) + 1 or sorted(self.distinct(0)[1]) != sorted(self.header[1:]):
            return None
        matrix = replace(self, header=["source", *self.header[1:]])
        pairs = matrix.stacked(range(1, len(self.header)), ("target", title))
        codes, texts = pairs.distinct(2)
        return pairs.rows(np.array([not re.fullmatch(r"0?([.,]0+)?", text) for text in texts], bool)[codes])


def merged(codes: NDArray[np.intp], texts: list[str]) -> tuple[NDArray[np.intp], list[str]]:
    """Codes and their texts, with one code for texts that are equal."""
    if len(set(texts)) == len(texts):
        return codes, texts
    new_codes, kept = pd.factorize(np.array(texts, object))
    return new_codes[codes], kept.tolist()


def matched(titles: Sequence[str], names: Collection[str]) -> list[str | None]:
    """The name that each title stands for, if just one does but for letter case and spacing."""
    if all(title in names for title in titles):
        return list(titles)
    by_case: dict[str, list[str]] = {}
    for name in names:
        by_case.setdefault(tidy(name).casefold(), []).append(name)
    fitting = ([title] if title in names else by_case.get(title.casefold(), []) for title in titles)
    return [fits[0] if len(fits) == 1 else None for fits in fitting]


def frame_table(frame: pd.DataFrame, source: str) -> Table:
    """A DataFrame as a table, which messages call `source`."""
    return Table(source, [tidy(str(column)) for column in frame.columns], frame)
