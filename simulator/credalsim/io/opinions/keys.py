"""The keys that say how to read a table of opinions."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import BeforeValidator

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.blocks import Name, Probability
from credalsim.io.ratings import Ratings
from credalsim.io.table import NAME_TITLES, Table, folded

ARGUMENT_TITLES = ("argument", "statement", "claim", "item", "question", "comment-id")
VALUE_TITLES = ("opinion", "probability", "belief", "value", "vote", "rating", "score", "answer", "response")
POLICIES = ("abstain", "mean", "drop")


def _read_policy(given: Any) -> str | float | None:
    if isinstance(given, str) and given.strip().isalpha():
        return values.keyword(given, "policy", POLICIES)
    return None if given is None else values.probability(given)


class OpinionsFile(Ratings):
    file: Any = None
    sheet: str | None = None
    missing: Annotated[str | float | None, BeforeValidator(_read_policy)] = None
    unrated: Probability | None = None
    """For an argument on which nobody gave an opinion."""
    ignore: Annotated[
        list[Name], BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
    ] = []
    agent: str | None = None
    groups: str | None = None
    """The column that says which group each agent is in."""
    argument: str | None = None
    value: str | None = None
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
        own = zip(table.header, table.columns_for(arguments), strict=True)
        titles = {folded(title) for title, argument in own if argument is None}
        if not (self.argument or self.value or (titles & set(ARGUMENT_TITLES) and titles & set(VALUE_TITLES))):
            return None
        argument, value = (
            table.find(ARGUMENT_TITLES, self.argument, "argument"),
            table.find(VALUE_TITLES, self.value, "value"),
        )
        if argument is None or value is None:
            raise InputError(
                Problem(table.place(), "a long table needs both an `argument` and a `value` column; name them")
            )
        return argument, value
