"""Everything that credalsim raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

# A table on the wrong scale has a mistake in every cell, and the first few say it all.
MOST_OF_A_KIND = 50


class CredalsimError(Exception):
    """The base class of credalsim's errors. The message is written for the user, and needs no traceback.

    Examples
    --------
    >>> import credalsim
    >>> try:
    ...     credalsim.evaluate("pagerank").opinions(step=5)
    ... except credalsim.CredalsimError as error:
    ...     print(error)
    there is no step 5: the run has steps 0 to 0
    """


class Problem(NamedTuple):
    """One mistake in the input: where it is, and what is wrong."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class InputError(CredalsimError):
    """Every mistake found in a scenario, a framework or a table.

    Parameters
    ----------
    *problems
        Each has a `place`, such as a file and a line, and a `cause`. They are kept as the attribute `problems`.

    Examples
    --------
    >>> import credalsim
    >>> try:
    ...     credalsim.load_scenario("pagerank", {"steps": -1, "trim": 2})
    ... except credalsim.InputError as error:
    ...     print(len(error.problems))
    2
    """

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        if len(self.problems) == 1:
            return str(self.problems[0])
        return "\n  ".join([f"{len(self.problems)} problems", *map(str, self.problems)])


class TooManyExtensionsError(CredalsimError):
    """A semantics has more extensions than the limit allows.

    Examples
    --------
    Two arguments that attack each other have two preferred extensions.

    >>> import credalsim
    >>> credalsim.Framework(["a", "b"], [("a", "b"), ("b", "a")]).extensions("preferred", limit=1)
    Traceback (most recent call last):
    credalsim.errors.TooManyExtensionsError: the framework has more than 1 preferred extensions
    """


class TimeLimitError(CredalsimError):
    """A search was still going when its time limit came.

    Examples
    --------
    A limit below zero has passed before the search starts.

    >>> import credalsim
    >>> framework = credalsim.Framework(["a", "b"], [("a", "b"), ("b", "a")])
    >>> framework.extensions("preferred", time_limit=-1).count  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    credalsim.errors.TimeLimitError: ... took longer than the time limit of -1 s
    """


class IrrationalOpinionError(CredalsimError):
    """An agent believes both ends of an attack, under `rationality: strict`.

    Examples
    --------
    >>> import credalsim
    >>> scenario = {"arguments": ["a", "b"], "attacks": [["a", "b"]], "rationality": "strict"}
    >>> scenario["agents"] = {"panel": {"opinions": {"ann": {"a": 0.9, "b": 0.8}}}}
    >>> credalsim.run(scenario)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    credalsim.errors.IrrationalOpinionError: ...ann...
    """


class RuleError(CredalsimError):
    """A user's own rule or semantics failed, or returned something that is not a probability.

    Examples
    --------
    >>> import credalsim
    >>> agents = {"panel": {"opinions": {"ann": {"a": 0.5}}}}
    >>> credalsim.run({"arguments": ["a"], "agents": agents, "rule": lambda view: [[1.5]]})  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    credalsim.errors.RuleError: ...1.5...
    """


class QuestionError(CredalsimError):
    """A run or a sweep was asked about something that it does not have, such as a step or an argument.

    Examples
    --------
    >>> import credalsim
    >>> credalsim.evaluate("pagerank").table("sumary")
    Traceback (most recent call last):
    credalsim.errors.QuestionError: unknown table 'sumary'; did you mean 'summary'?
    """


class StoreError(CredalsimError):
    """A file or a folder of results cannot be written or read.

    Examples
    --------
    >>> import credalsim
    >>> credalsim.open_run("nowhere")
    Traceback (most recent call last):
    credalsim.errors.StoreError: there is no folder nowhere
    """


class SweepError(CredalsimError):
    """A sweep's workers cannot be started or reached, or cannot do its runs.

    Examples
    --------
    >>> import tempfile
    >>> import credalsim
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     credalsim.sweep({"scenario": "pagerank"}, folder, workers=0)
    Traceback (most recent call last):
    credalsim.errors.SweepError: a sweep needs at least one worker, not 0
    """


class CredalsimWarning(UserWarning):
    """The results are usable, but not what they might be taken for.

    Examples
    --------
    To stop at anything that was assumed or left out, make these warnings errors.

    >>> import warnings
    >>> import credalsim
    >>> with warnings.catch_warnings(action="error", category=credalsim.CredalsimWarning):
    ...     credalsim.load_scenario("pagerank").name
    'pagerank'
    """


def first_few(problems: Iterable[Problem]) -> list[Problem]:
    """The first `MOST_OF_A_KIND` problems, and a last one to say if there are more."""
    found = list(islice(problems, MOST_OF_A_KIND + 1))
    if len(found) > MOST_OF_A_KIND:
        found[-1] = Problem(found[-1].place, "more problems follow from here")
    return found


def raise_if_any(problems: Iterable[Problem]) -> None:
    """Raise InputError with the first few problems, if there are any."""
    if found := first_few(problems):
        raise InputError(*found)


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
