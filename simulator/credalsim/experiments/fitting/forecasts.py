"""What a rule expects of each panel's next round: one step of the simulator's own rule."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.experiments.fitting import scores
from credalsim.experiments.fitting.sittings import Sitting, Sittings
from credalsim.rules.base import Rule, RuleContext
from credalsim.rules.network import Network, SparseNetwork, TableNetwork
from credalsim.rules.noisy import NoisyRule
from credalsim.rules.rng import RandomKeys
from credalsim.scenario.streams import stream

Parameters = Mapping[str, float]

# For each purpose: enough draws that all together come to the first number, within the other two.
DRAWS = {"fitting": (40_000, 4, 128), "scoring": (400_000, 32, 1000)}


class Forecaster:
    """One rule's forecasts. The draws are the same at every call, so that they differ by their parameters alone."""

    def __init__(self, kind: type[Rule], sittings: Sittings, seed: int, purpose: str) -> None:
        self.kind, self.sittings = kind, sittings
        self.is_smooth = issubclass(kind, NoisyRule)
        total, fewest, most = DRAWS[purpose]
        self._draws = 1 if kind.randomness == "none" else min(max(total // len(sittings), fewest), most)
        self._rng = stream(seed, "fit", purpose)
        self._batches: dict[int, list[_Batch]] = {}

    def draws(self, parameters: Parameters) -> Floats:
        """Revisions x draws. A rule with no chance in it has one draw."""
        result = np.empty((len(self.sittings), self._draws))
        for batch in self._in_batches(self._draws):
            revised = np.empty_like(batch.context.opinions)
            batch.rule(self.kind, parameters).revise(batch.context, batch.listeners, revised)
            result[batch.revisions] = revised.reshape(self._draws, -1)[:, batch.cells].T
        return result

    def losses(self, parameters: Parameters) -> Floats:
        """The CRPS of each revision, which is exact where the rule's distribution is known."""
        revisions = self.sittings.revisions
        if not issubclass(self.kind, NoisyRule):
            return scores.crps(self.draws(parameters), revisions.after)
        centres, deviations = np.empty((2, len(self.sittings)))
        for batch in self._in_batches(1):
            means = np.empty_like(batch.context.opinions)
            spreads = batch.rule(self.kind, parameters).moves(batch.context, batch.listeners, means)
            centres[batch.revisions], deviations[batch.revisions] = means.take(batch.cells), spreads.take(batch.cells)
        return scores.noisy_crps(parameters["stay"], revisions.before, centres, deviations, revisions.after)

    def _in_batches(self, copies: int) -> list[_Batch]:
        if copies not in self._batches:
            alike: dict[bytes, list[int]] = {}
            for number, sitting in enumerate(self.sittings.each):
                truths = sitting.truths if self.kind.needs_truth else np.zeros(len(sitting.items))
                alike.setdefault(truths.tobytes(), []).append(number)
            self._batches[copies] = [
                _Batch(self.sittings, own, copies, self.kind.remembers, self._rng) for own in alike.values()
            ]
        return self._batches[copies]


class _Batch:
    """Sittings with as many items, as one population. Copies of it, which do not hear each other, serve as draws.

    `cells` are the places of the scored values in one copy's opinions, and `revisions` their places among all.
    """

    def __init__(
        self, everything: Sittings, numbers: list[int], copies: int, remembers: Sequence[str], rng: np.random.Generator
    ) -> None:
        sittings = [everything.each[number] for number in numbers]
        width = len(sittings[0].items)
        spoken = [own.speakers for own in sittings if own.speakers is not None]
        opinions = np.tile(np.concatenate([own.before for own in sittings] + spoken), (copies, 1))
        first = np.tile(np.concatenate([own.first for own in sittings] + spoken), (copies, 1))
        opinions, first = np.ascontiguousarray(opinions), np.ascontiguousarray(first)
        starts = np.cumsum([0, *(len(own.people) for own in sittings)])
        offsets = np.arange(copies) * (len(opinions) // copies)
        self.listeners = (offsets[:, None] + np.arange(starts[-1])).ravel()
        scored = [np.nonzero(own.scored.T) for own in sittings]
        self.cells = np.concatenate(
            [(at + rows) * width + columns for at, (columns, rows) in zip(starts[:-1], scored, strict=True)]
        )
        ends = np.searchsorted(everything.revisions.sitting, np.add.outer([0, 1], numbers))
        self.revisions = np.concatenate([np.arange(*own) for own in ends.T])

        network = _hearing_speakers(sittings, offsets, len(opinions)) if spoken else _at_tables(starts, copies)
        step_key, *column_keys = rng.integers(2**64, size=1 + width, dtype=np.uint64)
        keys = RandomKeys(step_key, rng.integers(2**64, size=len(opinions), dtype=np.uint64), np.array(column_keys))
        framework, has_blanks = Framework(map(str, range(width))), bool(np.isnan(opinions).any())
        memories = dict.fromkeys(remembers, first)
        self.context = RuleContext(1, opinions, memories, network, framework, sittings[0].truths, keys, has_blanks)

    def rule[AnyRule: Rule](self, kind: type[AnyRule], parameters: Parameters) -> AnyRule:
        """With the same parameters for everyone, and the default options."""
        agents = len(self.context.opinions)
        options: dict[str, Any] = {name: option.default for name, option in kind.options().items()}
        return kind(**{name: np.full(agents, float(parameters[name])) for name in kind.parameters()}, **options)


def _at_tables(starts: Ints, copies: int) -> Network:
    sizes = np.tile(np.diff(starts), copies)
    return TableNetwork(np.arange(len(sizes)).repeat(sizes))


def _hearing_speakers(sittings: Sequence[Sitting], offsets: Ints, agents: int) -> Network:
    """Person i hears the speakers after the i-th, in a ring. So where they are its own panel, it is not among them."""
    ties, listener, speaker = [], 0, sum(len(own.people) for own in sittings)
    for own in sittings:
        assert own.speakers is not None
        people, ahead = np.divmod(np.arange(len(own.people) * own.heard), own.heard)
        ties.append(np.column_stack([speaker + (people + 1 + ahead) % len(own.speakers), listener + people]))
        listener, speaker = listener + len(own.people), speaker + len(own.speakers)
    pairs = (offsets[:, None, None] + np.concatenate(ties)).reshape(-1, 2)
    return SparseNetwork(agents, pairs, np.ones(len(pairs)), directed=True)
