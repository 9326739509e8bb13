"""The keys that say how to read a table of opinions."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, ConfigDict, Field, SkipValidation

from credalsim.errors import InputError, Problem
from credalsim.io.blocks import Name, Probability, one_of
from credalsim.io.forms import ByName, Either, FilePath, IfList, IfWord, Names
from credalsim.io.ratings import Answers, Ratings
from credalsim.io.surveys.platforms import is_export
from credalsim.io.table import NAME_TITLES, Table, folded

ARGUMENT_TITLES = ("argument", "statement", "claim", "item", "question", "comment-id")
VALUE_TITLES = ("opinion", "probability", "belief", "value", "vote", "rating", "score", "answer", "response")
POLICIES = ("abstain", "mean", "drop")


# The cells are checked as a table's are.
Rows = SkipValidation[list[list[Probability | None]]]


def _as_mapping(given: Any) -> Any:
    if isinstance(given, Mapping):
        return given
    choices = given if isinstance(given, list | tuple) else [given]
    pairs = (choice.items() if isinstance(choice, Mapping) else [(str(choice), None)] for choice in choices)
    return dict(pair for own in pairs for pair in own)


NewNames = dict[str, Name | None]
Columns = Annotated[
    ByName[Name | None], BeforeValidator(_as_mapping, json_schema_input_type=Name | list[Name | NewNames] | NewNames)
]


class RatingsFile(Ratings):
    """A table whose cells stand for probabilities."""

    # An importer's options have no `file`, but a scenario must give one.
    model_config = ConfigDict(json_schema_extra={"required": ["file"]})

    sheet: str | None = None
    """The sheet of a workbook."""


class OpinionsFile(RatingsFile):
    """A table of opinions: wide, with a column for each argument, or long, with a row for each opinion."""

    file: Either[pd.DataFrame | np.ndarray | IfList[Rows] | FilePath] = Field(default_factory=str)
    """The table's path, or its rows with a column for each argument."""
    missing: Either[IfWord[Annotated[str, one_of("policy", POLICIES)]] | Probability] | None = None
    """What a blank means: no opinion, the argument's mean, dropping the agent, or this probability."""
    unrated: Probability | None = None
    """For an argument on which nobody gave an opinion."""
    columns: Columns = {}
    """The only columns to read: a list of titles, or each title with the id of its argument."""
    where: ByName[Answers] = {}
    """The only rows to read: those with one of these values in each of these columns."""
    ignore: Names = []
    """The columns that hold no opinions."""
    agent: str | None = None
    """The column of the agents' names."""
    groups: str | None = None
    """The column that says which group each agent is in."""
    argument: str | None = None
    """In a long table, the column of the arguments."""
    value: str | None = None
    """In a long table, the column of the opinions."""
    latest: str | None = None
    """In a long table, the column of numbers that says which of two repeated rows counts."""

    @property
    def titles(self) -> list[str]:
        """By which the header of a long table is known."""
        return [*filter(None, [self.agent, self.argument, self.value]), *NAME_TITLES, *ARGUMENT_TITLES, *VALUE_TITLES]

    @property
    def set_apart(self) -> list[str]:
        """The columns that are said to hold no opinions."""
        return [*self.ignore, *filter(None, [self.groups]), *self.where]

    def long_columns(self, table: Table, arguments: Collection[str] = ()) -> tuple[int, int] | None:
        """Those of the argument and of the value, if the table is long."""
        matches = zip(table.header, table.columns_for(arguments), strict=True)
        titles = {folded(title) for title, argument in matches if argument is None}
        looks_long = titles & set(ARGUMENT_TITLES) and titles & set(VALUE_TITLES) and not is_export(table.header)
        if not (self.argument or self.value or looks_long):
            return None
        if self.columns:
            if not (self.argument or self.value):
                return None
            raise InputError(
                Problem(table.source, "`columns` is for a wide table; choose a long one's rows with `where`")
            )
        argument = table.find(ARGUMENT_TITLES, self.argument, "argument")
        value = table.find(VALUE_TITLES, self.value, "value")
        if argument is None or value is None:
            cause = "a long table needs both an `argument` and a `value` column; name them"
            raise InputError(Problem(table.place(), cause))
        return argument, value
