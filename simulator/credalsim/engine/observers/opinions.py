"""The tables of each agent's opinions and of their densities, thinned to fit a budget."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from credalsim._kernels.arrays import Floats
from credalsim.credal.density import BINS, Counts, density
from credalsim.credal.intervals import transposed
from credalsim.engine import thinning
from credalsim.engine.observers.base import Columns, Observer, Record
from credalsim.engine.observers.columns import repeated
from credalsim.engine.options import RunOptions
from credalsim.engine.segment import Segment
from credalsim.engine.state import State
from credalsim.results.tables import SCHEMAS
from credalsim.scenario.scenario import Scenario

MOST_DENSITIES = 200


class OpinionObserver(Observer):
    """The opinions at the steps that `keep_opinions` asks for, and at the last."""

    name = "opinions"
    schema = SCHEMAS[name]

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self._thinning = thinning.Thinning(spec)
        # Any step may turn out to be the last, or the one before it after Ctrl-C. Their arrays are not yet reused.
        self._recent: dict[int, tuple[Segment, Floats] | None] = {}

    def observe(self, state: State) -> Floats | None:
        is_kept = _keeps_opinions(state, self._thinning, state.opinions.copy)
        self._recent[state.step % 2] = None if is_kept else (state.segment, state.credal)
        return state.opinions.copy() if is_kept else None

    def size(self, observation: Floats) -> int:
        return observation.size // 10

    def held_back(self, last_step: int) -> Iterator[Record]:
        held = self._thinning.reserve(last_step)
        last = self._recent[last_step % 2]
        if last is not None and last_step not in held:
            segment, credal = last
            held[last_step] = segment, transposed(credal)
        for step, (segment, opinions) in held.items():
            yield Record(step, segment, {self.name: opinions})

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Floats]) -> Columns:
        agents, arguments = observations[0].shape
        starts = pa.array(np.arange(0, agents * arguments + 1, arguments, dtype=np.int32))
        return {
            "step": np.repeat(steps, agents),
            "agent": pa.chunked_array([segment.agents] * len(steps)),
            # The table shares the arrays' memory.
            "opinion": pa.chunked_array([pa.ListArray.from_arrays(starts, own.ravel()) for own in observations]),
        }


class DensityObserver(Observer):
    """How many agents are at each level, at some of the steps whose opinions are not kept.

    A crowd has them at the other steps too, so that a plot need not read its opinions back.
    """

    name = "densities"
    schema = SCHEMAS[name]

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self.is_needed = not options.only_last_step
        self._thinning, self._opinion_steps = thinning.Thinning(spec), thinning.Thinning(spec)

    def observe(self, state: State) -> Counts | None:
        if _keeps_opinions(state, self._opinion_steps, lambda: None):
            return density(state.credal) if state.credal.size > thinning.VALUES_KEPT else None
        # As often as fits in as many bytes as the kept opinions take. A count is half as large as an opinion.
        size = max(len(state.credal) * BINS // 2, thinning.VALUES_KEPT // MOST_DENSITIES)
        return density(state.credal) if self._thinning.keeps(state, size, lambda: density(state.credal)) else None

    def held_back(self, last_step: int) -> Iterator[Record]:
        with_opinions = {last_step, *self._opinion_steps.reserve(last_step)}
        for step, (segment, counts) in self._thinning.reserve(last_step).items():
            if step not in with_opinions:
                yield Record(step, segment, {self.name: counts})

    def columns(self, segment: Segment, steps: Sequence[int], observations: Sequence[Counts]) -> Columns:
        return {
            "step": np.repeat(steps, len(segment.arguments)),
            "argument": repeated(segment.arguments, len(steps)),
            "agents": pa.FixedSizeListArray.from_arrays(np.concatenate(observations).ravel(), BINS),
        }


def _keeps_opinions(state: State, schedule: thinning.Thinning, for_reserve: Callable[[], Any]) -> bool:
    every = state.spec.settings.keep_opinions
    if every == "auto":
        return schedule.keeps(state, state.credal.size, for_reserve)
    return every == "all" or state.step % every == 0
