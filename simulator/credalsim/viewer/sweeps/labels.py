"""A sweep's paths and values as a reader should see them: without needless digits, and without people's names."""

import re
from typing import Any

import pandas as pd

from credalsim.experiments.sweeps.designs import Grid
from credalsim.experiments.sweeps.results import Sweep
from credalsim.experiments.sweeps.slices import UNSET
from credalsim.scenario.agents.distributions import DISTRIBUTIONS
from credalsim.scenario.agents.per_agent import ColumnKeys
from credalsim.viewer.privacy import Privacy
from credalsim.words import rounded_apart

# The paths whose values are agents' names, or may hold them.
NAMES_AGENTS = re.compile(r"^(agents(\.[^.]+(\.opinions)?)?|events(\.\d+)?|debate)$|\.(agents|order|private|ties)\b")
# A path to one agent's own value, which may be the only place where the sweep's file names that agent.
BY_NAME = re.compile(r"\b(rule(\.\d+)?\.[a-z_]+|likelihood_ratio|opinion)\.(?P<name>[^.]+)$")
DISTRIBUTION_KEYS = set(ColumnKeys.model_fields).union(*(own.model_fields for own in DISTRIBUTIONS.blocks.values()))


def privacy_of(sweep: Sweep) -> Privacy:
    """From the scenario as it was written, which is not loaded, since that could run its code."""
    scenario = sweep.manifest.scenario
    groups = dict(scenario.get("agents") or {})
    groups |= {event["group"]: event for event in scenario.get("events") or () if "group" in event}
    people = [name for name, keys in groups.items() if isinstance(keys, dict) and str(keys.get("count")) == "1"]
    for keys in groups.values():
        if isinstance(keys, dict) and isinstance(given := keys.get("opinions"), dict) and "file" not in given:
            people += given
    varied = (match["name"] for path in sweep.paths if (match := BY_NAME.search(path)))
    return Privacy([*people, *(name for name in varied if name not in {*groups, *DISTRIBUTION_KEYS})], groups)


class Labels:
    """Rewrites any text that holds a sweep's paths or values."""

    def __init__(self, sweep: Sweep, privacy: Privacy) -> None:
        points = sweep.planned_points()
        self._privacy = privacy
        # A grid's values must stay apart. Sampled points are told apart by their number.
        self._numbers: dict[float, str] = {}
        for path in points.select_dtypes("float") if isinstance(sweep.design, Grid) else ():
            for value, text in rounded_apart(points[path].dropna()).items():
                self._numbers[value] = max(text, self._numbers.get(value, ""), key=len)
        self._aliases: dict[str, str] = {}
        for path in points.columns if privacy.hides else ():
            if (masked := privacy.masked(path)) != path:
                self._aliases[path] = f"{masked} ({len(self._aliases) + 1})"
            for number, value in enumerate(points[path].dropna().unique(), 1):
                if isinstance(value, str) and (NAMES_AGENTS.search(path) or privacy.masked(value) != value):
                    self._aliases[value] = f"setting {number}"
        hidden = "|".join(map(re.escape, sorted(self._aliases, key=len, reverse=True)))
        self._hidden = re.compile(rf"(?<!\w)(?:{hidden})(?!\w)") if hidden else None

    def __call__(self, text: str) -> str:
        """The text as it is shown."""
        if self._hidden:
            text = self._hidden.sub(lambda match: self._aliases[match[0]], text)
        return self._privacy.masked(text)

    def value(self, value: Any) -> str:
        """One path's value at one point."""
        if pd.isna(value):
            return UNSET
        if isinstance(value, float):
            return self._numbers.get(value) or rounded_apart([value])[value]
        return self(value) if isinstance(value, str) else str(value).lower()
