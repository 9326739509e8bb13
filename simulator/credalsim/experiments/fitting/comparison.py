"""Fitting each rule, and comparing it with two baselines and a placebo on panels that it was not fitted to."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Floats
from credalsim.deadline import Deadline
from credalsim.errors import InputError, Problem
from credalsim.experiments.fitting import scores
from credalsim.experiments.fitting.answers import Answers, read_answers
from credalsim.experiments.fitting.bounds import bounds_table, extremes
from credalsim.experiments.fitting.keys import AnswerKeys, Scales
from credalsim.experiments.fitting.placebo import run_placebo
from credalsim.experiments.fitting.result import BASELINES, Fit, gain_column
from credalsim.experiments.fitting.sittings import Sittings, arrange
from credalsim.experiments.fitting.validation import CrossValidation, mean_with_error, split
from credalsim.io import values as typed
from credalsim.io.blocks import checked
from credalsim.io.importers.draft import COALITION, SMALLEST_CROWD
from credalsim.rules import RULES
from credalsim.words import counted, listed

NOT_FITTABLE = {
    "fixed": "it is the baseline `no change`",
    "argument-exchange": "it needs a graph of arguments",
    "reflection": "it needs a graph of arguments",
}
# `like-minded` compares every two people in a panel, so past this size it is fitted only on request.
LARGEST_PANEL_COMPARED = 500


def fit(
    data: pd.DataFrame | str | PathLike[str],
    *,
    person: str | None = None,
    panel: str | None = None,
    item: str | None = None,
    round: str | None = None,
    value: str | None = None,
    truth: str | None = None,
    survey: str | None = None,
    columns: Sequence[str] | Mapping[str, str | None] | str | None = None,
    ignore: Sequence[str] | None = None,
    where: Mapping[str, Any] | None = None,
    scale: float | str | Sequence[float | str] | None = None,
    scales: Scales | None = None,
    values: Mapping[Any, Any] | None = None,
    blank: Sequence[Any] | None = None,
    rounds: Sequence[Any] | None = None,
    sheet: str | None = None,
    rules: Sequence[str] | None = None,
    folds: int = 10,
    seed: int = 1,
) -> Fit:
    """Find which rule best predicts how people revised their opinions from one round to the next, and test influence.

    A round is one step of the rule, with everyone in a panel hearing everyone. Parameters minimise the continuous
    ranked probability score, `CRPS = E|X - y| - E|X - X'| / 2`, where `y` is the value given, and `X` and `X'` are
    independent draws of its forecast. Each fold of panels is scored with parameters fitted to the others.

    The baselines are `no change` and `noise alone`. Beating them is prediction, and not evidence of influence. For
    that, the best rule is fitted again with each person hearing strangers from another panel on the same items.

    Parameters
    ----------
    data
        A table, or any file of one that `import_scenario` reads. Items and rounds may each run down or across it.
    person, panel, item, round, value
        The columns that say who answered, who discussed with whom, on what, when, and what they answered. By default,
        those with a usual title. `person` may be several, with commas between. With no panels, all are one.
    truth
        A column with each item's outcome, which lets the rules that need one be fitted.
    survey
        A column that names the questionnaire, where the same title or number stands for something else in each.
    columns
        In a wide table, the only items to read, or each with a new name. `C1..C20` and `Q1_*` choose several.
    ignore
        Columns to pass over.
    where
        For any column, the value or the values whose rows to keep.
    scale
        The value that means certainty, or both ends. By default, 1.
    scales
        In place of `scale`, each survey's: a mapping, or a table with the column of surveys, `low` and `high`.
    values
        The probability that each answer stands for. The usual English agreement scales need none.
    blank
        The codes and words that mean no opinion.
    rounds
        The rounds to use, in order: values of the `round` column, or else the marks on the titles of columns.
    sheet
        The sheet of a workbook to read.
    rules
        The kinds of rule to fit. By default, all that can be.
    folds
        How many folds to split the panels into, at most. With one panel they are of items, and failing that of people.
    seed
        For the folds, the strangers, and the draws of random rules.

    Returns
    -------
    Fit
        The scores and the parameters of each rule, the verdict on influence, and a scenario under the best rule.

    Raises
    ------
    InputError
        If the table has a mistake or fewer than two revisions, or a rule cannot be fitted.

    Examples
    --------
    On both items, each person moves half the way to the panel's mean:

    >>> import pandas as pd
    >>> import credalsim
    >>> ratings = pd.DataFrame(
    ...     {"item": list("xxyy"), "person": list("pqpq"), "before": [20, 80, 10, 50], "after": [35, 65, 20, 40]}
    ... )
    >>> credalsim.fit(ratings, rounds=["before", "after"], scale=100, rules=["degroot"]).rule
    {'kind': 'degroot', 'rate': 0.5}
    """
    if folds < 2:
        raise InputError(Problem("", "`folds` must be at least 2"))
    kinds, left_out = _choose_rules(rules, has_truth=truth is not None)
    given = {"person": person, "panel": panel, "item": item, "round": round, "value": value, "truth": truth}
    given_too = {"survey": survey, "columns": columns, "ignore": ignore, "where": where, "scale": scale}
    options = {**given, **given_too, "values": values, "blank": blank, "rounds": rounds, "sheet": sheet}
    keys = checked(AnswerKeys, {key: option for key, option in options.items() if option is not None}, "")
    answers = read_answers(data, keys, scales)
    sittings = arrange(answers.frame)
    if not sittings.units:
        raise InputError(Problem(answers.name, "a fit needs revisions by two people, or on two items"))
    if not rules and max(len(own.people) for own in sittings.each) > LARGEST_PANEL_COMPARED:
        kinds.remove("like-minded")
        left_out["like-minded"] = f"it is slow on a panel of over {LARGEST_PANEL_COMPARED}; name it in --rules"

    parts, deadline = split(sittings, folds, seed), Deadline("the fit", unit="rules")
    fitted = {}
    for name, (kind, fixed) in {**BASELINES, **{kind: (kind, {}) for kind in kinds}}.items():
        fitted[name] = CrossValidation(RULES[kind], fixed, sittings, parts, seed, deadline)
        deadline.found += 1
    table = _score_table(fitted, sittings)
    best = next(name for name in table.index if name not in BASELINES)
    placebo = run_placebo(RULES[best], sittings, folds, seed, deadline)
    coalition = COALITION if answers.frame["person"].nunique() >= SMALLEST_CROWD else 0
    bounds = bounds_table(sittings, fitted[best].draws(), answers.frame, coalition)
    return Fit(
        table, _describe(answers, sittings), parts.size, parts.unit, left_out, placebo, bounds, coalition, answers
    )


def _choose_rules(asked: Sequence[str] | None, has_truth: bool) -> tuple[list[str], dict[str, str]]:
    """The rules to fit, and why any others are left out."""
    lack_truth = [kind for kind, rule in RULES.items() if rule.needs_truth and not has_truth]
    reasons = NOT_FITTABLE | dict.fromkeys(lack_truth, "it needs a --truth column")
    if not asked:
        left_out = {kind: reason for kind, reason in reasons.items() if kind != "fixed"}
        return [kind for kind in RULES if kind not in reasons], left_out
    try:
        kinds = [typed.keyword(name, "rule", RULES) for name in ([asked] if isinstance(asked, str) else asked)]
    except ValueError as error:
        raise InputError(Problem("", str(error))) from None
    if refused := [Problem("", f"{kind} cannot be fitted: {reasons[kind]}") for kind in kinds if kind in reasons]:
        raise InputError(*refused)
    return kinds, {}


def _score_table(fitted: Mapping[str, CrossValidation], sittings: Sittings) -> pd.DataFrame:
    losses = {name: own.losses() for name, own in fitted.items()}
    rows = {}
    for name, own in fitted.items():
        row = {"crps": losses[name].mean(), **_other_scores(own.draws(), sittings)}
        row |= {"parameters": own.parameters, "intervals": own.intervals()}
        gains = {baseline: mean_with_error(losses[baseline] - losses[name], sittings) for baseline in BASELINES}
        row["loses_to"] = listed([baseline for baseline, (gain, _) in gains.items() if gain < 0])
        for baseline, (gain, error) in gains.items():
            row[gain_column(baseline)], row[f"{gain_column(baseline)}_se"] = gain, error
        rows[name] = row
    # Of rules that score alike, the one with fewer parameters comes first.
    order = sorted(rows, key=lambda name: (np.round(rows[name]["crps"], 6), len(rows[name]["parameters"])))
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("rule").loc[order]


def _other_scores(draws: Floats, sittings: Sittings) -> dict[str, Any]:
    after = sittings.revisions.after
    expected, observed = extremes(draws, sittings), extremes(after, sittings)
    return {
        "absolute_error": np.abs(np.median(draws, axis=1) - after).mean(),
        "interval_crps": np.mean([scores.crps(expected[end], observed[end]) for end in (0, 1)]),
        "width": np.mean(expected[1] - expected[0]),
        "observed_width": np.mean(observed[1] - observed[0]),
    }


def _describe(answers: Answers, sittings: Sittings) -> str:
    revisions, frame = sittings.revisions, answers.frame
    people, items, panels = (len(np.unique(own)) for own in (revisions.person, revisions.item, revisions.panel))
    names = listed(frame["round"].cat.categories.tolist())
    description = (
        f"{counted(len(sittings), 'revision')} by {people:,} {'person' if people == 1 else 'people'} on "
        f"{counted(items, 'item')}, in {counted(panels, 'panel')}, over the rounds {names}."
    )
    # Sorted so, a value is scored or starts a revision just when it is next to its own of the neighbouring round.
    rounds = frame["round"].cat.codes.to_numpy(np.int64)
    series = frame.groupby(["person", "item"], observed=True).ngroup().to_numpy()
    follows = np.diff(np.sort(series * (rounds.max() + 2) + rounds)) == 1
    unpaired = len(frame) - int(np.count_nonzero(np.append(follows, False) | np.append(False, follows)))
    if unpaired or answers.blanks:
        unscored = f"{counted(unpaired, 'value')} with no neighbouring round, and {counted(answers.blanks, 'blank')}"
        description += f" Not scored: {unscored}."
    return description
