"""The update function f of a bipolar semantics on one graph, and the kernels that solve s = f(s)."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
from numba.core.errors import NumbaError
from numba.extending import register_jitable

from credalsim._kernels.arrays import Flags, Floats, Ints, Ragged, pack
from credalsim._kernels.compiled import JIT_IS_DISABLED, borrowing_kernel, kernel, uncached_kernel
from credalsim._kernels.lanes import TILE
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.strength import formulas
from credalsim.argumentation.strength.bipolar import interval_iteration, relaxation, rosenbrock, runge_kutta
from credalsim.argumentation.strength.bipolar.runge_kutta import Ends, Method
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
from credalsim.argumentation.strength.links import Links, Parents, as_graph, as_links, strong_components
from credalsim.argumentation.strength.sweep_order import component_blocks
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
        self._parents, self.components = parents, strong_components(self.graph.edges, self.graph.nodes)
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

    def integrate(self, method: Method, base: Floats, states: Floats, until: Floats | None = None) -> Ends:
        """Move `states` along their trajectories, to the method's horizon at most, or `until` each agent's own time."""
        agents = len(base)
        ends = Ends(np.empty(base.shape), *np.empty((2, agents), bool), *np.empty((2, agents)))
        until = np.full(agents, method.horizon) if until is None else until
        self._run(runge_kutta.runge_kutta, runge_kutta.TILES, agents, method, base, states, until, ends)
        return ends

    def relax(self, base: Floats, states: Floats, is_sure: Flags) -> None:
        """Move `states` from near their limits to them, for the marked agents. Only those who pass stay marked."""
        # Straight pieces make continua of resting points, along which a sweep moves an agent by about its rate.
        sweeps = self._blocks, relaxation.HARMLESS_RATE if self._pieces[2] is formulas.linear else np.inf
        self._run(relaxation.relaxation, relaxation.TILES, len(base), *sweeps, base, states, is_sure)

    def integrate_stiffly(self, base: Floats, states: Floats, active: Flags) -> tuple[Flags, Flags]:
        """Move the `active` ones of the `states` much further. Return which of them reach a limit, and who sped up."""
        settled, sped_up = np.zeros(base.shape, bool), np.zeros(len(base), bool)
        if active.any():  # which spares most runs the compiling
            self._run(rosenbrock.rosenbrock, rosenbrock.TILES, len(base), base, states, active, settled, sped_up)
        return settled, sped_up

    @cached_property
    def _blocks(self) -> Ragged:
        return pack(list(chain.from_iterable(component_blocks(self._parents, self.components))))

    def _run(self, make: Factory, tiles: int, agents: int, *arguments: Any) -> None:
        if not agents:
            return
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
