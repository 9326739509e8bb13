"""Working out what a survey's answers stand for, where the user has not said it all."""

from collections.abc import Sequence

from credalsim.errors import InputError, Problem
from credalsim.io.import_report import ImportReport
from credalsim.io.ratings import Ratings
from credalsim.io.surveys.answers import (
    STRONG,
    agreement,
    agreement_values,
    are_a_scale,
    is_no_opinion,
    number_and_words,
)
from credalsim.io.table import Table
from credalsim.words import listed


def choose_ratings[AnyRatings: Ratings](
    table: Table, columns: Sequence[int], given: AnyRatings, report: ImportReport
) -> AnyRatings:
    """Add an agreement scale, and words such as `Don't know`, to the user's own keys.

    Parameters
    ----------
    table, columns
        The columns that hold ratings, by position.
    given
        The user's `scale`, `values` and `blank`, which outrank what is recognised.
    report
        Takes what is assumed, as `chosen`.

    Returns
    -------
    Ratings
        A copy of `given`.

    Raises
    ------
    InputError
        If the answers' own words show that the `scale` is not theirs.
    """
    written = {at: [word for word in table.words(at) if not given.names(word)] for at in columns}
    words = {
        at: [*own, *(label for code, label in table.labels_of(at).items() if not given.names(code, label))]
        for at, own in written.items()
    }
    unnamed = list(dict.fromkeys(word for own in words.values() for word in own))
    blank = list(filter(is_no_opinion, unnamed))
    if blank:
        report.chosen.append(f"these answers are blanks: {listed(blank)}; `values` can give them a probability")
    values: dict[str, float] = {}
    has_values = are_a_scale(given.values)
    if given.scale and not has_values:
        for at in columns:
            _check_ends(table, at, given)
        values = _on_scale([word for at in columns for word in written[at]], given)
    elif not has_values:
        values = agreement_values(
            word for at in columns if not _has_bare_numbers(table, at, given) for word in words[at]
        )
    if values:
        meanings = listed([f"{answer} is {share:.3g}" for answer, share in values.items()], 20)
        report.chosen.append(f"on an agreement scale in even steps, {meanings}; `values` changes that")
    # Beside `values`, numbers are read only on a stated scale.
    has_numbers = (
        bool(values)
        and not given.scale
        and any(table.has_numbers(at) for at in columns if not agreement_values(words[at]))
    )
    scale = (0.0, 1.0) if has_numbers else given.scale
    return given.model_copy(update={"scale": scale, "values": values | given.values, "blank": [*given.blank, *blank]})


def _has_bare_numbers(table: Table, position: int, given: Ratings) -> bool:
    """If only a scale's ends have labels, the words do not say how long it is."""
    labels = table.labels_of(position)
    return bool(labels) and any(code not in labels and not given.is_blank(code) for code in table.distinct(position)[1])


def _on_scale(words: list[str], given: Ratings) -> dict[str, float]:
    """Words among numbers. One that has a number of its own, as `5 - Strongly agree` has, stands for that."""
    values = agreement_values(words)
    for word in list(values):
        if (number := number_and_words(word)[0]) is not None:
            try:
                values[word] = given.probability(number)
            except ValueError:
                del values[word]
    return values


def _check_ends(table: Table, position: int, given: Ratings) -> None:
    """Where the answers have both numbers and words, the strongest words must be at the scale's ends."""
    assert given.scale is not None
    labelled = [f"{code} {label}" for code, label in table.labels_of(position).items() if not given.names(code, label)]
    answers = [number_and_words(answer) for answer in labelled or table.words(position)]
    ranked = sorted((level, at, words) for at, words in answers if at is not None and (level := agreement(words)))
    for (level, number, words), end, sign in zip([*ranked[:1], *ranked[-1:]], given.scale, (-1, 1), strict=False):
        if sign * level >= (1 if labelled else STRONG) and number != end:
            cause = f"{number} means {words.strip()!r} here, but the `scale` has {end:g} at that end"
            ends = f"from {ranked[0][1]} to {ranked[-1][1]}" if ranked[0][0] < 0 < ranked[-1][0] else "to match"
            cure = f"give the scale {ends}, or leave it out if every answer has words"
            raise InputError(Problem(f"{table.place()}, column {table.header[position]}", f"{cause}; {cure}"))
