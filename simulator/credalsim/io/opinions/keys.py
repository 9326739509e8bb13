"""The keys that say how to read a table of opinions."""

from collections.abc import Collection
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import ConfigDict, Field, SkipValidation

from credalsim.errors import InputError, Problem
from credalsim.io.blocks import Probability, one_of
from credalsim.io.forms import Either, FilePath, IfList, IfWord, Names
from credalsim.io.ratings import Ratings
from credalsim.io.table import NAME_TITLES, Table, folded

ARGUMENT_TITLES = ("argument", "statement", "claim", "item", "question", "comment-id")
VALUE_TITLES = ("opinion", "probability", "belief", "value", "vote", "rating", "score", "answer", "response")
POLICIES = ("abstain", "mean", "drop")


# The cells are checked as a table's are.
Rows = SkipValidation[list[list[Probability | None]]]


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
        return [*self.ignore, *filter(None, [self.groups])]

    def long_columns(self, table: Table, arguments: Collection[str] = ()) -> tuple[int, int] | None:
        """Those of the argument and of the value, if the table is long."""
        matches = zip(table.header, table.columns_for(arguments), strict=True)
        titles = {folded(title) for title, argument in matches if argument is None}
        if not (self.argument or self.value or (titles & set(ARGUMENT_TITLES) and titles & set(VALUE_TITLES))):
            return None
        argument = table.find(ARGUMENT_TITLES, self.argument, "argument")
        value = table.find(VALUE_TITLES, self.value, "value")
        if argument is None or value is None:
            cause = "a long table needs both an `argument` and a `value` column; name them"
            raise InputError(Problem(table.place(), cause))
        return argument, value
