"""From the cells of a table to probabilities, on whatever scale they were given."""

from collections.abc import Mapping
from contextlib import suppress
from math import nan
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import BeforeValidator

from credalsim._kernels.arrays import Flags, Floats
from credalsim.io import values as typed
from credalsim.io.blocks import Block, Number, Probability
from credalsim.io.table import tidy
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
    return tidy(cell).casefold()


class Ratings(Block):
    """The keys that say what a table's cells stand for."""

    scale: Annotated[
        tuple[float, float] | None, BeforeValidator(_read_scale, json_schema_input_type=Number | list[Number] | None)
    ] = None
    """The cells that mean 0 and 1."""
    values: dict[Any, Probability] = {}
    """In place of a scale, the probability that each answer stands for."""
    scale_cure: ClassVar[str] = "state the `scale`, such as 100 or [1, 5]"
    word_cure: ClassVar[str] = "`values` says what words stand for"

    def probabilities(self, cells: pd.DataFrame) -> tuple[Floats, Flags]:
        """The cells as probabilities, with NaN where one is blank or faulty; and which are faulty."""
        if not self.values and all(kind.kind in "fiu" for kind in set(cells.dtypes)):
            numbers = cells.to_numpy(float, na_value=nan)
            shares = self._scaled(numbers)
            return shares, np.isnan(shares) & ~np.isnan(numbers)
        flat = cells.to_numpy(object).ravel()
        if pd.api.types.infer_dtype(flat, skipna=False) != "string":
            flat = np.array(list(map(tidy, flat)), object)
        codes, texts = pd.factorize(flat)
        shares, faulty = np.full(len(texts), nan), np.zeros(len(texts), bool)
        # Plain decimals, as most are, convert many times faster in one go.
        with suppress(ValueError):
            if not self.values and "_" not in "".join(texts):
                shares = self._scaled(np.array(np.where(texts == "", "nan", texts), float))
        answers = self._answers()
        for code in np.flatnonzero(np.isnan(shares)).tolist():
            try:
                shares[code] = self._probability(texts[code], answers)
            except ValueError:
                faulty[code] = True
        return shares[codes].reshape(cells.shape), faulty[codes].reshape(cells.shape)

    def probability(self, cell: Any) -> float:
        """One cell as a probability, NaN for a blank, or ValueError with the cause and the cure."""
        return self._probability(tidy(cell), self._answers())

    def fault(self, cell: Any) -> str:
        """Why a cell gives no probability."""
        try:
            self.probability(cell)
        except ValueError as error:
            return str(error)
        return f"expected a number, but found {typed.describe(cell)}"

    def _answers(self) -> Mapping[str | float, float]:
        return {_label(answer): share for answer, share in self.values.items()}

    def _probability(self, text: str, answers: Mapping[str | float, float]) -> float:
        if answers and _label(text) in answers:
            return answers[_label(text)]
        if text.strip().casefold() in BLANKS:
            return nan
        if answers:
            raise ValueError(f"{typed.describe(text)} is not among the `values`: {listed(list(map(str, self.values)))}")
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
            raise ValueError(f"{text.strip()} is outside the scale, which runs from {low:g} to {high:g}")
        raise ValueError(f"{text.strip()} is outside [0, 1]; {self.scale_cure}")

    def _scaled(self, numbers: Floats) -> Floats:
        shares = numbers if self.scale is None else (numbers - self.scale[0]) / (self.scale[1] - self.scale[0])
        return np.where((shares >= 0) & (shares <= 1), shares + 0.0, nan)
