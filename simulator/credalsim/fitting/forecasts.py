"""What a rule expects of each panel's next round: one step of the simulator's own rule, drawn many times."""

from collections.abc import Mapping
from dataclasses import fields
from itertools import pairwise

import numpy as np

from credalsim.core.arrays import Floats, Ints
from credalsim.core.framework import Framework
from credalsim.fitting.panels import Panels
from credalsim.rules.base import Rule, Situation
from credalsim.rules.chance import Dice
from credalsim.rules.circles import Circles, Everyone, Ties
from credalsim.scenario.streams import stream

# A sitting this large is one circle of its own, so that its ties are never listed.
LARGEST_TIED = 100


class Forecaster:
    """The draws are the same at every call, so that forecasts differ by their parameters alone."""

    def __init__(self, panels: Panels, draws: int, seed: int, purpose: str) -> None:
        self._panels, self._draws = panels, draws
        rng = stream(seed, "fit", purpose)
        self._keys, self._agent_keys = (
            rng.integers(2**64, size=size, dtype=np.uint64) for size in (draws, len(panels.before))
        )
        sittings = [np.arange(*ends) for ends in pairwise([*panels.starts, len(panels.before)])]
        self._crowds: list[tuple[Ints, Circles]] = [
            (rows, Everyone(len(rows))) for rows in sittings if len(rows) > LARGEST_TIED
        ]
        if small := [rows for rows in sittings if len(rows) <= LARGEST_TIED]:
            offsets = np.cumsum([0, *map(len, small)])
            cliques = (
                np.column_stack(np.triu_indices(len(rows), 1)) + at for rows, at in zip(small, offsets, strict=False)
            )
            pairs = np.concatenate(list(cliques))
            self._crowds.append((np.concatenate(small), Ties(offsets[-1], pairs, np.ones(len(pairs)), directed=False)))
        self._frameworks = {size: Framework(map(str, range(size))) for size in (1, draws)}

    def forecast(self, kind: type[Rule], parameters: Mapping[str, float]) -> Floats:
        """People x draws; a rule with no chance in it has one. Copies of the claim serve as independent draws."""
        panels, columns = self._panels, self._draws if kind.chance == "per-argument" else 1
        turns = self._keys[: self._draws if kind.chance == "per-step" else 1]
        result = np.empty((len(panels.before), len(turns), columns))
        for rows, circles in self._crowds:
            keys = {
                f.name: f.metadata["default"]
                if "choices" in f.metadata
                else np.full(len(rows), float(parameters[f.name]))
                for f in fields(kind)
            }
            opinions, first = (values[rows, None].repeat(columns, axis=1) for values in (panels.before, panels.first))
            rule, everyone, out = kind(**keys), np.arange(len(rows)), np.empty_like(opinions)
            # The truth is the claim's, so people on true and on false claims revise apart.
            truths = panels.truth[rows] if kind.needs_truth else np.zeros(len(rows))
            cohorts = [(np.full(columns, truth), everyone[truths == truth]) for truth in np.unique(truths)]
            for number, turn in enumerate(turns):
                dice = Dice(turn, self._agent_keys[rows], self._keys[:columns])
                for truth, agents in cohorts:
                    situation = Situation(
                        1,
                        opinions,
                        dict.fromkeys(kind.remembers, first),
                        circles,
                        self._frameworks[columns],
                        truth,
                        dice,
                    )
                    rule.revise(situation, agents, out)
                result[rows, number] = out
        return result.reshape(len(result), -1)
