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
from credalsim.experiments.fitting.search import Search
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
UNFIT = {"fixed": "it is the baseline `no change`", "argument-exchange": "it needs a graph of arguments"}


@dataclass(frozen=True)
class Fit:
    table: pd.DataFrame
    """A row per rule and baseline, best first. The scores are cross-validated; the `parameters` are from all items."""
    data: str
    folds: int
    left_out: Mapping[str, str]

    @property
    def best(self) -> str:
        """The best of the rules, even if a baseline beats it."""
        return str(next(name for name in self.table.index if name not in BASELINES))

    @property
    def rule(self) -> dict[str, Any]:
        """As a scenario's `rule`."""
        return {"kind": self.best, **self.table["parameters"][self.best]}

    @property
    def verdict(self) -> str:
        row, parts = self.table.loc[self.best], []
        for baseline in BASELINES:
            theirs, gain = self.table["crps"][baseline], row[f"gain_over_{baseline.replace(' ', '_')}"]
            error = row[f"gain_over_{baseline.replace(' ', '_')}_se"]
            share = f" by {abs(gain) / theirs:.1%}" if theirs > 0 and gain else ""
            doubt = ", which is within two standard errors" if 0 < gain < 2 * error else ""
            parts.append(
                f"{'beats' if gain > 0 else 'LOSES to' if gain < 0 else 'only ties with'} {baseline}{share}{doubt}"
            )
        return f"The best rule is {self.best}. On CRPS it {parts[0]}; it {parts[1]}."

    def rule_block(self) -> str:
        """YAML to put in a scenario."""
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
    """Fit rules to a long table with a row per person, item and round. The first keywords name its columns.

    `where` keeps the rows with some values, `scale` is the value that means certainty, and `rounds` gives their order.
    """
    if folds < 2 or not (scale is None or 0 < scale < np.inf):
        raise InputError(Problem("", "`folds` must be at least 2, and `scale` above 0"))
    kinds, left_out = _choose_rules(rules, has_truth=truth is not None)
    columns = {"person": person, "panel": panel, "item": item, "round": round, "value": value, "truth": truth}
    panels = read_panels(data, columns, where or {}, scale, rounds, sheet)
    folds = min(folds, panels.items)
    fold_of = stream(seed, "folds").permutation(panels.items) % folds
    fitting, scoring = (
        Forecaster(panels, min(max(total // len(panels.before), fewest), most), seed, purpose)
        for purpose, (total, fewest, most) in (("fitting", FITTING_DRAWS), ("scoring", SCORING_DRAWS))
    )
    rows, losses, deadline = {}, {}, Deadline("the fit", unit="rules")
    for name, (kind, held) in {**BASELINES, **{kind: (kind, {}) for kind in kinds}}.items():
        search, draws = Search(RULES[kind], held, panels, fitting), None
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
            column = f"gain_over_{baseline.replace(' ', '_')}"
            row[column], row[f"{column}_se"] = pair
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("rule").sort_values("crps", kind="stable")
    return Fit(table, panels.description, folds, left_out)


def _choose_rules(asked: Sequence[str] | None, has_truth: bool) -> tuple[list[str], dict[str, str]]:
    unfit = UNFIT | {
        kind: "it needs a --truth column" for kind, rule in RULES.items() if rule.needs_truth and not has_truth
    }
    if not asked:
        return [kind for kind in RULES if kind not in unfit], {
            kind: why for kind, why in unfit.items() if kind != "fixed"
        }
    try:
        kinds = [values.keyword(name, "rule", RULES) for name in ([asked] if isinstance(asked, str) else asked)]
    except ValueError as error:
        raise InputError(Problem("", str(error))) from None
    if refused := [Problem("", f"{kind} cannot be fitted: {unfit[kind]}") for kind in kinds if kind in unfit]:
        raise InputError(*refused)
    return kinds, {}


def _scores(draws: Floats, panels: Panels) -> dict[str, Any]:
    expected, observed = scores.ends(draws, panels), scores.ends(panels.after[:, None], panels)
    return {
        "crps": np.nanmean(scores.crps(draws, panels.after)),
        "absolute_error": np.nanmean(np.abs(np.median(draws, axis=1) - panels.after)),
        "interval_crps": np.mean(
            [scores.crps(ends, seen[:, 0]) for ends, seen in zip(expected, observed, strict=True)]
        ),
        "width": np.mean(expected[1] - expected[0]),
        "observed_width": np.mean(observed[1] - observed[0]),
    }


def _mean_with_error(sums: Floats, counts: Ints) -> tuple[float, float]:
    """A mean over revisions from its sums by item, and its standard error with items as the independent units."""
    mean = np.round(sums.sum() / counts.sum(), 12)
    spread = np.sqrt(((sums - mean * counts) ** 2).sum() * len(sums) / (len(sums) - 1))
    return float(mean), float(spread / counts.sum())
