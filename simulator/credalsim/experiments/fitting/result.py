"""What a fit finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from credalsim.experiments.fitting import fitted_scenario
from credalsim.experiments.fitting.answers import Answers
from credalsim.experiments.fitting.placebo import STANDARD_ERRORS, Influence, Placebo
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import load_scenario
from credalsim.words import counted

NO_CHANGE, NOISE_ALONE = "no change", "noise alone"
BASELINES: dict[str, tuple[str, dict[str, float]]] = {
    NO_CHANGE: ("fixed", {}),
    NOISE_ALONE: ("stay-or-move", {"rate": 0.0}),
}
UNLIKELY_SEATING = 0.01


def gain_column(baseline: str) -> str:
    """The column of a fit's table that has the gain over a baseline."""
    return f"gain_over_{baseline.replace(' ', '_')}"


@dataclass(frozen=True)
class Fit:
    """How well each rule predicts the panels, and whether their members influenced each other.

    Attributes
    ----------
    table
        A row per rule and baseline, best first. `crps` scores the forecast of each person's next value, and
        `absolute_error` its median. `interval_crps` scores each panel's lowest and highest value, which are `width`
        apart in the forecast and `observed_width` in fact. For each baseline, `gain_over_...` is the fall in CRPS,
        and `gain_over_..._se` its standard error; `loses_to` names those that do better. The scores are
        cross-validated. The `parameters` are fitted to everything, and `intervals` has a 95% interval for each.
    data
        What was scored and what was not, in words.
    folds
        How many parts were held out in turn.
    held_out
        What they are made of: whole `panel`s, or failing that `item`s, or failing that `person`s.
    left_out
        The rules that were not fitted, each with the reason.
    placebo
        The best rule set against itself hearing strangers, or None where no two panels share an item.
    bounds
        A row per `panel`, `item`, `round` and `source`, with `holders`, `lower`, `upper`, `mean` and `spread`, the
        standard deviation. The sources are the round `before`, the round as `observed`, and the mean of what the best
        rule `simulated` for it while held out.
    coalition
        The share behind each of those bounds, and the fitted scenario's. With 0 they are the least and the greatest.
    answers
        What was read. Its `frame` has a row per answer, as a probability.

    Examples
    --------
    Two people start 0.4 apart and meet in the middle, so a forecast of no change is 0.2 out.

    >>> import pandas as pd
    >>> import credalsim
    >>> columns = {"person": ["p", "q"] * 2, "round": [1, 1, 2, 2], "value": [0.2, 0.6, 0.4, 0.4]}
    >>> ratings = pd.concat(pd.DataFrame({"item": item, **columns}) for item in "xy")
    >>> found = credalsim.fit(ratings, rules=["degroot"])
    >>> found.table.loc[["degroot", "no change"], "crps"].round(3).tolist(), found.influence
    ([0.0, 0.2], 'untestable')
    """

    table: pd.DataFrame
    data: str
    folds: int
    held_out: str
    left_out: Mapping[str, str]
    placebo: Placebo | None
    bounds: pd.DataFrame = field(repr=False)
    coalition: float
    answers: Answers = field(repr=False)

    @property
    def best(self) -> str:
        """The best of the rules, even if a baseline beats it."""
        return str(next(name for name in self.table.index if name not in BASELINES))

    @property
    def rule(self) -> dict[str, Any]:
        """The best rule with its parameters, as the value of a scenario's `rule`."""
        return {"kind": self.best, **self.table["parameters"][self.best]}

    @property
    def influence(self) -> Influence:
        """Whether one's own panel predicts better than strangers: `shown`, `not shown` or `untestable`."""
        return "untestable" if self.placebo is None else self.placebo.influence

    @property
    def notes(self) -> list[str]:
        """What was read from the table, assumed and left out."""
        return self.answers.report.lines()

    @property
    def verdict(self) -> str:
        """How the best rule compares with each baseline, and whether influence is shown, in words."""
        return f"{self._on_prediction()} {self._on_influence()}"

    def _on_prediction(self) -> str:
        row, parts = self.table.loc[self.best], []
        for baseline in BASELINES:
            theirs, gain = self.table["crps"][baseline], row[gain_column(baseline)]
            error = row[f"{gain_column(baseline)}_se"]
            share = f" by {abs(gain) / theirs:.1%}" if theirs > 0 and gain else ""
            doubt = ", which is within two standard errors" if 0 < gain < STANDARD_ERRORS * error else ""
            outcome = "beats" if gain > 0 else "LOSES to" if gain < 0 else "only ties with"
            parts.append(f"{outcome} {baseline}{share}{doubt}")
        return f"The best rule is {self.best}. On CRPS it {parts[0]}; it {parts[1]}."

    def _on_influence(self) -> str:
        caution = "A gain over noise is no evidence of it, as people who merely answer twice seem to move to the mean."
        if (placebo := self.placebo) is None:
            return f"Influence is untestable, since no two panels judged the same item. {caution}"
        outcome = "better" if placebo.gain > 0 else "worse"
        gap = f"{abs(placebo.gain):.4f} in CRPS, with a standard error of {placebo.error:.4f}"
        among = f"in the {counted(placebo.panels, 'panel')} that share items"
        found = f"Influence is {self.influence}: {among}, one's own predicts {outcome} than strangers by {gap}."
        seating = "The test assumes that people were seated at random"
        if placebo.seating_p < UNLIKELY_SEATING:
            seating += f", and these panels already differed too much for that (p = {placebo.seating_p:.3f})"
            if self.influence == "shown":
                seating += ", so the gain may come from who sat together"
        return " ".join([found, f"{seating}.", *([] if self.influence == "shown" else [caution])])

    def rule_block(self) -> str:
        """The best rule as YAML to put in a scenario.

        Returns
        -------
        str
            A `rule:` line, under comments with the assumptions and the verdict.
        """
        keys = ", ".join(f"{key}: {value}" for key, value in self.rule.items())
        comments = fitted_scenario.comments(fitted_scenario.ONE_STEP, self.verdict)
        return f"{comments}rule: {{{keys}}}\n"

    def scenario(self) -> Scenario:
        """The real people as they began, in their panels, under the best rule, with a step for each later round.

        Returns
        -------
        Scenario
            Ready for `run` or `what_if`.
        """
        opinions = fitted_scenario.first_opinions(self.answers)
        return load_scenario(self._keys(opinions))

    def write_scenario(self, path: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write that scenario, with the people's first answers in a Parquet file beside it.

        Parameters
        ----------
        path
            The scenario's file, which ends in .yaml.
        overwrite
            Whether the two files may exist already.

        Returns
        -------
        pathlib.Path
            The file of opinions.

        Raises
        ------
        StoreError
            If either file is there already, or cannot be written.
        """
        return fitted_scenario.write(Path(path).expanduser(), self._keys, self.answers, self.data, overwrite)

    def _keys(self, opinions: Any) -> dict[str, Any]:
        return fitted_scenario.scenario_keys(self.answers, opinions, self.rule, self.coalition, self.verdict)
