"""A stiff integrator, for limits that are approached too slowly for explicit steps: as slowly as 1/t.

It is RODAS3, a Rosenbrock method of order 3, and takes one agent at a time. Most strengths are at rest by now, and are
held there, which keeps the linear systems small. If one of those ever stirs, it is released and the agent starts again.
"""

from collections.abc import Callable
from math import isnan

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.compiled import borrowing_kernel, subroutine
from credalsim._kernels.linear import factorise, solve_factorised
from credalsim.argumentation.strength.bipolar.runge_kutta import AT_REST, STILL_GROWING
from credalsim.argumentation.strength.bipolar.slopes import store_slopes
from credalsim.argumentation.strength.bipolar.update import Pieces, Update, rate_of_one
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links

MOST_ARGUMENTS, MOST_STEPS = 2_000, 2_000
STEP_ERROR, STEP_ERROR_SHARE, LEAST_ERROR = 1e-7, 0.02, 2e-9
# A strength has a limit when it has hardly moved while the time grew fourfold.
FIRST_CHECK, LAST_CHECK, CHECK_EVERY = 1e7, 1e11, 4
LARGEST_DRIFT, LARGEST_RATE = 5e-7, 1e-11
# A step leaves this share of the way to 0, since from exactly there a strength might never grow again.
MARGIN = 1 / 16
# A strength between these sizes may be only the rounding error of a difference, and so rise and fall by chance.
LEAST_NOISE, MOST_NOISE = 1e-20, 1e-13
# Speeding up is a rate this many times the slowest so far, and too great to be only rounding.
SPEEDING_UP, LEAST_SPEED = 100.0, 1e-5
TILES = 0

GAMMA = 0.5
# For each stage, the weights on the earlier ones: in its point, and in its right-hand side. The last point is the
# result, and the last stage its error.
POINTS = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [2, 0, 0, 0], [2, 0, 1, 0], [2, 0, 1, 1]], float)
CARRIED = np.array([[0, 0, 0], [4, 0, 0], [1, -1, 0], [1, -1, -8 / 3]])
STAGES = len(CARRIED)


def rosenbrock(update: Update, aggregation: Aggregation, influence: Influence) -> Callable[..., None]:
    """Make the kernel that moves the `active` ones of the `states` on, and marks those that reach a limit as `settled`.

    All are agents x arguments. It also marks each agent who `sped_up` on the way.
    """

    def integrate(
        start: int,
        stop: int,
        links: Links,
        tiles: Floats,
        notes: Floats,
        scratch: Floats,
        base: Floats,
        states: Floats,
        active: Flags,
        settled: Flags,
        sped_up: Flags,
    ) -> None:
        pieces = update, aggregation, influence
        count = base.shape[1]
        moving, places, slopes = np.empty(count, np.int64), np.empty(count, np.int64), np.empty((2, len(links.sources)))
        held, point = np.empty(count, np.bool_), np.empty(count)
        for agent in range(start, stop):
            for argument in range(count):
                held[argument] = active[agent, argument]
            is_through = False
            while not is_through:
                size = 0
                for argument in range(count):
                    point[argument] = states[agent, argument]
                    is_moving = active[agent, argument] and not held[argument]
                    places[argument], settled[agent, argument] = size if is_moving else -1, held[argument]
                    moving[size], size = argument, size + is_moving
                if size > MOST_ARGUMENTS:
                    break
                room = np.empty((size, size)), np.empty((STAGES + 5, size)), np.empty(size, np.int64), places, slopes
                is_through, sped_up[agent] = _follow(
                    pieces,
                    links,
                    base[agent],
                    point,
                    scratch,
                    moving[:size],
                    held,
                    states[agent],
                    settled[agent],
                    *room,
                )

    return integrate


@subroutine
def _follow(
    pieces: Pieces,
    links: Links,
    base: Floats,
    point: Floats,
    scratch: Floats,
    moving: Ints,
    held: Flags,
    result: Floats,
    settled: Flags,
    matrix: Floats,
    vectors: Floats,
    pivots: Ints,
    places: Ints,
    slopes: Floats,
) -> tuple[bool, bool]:
    """Return whether the agent got through, and whether it sped up.

    It stops, with the `result` untouched, as soon as one of the `held` strengths has to be released. `point` has all
    the strengths, where the other vectors have only those that are `moving`.
    """
    state, rate, ahead, checked, rising, stages = (
        vectors[0],
        vectors[1],
        vectors[2],
        vectors[3],
        vectors[4],
        vectors[5:],
    )
    size, time, step, check = len(moving), 0.0, 1.0, FIRST_CHECK
    slowest, sped_up = np.inf, False
    for own in range(size):
        state[own], checked[own], rising[own] = result[moving[own]], np.nan, 0.0
    for _ in range(MOST_STEPS):
        _store_rate(pieces, links, base, point, scratch, moving, state, rate)
        if _release(pieces, links, base, point, scratch, held):
            return False, False
        speed = 0.0
        for own in range(size):
            speed = max(abs(rate[own]), speed)
        slowest, sped_up = min(speed, slowest), sped_up or speed > max(SPEEDING_UP * slowest, LEAST_SPEED)
        if time >= check:
            if _check_limits(state, rate, checked, time, moving, settled) or time > LAST_CHECK:
                break
            check = CHECK_EVERY * time
        step = min(step, _doubling_time(state, rate, rising))
        for own in range(size):
            row = matrix[own]
            row.fill(0)
            row[own] = 1 + 1 / (GAMMA * step)
            argument = moving[own]
            store_slopes(pieces, links, argument, base, point, slopes)
            for link in range(links.starts[2 * argument], links.starts[2 * argument + 2]):
                if places[links.sources[link]] >= 0:
                    row[places[links.sources[link]]] -= slopes[0, link]
        factorise(matrix, pivots)
        for stage in range(STAGES):
            if stage > 1:
                _store_rate(pieces, links, base, point, scratch, moving, ahead, stages[stage])
            for own in range(size):
                total = stages[stage, own] if stage > 1 else rate[own]
                for earlier in range(stage):
                    total += CARRIED[stage, earlier] / step * stages[earlier, own]
                stages[stage, own] = total
            solve_factorised(matrix, pivots, stages[stage])
            for own in range(size):
                total = 0.0
                for earlier in range(stage + 1):
                    total += POINTS[stage + 1, earlier] * stages[earlier, own]
                ahead[own] = state[own] + total
        share = _error_share(state, ahead, stages[STAGES - 1])
        if share <= 1:
            time += step
            for own in range(size):
                state[own] = min(max(ahead[own], MARGIN * state[own]), 1.0)
        step *= min(max(0.85 / np.cbrt(share), 0.2), 5.0)
    _store_tied(state, moving, result)
    return True, sped_up


@subroutine
def _release(pieces: Pieces, links: Links, base: Floats, point: Floats, scratch: Floats, held: Flags) -> bool:
    """Release the strengths that are not at rest at this point, and say whether there were any."""
    any_released = False
    for argument in range(len(held)):
        if held[argument]:
            rate = rate_of_one(pieces, links, argument, base, point, scratch)
            if abs(rate) > AT_REST or rate > STILL_GROWING * point[argument]:
                held[argument], any_released = False, True
    return any_released


@subroutine
def _store_rate(
    pieces: Pieces,
    links: Links,
    base: Floats,
    point: Floats,
    scratch: Floats,
    moving: Ints,
    state: Floats,
    rate: Floats,
) -> None:
    """Outside [0, 1], f is what it is at the edge. The state is left in `point`."""
    for own in range(len(moving)):
        point[moving[own]] = min(state[own], 1.0) if state[own] > 0 else 0.0
    for own in range(len(moving)):
        rate[own] = rate_of_one(pieces, links, moving[own], base, point, scratch) + (point[moving[own]] - state[own])


@borrowing_kernel
def _store_tied(state: Floats, moving: Ints, result: Floats) -> None:
    """Elimination rounds symmetric arguments apart. Those that came in equal, and still nearly are, leave equal."""
    for own in range(len(state) - 1, -1, -1):
        twin = 0
        while twin < own and (
            result[moving[twin]] != result[moving[own]] or abs(state[twin] - state[own]) > STEP_ERROR
        ):
            twin += 1
        result[moving[own]] = state[twin]


@borrowing_kernel
def _doubling_time(state: Floats, rate: Floats, rising: Floats) -> float:
    """Of the fastest tiny strength. Those are too small to show in the error, and a long step would damp them."""
    shortest = np.inf
    for own in range(len(state)):
        is_real = rising[own] > 0 or not LEAST_NOISE < state[own] + rate[own] < MOST_NOISE
        rising[own] = is_real and 0 < rate[own] <= 100 * state[own] and state[own] < STEP_ERROR
        if rising[own]:
            shortest = min(state[own] / rate[own], shortest)
    return shortest


@borrowing_kernel
def _error_share(state: Floats, ahead: Floats, errors: Floats) -> float:
    """A step's error, over what is allowed. That shrinks with the step's change, so that no limit is overshot."""
    error = change = 0.0
    for own in range(len(state)):
        if isnan(ahead[own]):
            return np.inf
        error, change = max(abs(errors[own]), error), max(abs(ahead[own] - state[own]), change)
    return error / min(STEP_ERROR, STEP_ERROR_SHARE * change + LEAST_ERROR)


@borrowing_kernel
def _check_limits(state: Floats, rate: Floats, checked: Floats, time: float, moving: Ints, settled: Flags) -> bool:
    """Compare the strengths with those last `checked`, and say whether all have settled."""
    are_settled = True
    for own in range(len(state)):
        is_growing = state[own] > 2 * checked[own] and 0 < rate[own] * time < 100 * state[own]
        is_steady = abs(state[own] - checked[own]) <= LARGEST_DRIFT and abs(rate[own]) <= LARGEST_RATE
        settled[moving[own]], checked[own] = is_steady and not is_growing, state[own]
        are_settled &= settled[moving[own]]
    return are_settled
