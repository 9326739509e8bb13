"""Fitting each rule, and comparing the rules with two baselines on items that they were not fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Floats, Ints
from credalsim.deadline import Deadline
from credalsim.errors import InputError, Problem
from credalsim.experiments.fitting import scores
from credalsim.experiments.fitting.forecasts import Forecaster
from credalsim.experiments.fitting.panels import Panels, read_panels
from credalsim.experiments.fitting.search import ParameterSearch
from credalsim.io import values
from credalsim.rules import RULES
from credalsim.scenario.streams import stream
from credalsim.words import listed

NO_CHANGE, NOISE_ALONE = "no change", "noise alone"
BASELINES: dict[str, tuple[str, dict[str, float]]] = {
    NO_CHANGE: ("fixed", {}),
    NOISE_ALONE: ("stay-or-move", {"rate": 0.0}),
}
# Enough draws for each person that all together come to the first number, within the other two.
FITTING_DRAWS, SCORING_DRAWS = (40_000, 8, 128), (400_000, 32, 1000)
NOT_FITTABLE = {
    "fixed": "it is the baseline `no change`",
    "argument-exchange": "it needs a graph of arguments",
    "reflection": "it needs a graph of arguments",
}


@dataclass(frozen=True)
class Fit:
    """How well each rule predicts the panels, as `fit` finds it.

    Attributes
    ----------
    table
        A row per rule and baseline, best first. `crps` scores the forecast of each person's next value, and
        `absolute_error` its median. `interval_crps` scores each panel's lowest and highest value, which are `width`
        apart in the forecast and `observed_width` in fact. For each baseline, `gain_over_...` is the fall in CRPS,
        and `gain_over_..._se` its standard error over items; `loses_to` names those that do better. The scores are
        cross-validated, and the `parameters` are fitted to all items.
    data
        What was read and what was not scored, in words.
    folds
        How many folds the items were split into.
    left_out
        The rules that could not be fitted, each with the reason.

    Examples
    --------
    Two people start 0.4 apart and meet in the middle, so a forecast of no change is 0.2 out.

    >>> import pandas as pd
    >>> import credalsim
    >>> columns = {"person": ["p", "q"] * 2, "round": [1, 1, 2, 2], "value": [0.2, 0.6, 0.4, 0.4]}
    >>> ratings = pd.concat(pd.DataFrame({"item": item, **columns}) for item in "xy")
    >>> found = credalsim.fit(ratings, rules=["degroot"])
    >>> found.table.loc[["degroot", "no change"], "crps"].round(3).tolist()
    [0.0, 0.2]
    """

    table: pd.DataFrame
    data: str
    folds: int
    left_out: Mapping[str, str]

    @property
    def best(self) -> str:
        """The best of the rules, even if a baseline beats it."""
        return str(next(name for name in self.table.index if name not in BASELINES))

    @property
    def rule(self) -> dict[str, Any]:
        """The best rule with its parameters, as the value of a scenario's `rule`."""
        return {"kind": self.best, **self.table["parameters"][self.best]}

    @property
    def verdict(self) -> str:
        """How the best rule compares with each baseline, in words."""
        row, parts = self.table.loc[self.best], []
        for baseline in BASELINES:
            theirs, gain = self.table["crps"][baseline], row[_gain_column(baseline)]
            error = row[f"{_gain_column(baseline)}_se"]
            share = f" by {abs(gain) / theirs:.1%}" if theirs > 0 and gain else ""
            doubt = ", which is within two standard errors" if 0 < gain < 2 * error else ""
            outcome = "beats" if gain > 0 else "LOSES to" if gain < 0 else "only ties with"
            parts.append(f"{outcome} {baseline}{share}{doubt}")
        return f"The best rule is {self.best}. On CRPS it {parts[0]}; it {parts[1]}."

    def rule_block(self) -> str:
        """The best rule as YAML to put in a scenario.

        Returns
        -------
        str
            A `rule:` line, under comments with the assumptions and the verdict.
        """
        keys = ", ".join(f"{key}: {value}" for key, value in self.rule.items())
        return f"# One step is one round, and everyone in a panel hears everyone.\n# {self.verdict}\nrule: {{{keys}}}\n"


def fit(
    data: pd.DataFrame | str | PathLike[str],
    *,
    person: str = "person",
    panel: str | None = None,
    item: str = "item",
    round: str = "round",
    value: str = "value",
    truth: str | None = None,
    where: Mapping[str, Any] | None = None,
    scale: float | None = None,
    rounds: Sequence[Any] | None = None,
    sheet: str | None = None,
    rules: Sequence[str] | None = None,
    folds: int = 10,
    seed: int = 1,
) -> Fit:
    """Find which rule best predicts how people revised their probabilities from one round to the next.

    A round is one step of the rule on a single claim, with everyone in a panel hearing everyone. Parameters minimise
    the continuous ranked probability score, `CRPS = E|X - y| - E|X - X'| / 2`, where `y` is the value given, and `X`
    and `X'` are independent draws of its forecast. Each fold of items is scored with parameters fitted to the others.
    The baselines are `no change` and `noise alone`; only a gain over the second is evidence of social influence.

    Parameters
    ----------
    data
        A table, or its file, with a row per person, item and round; or with a column for each of `rounds`.
    person, item, round, value
        The names of those columns.
    panel
        The column that says who discusses with whom. By default `panel`; if there is none, all are one panel.
    truth
        A column with each item's outcome, which lets the rules that need one be fitted.
    where
        For any column, the value or the values whose rows to keep.
    scale
        The value that means certainty. By default, 1.
    rounds
        The rounds to use, in order. By default all, in the order of their numbers.
    sheet
        The sheet of a workbook to read.
    rules
        The kinds of rule to fit. By default, all that can be.
    folds
        How many folds to split the items into, or as many as there are items if those are fewer.
    seed
        For the folds, and for the draws of random rules.

    Returns
    -------
    Fit
        The scores and the parameters of each rule.

    Raises
    ------
    InputError
        If the table has a mistake or fewer than two items with a revision, or a rule cannot be fitted.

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
    if folds < 2 or not (scale is None or 0 < scale < np.inf):
        raise InputError(Problem("", "`folds` must be at least 2, and `scale` above 0"))
    kinds, left_out = _choose_rules(rules, has_truth=truth is not None)
    columns = {"person": person, "panel": panel, "item": item, "round": round, "value": value, "truth": truth}
    panels = read_panels(data, columns, where or {}, scale, rounds, sheet)
    folds = min(folds, panels.items)
    fold_of = stream(seed, "folds").permutation(panels.items) % folds
    fitting = Forecaster(panels, _draws_each(panels, *FITTING_DRAWS), seed, "fitting")
    scoring = Forecaster(panels, _draws_each(panels, *SCORING_DRAWS), seed, "scoring")
    rows, losses = {}, {}
    deadline = Deadline("the fit", unit="rules")
    for name, (kind, fixed) in {**BASELINES, **{kind: (kind, {}) for kind in kinds}}.items():
        search, draws = ParameterSearch(RULES[kind], fixed, panels, fitting), None
        for fold in range(folds):
            forecast = scoring.forecast(RULES[kind], search.best(fold_of != fold))
            draws = forecast if draws is None else np.where((fold_of[panels.item] == fold)[:, None], forecast, draws)
            deadline.check()
        assert draws is not None
        losses[name] = scores.by_item(draws, panels)
        rows[name] = {**_scores(draws, panels), "parameters": search.best(np.ones(panels.items, bool))}
        deadline.found += 1
    counts = np.bincount(panels.item[~np.isnan(panels.after)])
    for name, row in rows.items():
        gains = {baseline: _mean_with_error(losses[baseline] - losses[name], counts) for baseline in BASELINES}
        row["loses_to"] = listed([baseline for baseline, (gain, _) in gains.items() if gain < 0])
        for baseline, pair in gains.items():
            row[_gain_column(baseline)], row[f"{_gain_column(baseline)}_se"] = pair
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("rule").sort_values("crps", kind="stable")
    return Fit(table, panels.description, folds, left_out)


def _gain_column(baseline: str) -> str:
    return f"gain_over_{baseline.replace(' ', '_')}"


def _draws_each(panels: Panels, total: int, fewest: int, most: int) -> int:
    return min(max(total // len(panels.before), fewest), most)


def _choose_rules(asked: Sequence[str] | None, has_truth: bool) -> tuple[list[str], dict[str, str]]:
    """The rules to fit, and why any others are left out."""
    lack_truth = [kind for kind, rule in RULES.items() if rule.needs_truth and not has_truth]
    reasons = NOT_FITTABLE | dict.fromkeys(lack_truth, "it needs a --truth column")
    if not asked:
        left_out = {kind: reason for kind, reason in reasons.items() if kind != "fixed"}
        return [kind for kind in RULES if kind not in reasons], left_out
    try:
        kinds = [values.keyword(name, "rule", RULES) for name in ([asked] if isinstance(asked, str) else asked)]
    except ValueError as error:
        raise InputError(Problem("", str(error))) from None
    if refused := [Problem("", f"{kind} cannot be fitted: {reasons[kind]}") for kind in kinds if kind in reasons]:
        raise InputError(*refused)
    return kinds, {}


def _scores(draws: Floats, panels: Panels) -> dict[str, Any]:
    expected, observed = scores.panel_bounds(draws, panels), scores.panel_bounds(panels.after[:, None], panels)
    return {
        "crps": np.nanmean(scores.crps(draws, panels.after)),
        "absolute_error": np.nanmean(np.abs(np.median(draws, axis=1) - panels.after)),
        "interval_crps": np.mean([scores.crps(expected[end], observed[end][:, 0]) for end in (0, 1)]),
        "width": np.mean(expected[1] - expected[0]),
        "observed_width": np.mean(observed[1] - observed[0]),
    }


def _mean_with_error(sums: Floats, counts: Ints) -> tuple[float, float]:
    """A mean over revisions from its sums by item, and its standard error with items as the independent units."""
    mean = np.round(sums.sum() / counts.sum(), 12)
    spread = np.sqrt(((sums - mean * counts) ** 2).sum() * len(sums) / (len(sums) - 1))
    return float(mean), float(spread / counts.sum())
