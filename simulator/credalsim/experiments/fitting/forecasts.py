"""What a rule expects of each panel's next round: one step of the simulator's own rule, drawn many times."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.experiments.fitting.panels import Panels
from credalsim.rules.base import Rule, RuleContext
from credalsim.rules.network import CompleteNetwork, Network, SparseNetwork
from credalsim.rules.rng import RandomKeys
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
        self._crowds: list[tuple[Ints, Network]] = [
            (rows, CompleteNetwork(len(rows))) for rows in sittings if len(rows) > LARGEST_TIED
        ]
        if small := [rows for rows in sittings if len(rows) <= LARGEST_TIED]:
            offsets = np.cumsum([0, *map(len, small)])
            cliques = (
                np.column_stack(np.triu_indices(len(rows), 1)) + at for rows, at in zip(small, offsets, strict=False)
            )
            pairs = np.concatenate(list(cliques))
            self._crowds.append(
                (np.concatenate(small), SparseNetwork(offsets[-1], pairs, np.ones(len(pairs)), directed=False))
            )
        self._frameworks = {size: Framework(map(str, range(size))) for size in (1, draws)}

    def forecast(self, kind: type[Rule], parameters: Mapping[str, float]) -> Floats:
        """People x draws; a rule with no chance in it has one. Copies of the claim serve as independent draws."""
        panels, columns = self._panels, self._draws if kind.randomness == "per-argument" else 1
        turns = self._keys[: self._draws if kind.randomness == "per-step" else 1]
        result = np.empty((len(panels.before), len(turns), columns))
        for rows, network in self._crowds:
            values = {name: np.full(len(rows), float(parameters[name])) for name in kind.parameters()}
            keys = values | {name: option.default for name, option in kind.options().items()}
            opinions, first = (held[rows, None].repeat(columns, axis=1) for held in (panels.before, panels.first))
            rule, everyone, out = kind(**keys), np.arange(len(rows)), np.empty_like(opinions)
            # The truth is the claim's, so people on true and on false claims revise apart.
            truths = panels.truth[rows] if kind.needs_truth else np.zeros(len(rows))
            cohorts = [(np.full(columns, truth), everyone[truths == truth]) for truth in np.unique(truths)]
            for number, turn in enumerate(turns):
                random_keys = RandomKeys(turn, self._agent_keys[rows], self._keys[:columns])
                for truth, agents in cohorts:
                    context = RuleContext(
                        1,
                        opinions,
                        dict.fromkeys(kind.remembers, first),
                        network,
                        self._frameworks[columns],
                        truth,
                        random_keys,
                    )
                    rule.revise(context, agents, out)
                result[rows, number] = out
        return result.reshape(len(result), -1)
