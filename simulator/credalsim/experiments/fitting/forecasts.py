"""What a rule expects of each panel's next round: one step of the simulator's own rule, drawn many times."""

from collections.abc import Iterator, Mapping

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.experiments.fitting.panels import Panels
from credalsim.rules.base import Rule, RuleContext
from credalsim.rules.network import CompleteNetwork, Network, SparseNetwork
from credalsim.rules.rng import RandomKeys
from credalsim.scenario.streams import stream

# A larger panel is a complete network of its own, so that its ties are never listed.
LARGEST_SPARSE_PANEL = 100


class Forecaster:
    """The draws are the same at every call, so that forecasts differ by their parameters alone."""

    def __init__(self, panels: Panels, draws: int, seed: int, purpose: str) -> None:
        self._panels, self._draws = panels, draws
        rng = stream(seed, "fit", purpose)
        self._keys = rng.integers(2**64, size=draws, dtype=np.uint64)
        self._agent_keys = rng.integers(2**64, size=len(panels.before), dtype=np.uint64)
        self._networks = list(_networks(panels))
        self._frameworks = {size: Framework(map(str, range(size))) for size in (1, draws)}

    def forecast(self, kind: type[Rule], parameters: Mapping[str, float]) -> Floats:
        """People x draws; a rule with no chance in it has one. Copies of the claim serve as independent draws."""
        panels = self._panels
        columns = self._draws if kind.randomness == "per-argument" else 1
        step_keys = self._keys[: self._draws if kind.randomness == "per-step" else 1]
        result = np.empty((len(panels.before), len(step_keys), columns))
        options = {name: option.default for name, option in kind.options().items()}
        for rows, network in self._networks:
            rule = kind(**{name: np.full(len(rows), float(parameters[name])) for name in kind.parameters()}, **options)
            opinions = panels.before[rows, None].repeat(columns, axis=1)
            memories = dict.fromkeys(kind.remembers, panels.first[rows, None].repeat(columns, axis=1))
            revised = np.empty_like(opinions)
            # The truth is the claim's, so people on true and on false claims revise apart.
            truths = panels.truth[rows] if kind.needs_truth else np.zeros(len(rows))
            cohorts = [(np.full(columns, truth), np.flatnonzero(truths == truth)) for truth in np.unique(truths)]
            for draw, step_key in enumerate(step_keys):
                keys = RandomKeys(step_key, self._agent_keys[rows], self._keys[:columns])
                for truth, agents in cohorts:
                    context = RuleContext(1, opinions, memories, network, self._frameworks[columns], truth, keys)
                    rule.revise(context, agents, revised)
                result[rows, draw] = revised
        return result.reshape(len(result), -1)


def _networks(panels: Panels) -> Iterator[tuple[Ints, Network]]:
    """Networks in which each panel round is a clique, with the rows that they cover."""
    small, ties = [], []
    size = 0
    for rows in np.split(np.arange(len(panels.before)), panels.starts[1:]):
        if len(rows) > LARGEST_SPARSE_PANEL:
            yield rows, CompleteNetwork(len(rows))
        else:
            small.append(rows)
            ties.append(size + np.column_stack(np.triu_indices(len(rows), 1)))
            size += len(rows)
    if small:
        pairs = np.concatenate(ties)
        yield np.concatenate(small), SparseNetwork(size, pairs, np.ones(len(pairs)), directed=False)
