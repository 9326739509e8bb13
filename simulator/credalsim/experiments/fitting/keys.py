"""The options that say how to read a table of answers over rounds."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import field_validator

from credalsim.errors import InputError, Problem
from credalsim.experiments.fitting.rounds import UNMARKED
from credalsim.io import values
from credalsim.io.forms import ByName, Names
from credalsim.io.opinions.keys import Columns
from credalsim.io.ratings import Answers, Ratings
from credalsim.io.sheets import read_table
from credalsim.io.table import tidy

Scales = Mapping[Any, Any] | str | PathLike[str]


class AnswerKeys(Ratings):
    """`fit` describes each of these."""

    scale_cure = "state the scale, as in --scale 100 or --scale 1..7"
    word_cure = "say what words stand for with --values, list them with --blank, or keep other rows with --where"
    column_cure = "If the column holds no opinions, --ignore it, or choose the others with --columns"

    person: str | None = None
    panel: str | None = None
    survey: str | None = None
    item: str | None = None
    round: str | None = None
    value: str | None = None
    truth: str | None = None
    rounds: Answers | None = None
    columns: Columns = {}
    ignore: Names = []
    where: ByName[Answers] = {}
    sheet: str | None = None

    @field_validator("rounds")
    @classmethod
    def _two_or_more(cls, rounds: list[str] | None) -> list[str] | None:
        if rounds is not None and len({name.casefold() for name in rounds}) < max(len(rounds), 2):
            raise ValueError(f"expected two or more different rounds, in their order, but found {','.join(rounds)}")
        return rounds and [name or UNMARKED for name in rounds]


def read_scales(given: Scales) -> tuple[str | None, dict[str, Any]]:
    """Each survey's scale; and, from a table, the title of the column that names the surveys."""
    if isinstance(given, Mapping):
        return None, {tidy(survey): scale for survey, scale in given.items()}
    table = read_table(Path(given).expanduser(), ["low", "high"])
    ends = [table.find((), title, title) for title in ("low", "high")]
    others = [position for position in range(len(table.header)) if position not in ends]
    if len(others) != 1:
        raise InputError(Problem(table.place(), "expected three columns: the survey's, `low` and `high`"))
    surveys = table.read(others[0], str)
    for row, survey in enumerate(surveys):
        if survey in surveys[:row]:
            raise InputError(Problem(table.place(row), f"{survey} already has a scale; remove one of the two rows"))
    lows, highs = (table.read(position, values.number) for position in ends if position is not None)
    return table.header[others[0]], dict(zip(surveys, zip(lows, highs, strict=True), strict=True))
