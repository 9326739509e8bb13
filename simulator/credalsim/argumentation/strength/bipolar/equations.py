"""The update function f of a bipolar semantics on one graph, and the kernels that solve s = f(s)."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from numba.core.errors import NumbaError
from numba.extending import register_jitable

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.compiled import JIT_IS_DISABLED, borrowing_kernel, kernel, uncached_kernel
from credalsim._kernels.lanes import TILE
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.strength import formulas
from credalsim.argumentation.strength.bipolar import interval_iteration, relaxation, rosenbrock, runge_kutta
from credalsim.argumentation.strength.bipolar.update import (
    OUT_OF_RANGE,
    SCRATCH_ROWS,
    Pieces,
    Update,
    in_vectors,
    lane_by_lane,
    update_argument,
)
from credalsim.argumentation.strength.formulas import Aggregation, Influence, are_built_in
from credalsim.argumentation.strength.links import Links, Parents, as_graph, as_links
from credalsim.argumentation.strength.tiles import empty_tiles
from credalsim.errors import RuleError

# How often a method updates an argument, which tells whether threads would pay.
TYPICAL_UPDATES = 60
AGENTS_PER_BATCH, NOTES = 512, 8

Factory = Callable[[Update, Aggregation, Influence], Callable[..., None]]


class Equations:
    """Applies f, or looks for the limit of ds/dt = f(s) - s, for many agents.

    The methods that follow trajectories take arrays of agents x arguments, in which no opinion has the state 0.
    """

    def __init__(self, parents: Parents, aggregation: Aggregation, influence: Influence) -> None:
        self.graph, self._links = as_graph(parents), as_links(parents)
        self.is_built_in = are_built_in(aggregation, influence)
        self._pieces = _pieces(aggregation, influence)

    def apply(self, order: Ints, base: Floats, strengths: Floats) -> None:
        """Update some arguments in place, each seeing those before it. Arrays are arguments x agents."""
        if len(order):
            task, agents = _kernel(_application, self._pieces), range(base.shape[1])
            with _compiling():
                parallel_for(task, agents, 4 * len(order) * len(agents), self._links, order, base, strengths)
        if not self.is_built_in:
            _check_range(strengths[order][~np.isnan(base[order])])

    def iterate_intervals(self, sweeps: interval_iteration.Sweeps, base: Floats, out: Floats, stuck: Flags) -> None:
        """See `interval_iteration`. It needs built-in functions, since a user's own need not be monotone."""
        tiles, agents = interval_iteration.TILES, base.shape[1]
        self._run(interval_iteration.interval_iteration, tiles, agents, sweeps, base, out, stuck)

    def integrate(self, method: runge_kutta.Method, base: Floats, states: Floats) -> tuple[Floats, Flags]:
        """Move `states` along their trajectories. Return their rates, and who is at rest."""
        rates, at_rest = np.empty(base.shape), np.empty(len(base), bool)
        self._run(runge_kutta.runge_kutta, runge_kutta.TILES, len(base), method, base, states, rates, at_rest)
        return rates, at_rest

    def relax(self, base: Floats, states: Floats, is_sure: Flags) -> None:
        """Move `states` from near their limits to them, for the marked agents. Only those who pass stay marked."""
        self._run(relaxation.relaxation, relaxation.TILES, len(base), base, states, is_sure)

    def integrate_stiffly(self, base: Floats, states: Floats, active: Flags) -> Flags:
        """Move the `active` ones of the `states` much further. Return which of them reach a limit."""
        settled = np.zeros(base.shape, bool)
        self._run(rosenbrock.rosenbrock, rosenbrock.TILES, len(base), base, states, active, settled)
        return settled

    def _run(self, make: Factory, tiles: int, agents: int, *arguments: Any) -> None:
        size, method = len(self.graph.nodes), _kernel(make, self._pieces)

        def task(start: int, stop: int) -> None:
            room = empty_tiles(NOTES + SCRATCH_ROWS + tiles * size)
            room.fill(0)
            notes, scratch, rest = room[:NOTES], room[NOTES : NOTES + SCRATCH_ROWS], room[NOTES + SCRATCH_ROWS :]
            method(start, stop, self._links, rest.reshape(tiles, size, TILE), notes, scratch, *arguments)
            if not self.is_built_in:
                _check_range(scratch[OUT_OF_RANGE])

        with _compiling():
            parallel_for(task, range(agents), TYPICAL_UPDATES * size * agents)


def _application(_: Update, aggregation: Aggregation, influence: Influence) -> Callable[..., None]:
    def apply(start: int, stop: int, links: Links, order: Ints, base: Floats, strengths: Floats) -> None:
        totals = np.empty((2, AGENTS_PER_BATCH))
        for first in range(start, stop, AGENTS_PER_BATCH):
            for row in order:
                out = strengths[row, first : min(first + AGENTS_PER_BATCH, stop)]
                update_argument(aggregation, influence, links, row, first, base, strengths, strengths, totals, out)

    return apply


def _pieces(aggregation: Aggregation, influence: Influence) -> Pieces:
    _register(aggregation)
    _register(influence)
    take_vectors = are_built_in(aggregation, influence) and (aggregation, influence) != formulas.ODDS_IN_LOGARITHMS
    return in_vectors if take_vectors and not JIT_IS_DISABLED else lane_by_lane, aggregation, influence


@cache
def _kernel(make: Factory, pieces: Pieces) -> Callable[..., None]:
    """A method, with the two functions compiled in."""
    if not are_built_in(*pieces[1:]):
        return uncached_kernel(make(*pieces))
    return (kernel if make in (_application, rosenbrock.rosenbrock) else borrowing_kernel)(make(*pieces))


@cache
def _register(function: Callable[..., float]) -> None:
    register_jitable(error_model="numpy", forceinline=True)(function)


@contextmanager
def _compiling() -> Iterator[None]:
    try:
        yield
    except NumbaError as error:
        raise RuleError(f"numba cannot compile the aggregation or the influence: {error}") from None


def _check_range(strengths: Floats) -> None:
    if len(wrong := strengths[~((strengths >= 0) & (strengths <= 1))]):
        raise RuleError(f"the aggregation and influence gave the strength {wrong[0]}, which is outside [0, 1]")
