"""What a sweep found, in plain sentences."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from credalsim.experiments.sweeps.designs import Grid
from credalsim.experiments.sweeps.results import Sweep
from credalsim.rules import RULES
from credalsim.viewer.meanings import of_parameter, of_rule
from credalsim.viewer.privacy import Privacy
from credalsim.viewer.sweeps.labels import Labels
from credalsim.words import counted, cut, listed

LONGEST_ERROR = 1000
RULE_PARAMETER = re.compile(r"(?P<owner>(agents\.[^.]+\.)?rule)(\.(?P<place>\d+))?\.(?P<name>[a-z_]+)")
DESIGNS = {
    "latin-hypercube": "The points are a Latin hypercube: a sample that is spread evenly over each range.",
    "sobol": "The points are a Sobol sample, from which each setting's share of the variance is estimated.",
    "morris": "The points are a Morris sample, which changes one setting at a time from random starts.",
}


def on_plan(sweep: Sweep, labels: Labels, privacy: Privacy) -> Iterator[str]:
    """What was varied, how often it was run, and what went wrong."""
    paths, points = list(map(labels, sweep.paths)), counted(len(sweep.planned_points()), "point")
    varied = f"varies {listed(paths)}, over {points}" if paths else "varies nothing"
    yield f"The sweep {varied}. A point is one choice of those settings. {DESIGNS.get(sweep.design.kind, '')}".strip()
    replicates = "once" if sweep.replicates == 1 else f"{sweep.replicates:,} times, as replicates with different seeds"
    yield f"Each point is simulated {replicates}. Every measure is taken at a run's last step."
    if not sweep.complete:
        yield f"The sweep is {sweep.progress}."
    yield from filter(None, [sweep.bounds_remark])
    errors = sweep.results["error"].value_counts()
    if privacy.hides and len(errors):
        yield f"{counted(int(errors.sum()), 'run')} failed. The errors may name agents, so only --names shows them."
    else:
        for error, count in errors[:3].items():
            yield f"{counted(count, 'run')} failed with: {cut(str(error), LONGEST_ERROR)}"
    if "partial" in sweep.results and sweep.results["partial"].any():
        yield "Some runs follow only a partial list of their extensions."


def on_settings(sweep: Sweep) -> Iterator[tuple[str, str]]:
    """Each varied parameter of a built-in rule, with its meaning. The first of a rule's also says what that does."""
    described = set()
    for path in sweep.paths:
        if (match := RULE_PARAMETER.fullmatch(path)) is None:
            continue
        kind = _rule_kind(sweep, match["owner"], int(match["place"] or 0))
        if kind in RULES and (meaning := of_parameter(kind, match["name"])):
            yield path, meaning if kind in described else f"{meaning} {of_rule(kind)}"
            described.add(kind)


def _rule_kind(sweep: Sweep, owner: str, place: int) -> str:
    """As the scenario was written. Empty if it does not say, or if the sweep may put another rule there."""
    replacing = [owner, f"{owner}.kind", f"{owner}.{place}", f"{owner}.{place}.kind"]
    if any(f"{own}.".startswith(f"{path}.") for own in replacing for path in (*sweep.paths, *sweep.manifest.set)):
        return ""
    rule = sweep.manifest.scenario
    for key in owner.split("."):
        rule = rule.get(key) if isinstance(rule, dict) else None
    if isinstance(rule, list):
        rule = rule[place] if place < len(rule) else None
    kind = rule.get("kind") if isinstance(rule, dict) else rule
    return kind if isinstance(kind, str) else ""


def on_extremes(sweep: Sweep, means: pd.DataFrame, labels: Labels) -> str:
    """A sentence on the lowest and the highest of one measure's means, which are by point."""
    points, is_grid = sweep.planned_points(), isinstance(sweep.design, Grid)
    means = means.dropna(subset="mean").sort_values("mean", kind="stable")
    if means.empty:
        return "No run has a value of it."
    lowest, highest = means.iloc[0], means.iloc[-1]
    if _are_equal(lowest["mean"], highest["mean"]):
        return f"Its mean is {lowest['mean']:.3g} at every point that has one."

    def at(row: Any) -> str:
        if not is_grid:
            return f"{row['mean']:.3g}"
        if (equal := int(_are_equal(means["mean"], row["mean"]).sum())) > 1:
            return f"{row['mean']:.3g} (at {counted(equal, 'point')})"
        margin = f" ± {row['high'] - row['mean']:.2g}" if row["high"] > row["mean"] else ""
        where = ", ".join(f"{labels(path)} {labels.value(points[path][row.name])}" for path in sweep.paths)
        return f"{row['mean']:.3g}{margin} (at {where})"

    doubt = " Their 95% intervals overlap, so the difference may be chance." if highest["low"] <= lowest["high"] else ""
    return f"Its mean runs from {at(lowest)} to {at(highest)}.{doubt if is_grid else ''}"


def on_trend(path: str, table: pd.DataFrame) -> Iterator[str]:
    """Whether a measure rises or falls with a path: only if every curve does, clearly and throughout."""
    if table["x"].dtype.kind not in "if":
        return
    for sign, verb in ((1, "rises"), (-1, "falls")):
        if all(_climbs(rows, sign) for _, rows in table.groupby("series")):
            yield f"It {verb} as {path} rises."


def _climbs(curve: pd.DataFrame, sign: int) -> bool:
    lowest, highest = curve.iloc[0], curve.iloc[-1]
    if sign < 0:
        lowest, highest = highest, lowest
    return bool((sign * np.diff(curve["mean"]) >= 0).all() and highest["low"] > lowest["high"])


def _are_equal(one: Any, other: float) -> Any:
    return np.isclose(one, other, rtol=1e-12, atol=0)


def on_indices(sweep: Sweep, indices: pd.DataFrame, labels: Labels) -> str:
    """Which setting matters most, and whether that is clear."""
    index = "ST" if "ST" in indices else "mu_star"
    words = "share of the variance (total Sobol index)" if index == "ST" else "mean absolute effect"
    values, margins = indices[index], indices[f"{index}_conf"]
    path = str(values.idxmax())
    greatest = f"the greatest {words}, {values[path]:.2g} ± {margins[path]:.2g}"
    sentence = f"{labels(path)} matters most: it has {greatest}."
    overlapping = values.index[(values + margins >= values[path] - margins[path]) & (values.index != path)]
    if len(overlapping):
        sentence = (
            f"It is unclear which setting matters most: {labels(path)} has {greatest}, but its margin overlaps that of "
            f"{listed(list(map(labels, overlapping)))}."
        )
    return " ".join(filter(None, [sentence, labels(sweep.design.warning_about(indices) or "").replace("`", "")]))
