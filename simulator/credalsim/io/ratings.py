"""From the cells of a table to probabilities, on whatever scale they were given."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from math import isnan, nan
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import BeforeValidator

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim.io import values as typed
from credalsim.io.blocks import Block, Number, Probability
from credalsim.io.table import Table, tidy
from credalsim.words import listed

BLANKS = ("", "na", "n/a", "#n/a", "nan", "null")


def _read_scale(given: Any) -> tuple[float, float] | None:
    if given is None:
        return None
    ends = given if isinstance(given, list | tuple) else [0, given]
    if len(ends) != 2:
        raise ValueError("expected the number that means certainty, or [lowest, highest]")
    low, high = (typed.number(end, -1e15, 1e15) for end in ends)
    if low == high:
        raise ValueError("the two ends of the scale must differ")
    return low, high


def _label(cell: Any) -> str | float:
    with suppress(ValueError):
        return typed.number(cell)
    return tidy(cell).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


@lru_cache(maxsize=16)
def _meanings(values: tuple[tuple[Any, float], ...], blank: tuple[str, ...]) -> Mapping[str | float, float]:
    return {_label(answer): share for answer, share in values} | dict.fromkeys(map(_label, blank), nan)


def _distinct(cells: pd.DataFrame) -> tuple[Ints, NDArray[np.object_]]:
    """Which text each cell has, column after column; and the texts."""
    if set(cells.dtypes) == {pd.ArrowDtype(pa.string())}:
        flat = pd.concat([column for _, column in cells.items()], ignore_index=True)
        if not flat.hasnans:
            codes, texts = pd.factorize(flat)
            return codes, texts.to_numpy(object)
    objects = cells.to_numpy(object).ravel("F")
    if pd.api.types.infer_dtype(objects, skipna=False) != "string":
        objects = np.array(list(map(tidy, objects)), object)
    return pd.factorize(objects)


def _read_answers(given: Any) -> list[str]:
    answers = given if isinstance(given, list | tuple) else [given]
    if any(answer is None or isinstance(answer, Mapping | list) for answer in answers):
        raise ValueError("expected a code or a word, or a list of them")
    return list(map(tidy, answers))


Answers = Annotated[list[str], BeforeValidator(_read_answers, json_schema_input_type=str | float | list[str | float])]
"""One cell's contents, or a list of them."""


class Ratings(Block):
    """The keys that say what a table's cells stand for."""

    scale: Annotated[
        tuple[float, float] | None, BeforeValidator(_read_scale, json_schema_input_type=Number | list[Number] | None)
    ] = None
    """The cells that mean 0 and 1."""
    values: dict[Any, Probability] = {}
    """The probability that each answer stands for. With a scale too, that reads the other numbers."""
    blank: Answers = []
    """The codes and words that count as a blank, such as 99 and "Don't know"."""
    scale_cure: ClassVar[str] = "state the `scale`, such as 100 or [1, 5]"
    word_cure: ClassVar[str] = "`values` says what words stand for, and `blank` lists those that mean no opinion"
    column_cure: ClassVar[str] = "If the column holds no opinions, `ignore` it, or choose the others as `columns`"

    def read(self, table: Table, columns: Sequence[int]) -> tuple[Floats, Flags]:
        """As `probabilities`, for some of a table's columns. A code whose label is named stands for that label."""
        cells = table.cells.iloc[:, list(columns)]
        for place, position in enumerate(columns):
            labels = table.labels_of(position).items()
            if named := {code: label for code, label in labels if self.names(label) and not self.names(code)}:
                cells.isetitem(place, cells.iloc[:, place].replace(named).to_numpy(object))
        return self.probabilities(cells)

    def names(self, *answers: str) -> bool:
        """Whether `values` or `blank` has any of the answers."""
        return any(_label(answer) in self._answers for answer in answers) if self._answers else False

    def has_value(self, answer: str) -> bool:
        """Whether `values` gives an answer a probability."""
        return not isnan(self._answers.get(_label(answer), nan))

    def is_blank(self, answer: str) -> bool:
        """Whether an answer is empty, is a usual mark such as NA, or is listed in `blank`."""
        return not self.has_value(answer) and (self.names(answer) or answer.casefold() in BLANKS)

    def probabilities(self, cells: pd.DataFrame) -> tuple[Floats, Flags]:
        """The cells as probabilities, with NaN where one is blank or faulty; and which are faulty."""
        if not self.values and all(kind.kind in "fiu" for kind in set(cells.dtypes)):
            numbers = cells.to_numpy(float, na_value=nan)
            numbers = np.where(np.isin(numbers, self._blank_codes), nan, numbers) if self.blank else numbers
            shares = self._scaled(numbers)
            return shares, np.isnan(shares) & ~np.isnan(numbers)
        codes, texts = _distinct(cells)
        shares, faulty = np.full(len(texts), nan), np.zeros(len(texts), bool)
        # Plain decimals, as most are, convert many times faster in one go.
        with suppress(ValueError):
            if not self.values and "_" not in "".join(texts):
                numbers = np.array(np.where(np.isin(texts, ["", "NA", *self.blank]), "nan", texts), float)
                shares = self._scaled(np.where(np.isin(numbers, self._blank_codes), nan, numbers))
        for code in np.flatnonzero(np.isnan(shares)).tolist():
            try:
                shares[code] = self._probability(texts[code])
            except ValueError:
                faulty[code] = True
        grid = codes.reshape(cells.shape, order="F")
        return shares[grid], faulty[grid]

    def probability(self, cell: Any) -> float:
        """One cell as a probability, NaN for a blank, or ValueError with the cause and the cure."""
        return self._probability(tidy(cell))

    def fault(self, cell: Any) -> str:
        """Why a cell gives no probability."""
        try:
            self.probability(cell)
        except ValueError as error:
            return str(error)
        return f"expected a number, but found {typed.describe(cell)}"

    @property
    def _answers(self) -> Mapping[str | float, float]:
        return _meanings(tuple(self.values.items()), tuple(self.blank))

    @property
    def _blank_codes(self) -> list[float]:
        return [code for code in map(_label, self.blank) if isinstance(code, float)]

    def _probability(self, text: str) -> float:
        if self.names(text):
            return self._answers[_label(text)]
        if text.strip().casefold() in BLANKS:
            return nan
        if self.values and not self.scale:
            cause = f"{typed.describe(text)} is not among the `values`: {listed(list(map(str, self.values)))}"
            cure = "give `values` for every answer" + (
                ", or state a `scale`" if isinstance(_label(text), float) else ""
            )
            raise ValueError(f"{cause}; {cure}, or list it as `blank` if it means no opinion")
        if text.rstrip().endswith("%"):
            return typed.probability(text)
        low, high = self.scale or (0, 1)
        if not typed.NUMBER.match(text.strip().replace("\N{MINUS SIGN}", "-")):
            raise ValueError(f"expected a number, but found {typed.describe(text)}; {self.word_cure}")
        if max(abs(low), abs(high)) >= 1000:
            typed.number(text, high=1e100)  # refuses 1,500
        number = typed.number(text.replace(",", "."))
        if 0 <= (share := (number - low) / (high - low)) <= 1:
            return share + 0.0
        if self.scale:
            cause = f"{text.strip()} is outside the scale, which runs from {low:g} to {high:g}"
            raise ValueError(f"{cause}; list it as `blank` if it means no opinion, or correct the cell or the `scale`")
        raise ValueError(f"{text.strip()} is outside [0, 1]; {self.scale_cure}")

    def _scaled(self, numbers: Floats) -> Floats:
        shares = numbers if self.scale is None else (numbers - self.scale[0]) / (self.scale[1] - self.scale[0])
        return np.where((shares >= 0) & (shares <= 1), shares + 0.0, nan)
