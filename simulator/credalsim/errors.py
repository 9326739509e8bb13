"""Everything that credalsim raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

# A table on the wrong scale has a mistake in every cell, and the first few say it all.
MOST_OF_A_KIND = 50


class CredalsimError(Exception):
    """Base class. The message is written for the user and needs no traceback."""


class Problem(NamedTuple):
    """One mistake in the input: where it is, and what is wrong."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class InputError(CredalsimError):
    """Every mistake found in a scenario, a framework or a table."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        if len(self.problems) == 1:
            return str(self.problems[0])
        return "\n  ".join([f"{len(self.problems)} problems", *map(str, self.problems)])


class TooManyExtensionsError(CredalsimError):
    """A semantics has more extensions than the limit allows."""


class TimeLimitError(CredalsimError):
    """A search was still going when its time limit came."""


class IrrationalOpinionError(CredalsimError):
    """An agent broke the rationality constraint under the `strict` policy."""


class RuleError(CredalsimError):
    """A user's own rule or semantics failed, or returned something that is not a probability."""


class QuestionError(CredalsimError):
    """A run was asked about a step, an argument or a position that it does not have."""


class StoreError(CredalsimError):
    """A run folder cannot be written or read."""


class SweepError(CredalsimError):
    """A sweep's workers cannot be reached, or cannot do its runs."""


class CredalsimWarning(UserWarning):
    """The results are usable, but not what they might be taken for."""


def first_few(problems: Iterable[Problem]) -> list[Problem]:
    found = list(islice(problems, MOST_OF_A_KIND + 1))
    if len(found) > MOST_OF_A_KIND:
        found[-1] = Problem(found[-1].place, "more problems follow from here")
    return found


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is not among `known`, and suggest what may have been meant.

    >>> unknown("key", "epsilom", ["epsilon", "rate"])
    "unknown key 'epsilom'; did you mean 'epsilon'?"
    """
    most_listed, most_searched = 12, 2000
    by_folded = {option.casefold(): option for option in islice(known, most_searched)}
    message = f"unknown {kind} {name!r}"
    if isinstance(name, str) and ":" in name and name.partition(":")[0].casefold() in by_folded:
        return f"{message}; put a space after the colon"
    if close := get_close_matches(str(name).casefold(), by_folded, n=1):
        return f"{message}; did you mean {by_folded[close[0]]!r}?"
    if 0 < len(by_folded) <= most_listed:
        return f"{message}; choose from {', '.join(by_folded.values())}"
    return message
