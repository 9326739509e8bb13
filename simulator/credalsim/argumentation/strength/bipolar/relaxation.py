"""From near a resting point to the point itself, and a check that the way there did not matter.

Damped sweeps, which update the arguments in place, get there several times sooner than any steps along the trajectory.
They can also settle where ds/dt = f(s) - s would not. So the agent is then pushed off the point, by more than a rough
path errs, and must come back by Euler steps. Whatever their lengths, those are repelled by any point that repels the
trajectory. One who is on a continuum of resting points, or beside a watershed, does not come back either.
"""

from collections.abc import Callable

from credalsim._kernels.arrays import Flags, Floats, Ragged
from credalsim._kernels.compiled import inlined_subroutine, subroutine
from credalsim._kernels.lanes import Vector, filled_tile, greatest, least, load_tile, magnitude, store_tile, where
from credalsim.argumentation.strength.bipolar.lane_queue import ALL_LANES, fill_lane, lanes_where, pop_lane
from credalsim.argumentation.strength.bipolar.runge_kutta import AT_REST, STILL_GROWING
from credalsim.argumentation.strength.bipolar.update import Pieces, Update
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links

# A step under 1 stops short of 0 and 1, from where a strength might never move again. It also needs no clipping, which
# could carry an agent along a continuum of resting points to its end, both before the push and after it.
FIRST_STEP, SHORTEST_STEP, LONGEST_STEP, MOST_STEPS = 0.5, 0.1, 0.9, 400
# Sweeps gain from long steps, so theirs shorten only if the rates swing, as where many arguments are updated together.
SWEEP_ALLOWANCE = 1.7
STEPS_PER_CHECK = 4  # a check costs about as much as a step
NEARBY, FASTEST, HARMLESS_RATE = 0.05, 0.05, 1e-6
PUSH, BACK, STALLED = 5e-3, 1e-7, 1e-9
GOLDEN_RATIO = (1 + 5**0.5) / 2
TILES = 5
AGENT, STEP, STEPS, IS_SWEPT = range(4)


def relaxation(update: Update, aggregation: Aggregation, influence: Influence) -> Callable[..., None]:
    """Make the kernel that moves `states` to their limits, and says for whom that is sure.

    They and `base` are agents x arguments. Sweeps take the `blocks` of arguments in turn, and start once an agent's
    rate is down to `sweeping_rate`. Until then it takes Euler steps.
    """

    def relax(
        start: int,
        stop: int,
        links: Links,
        tiles: Floats,
        notes: Floats,
        scratch: Floats,
        blocks: Ragged,
        sweeping_rate: float,
        base: Floats,
        states: Floats,
        is_sure: Flags,
    ) -> None:
        pieces = update, aggregation, influence
        scores, state, rates, earlier, goal = tiles[0], tiles[1], tiles[2], tiles[3], tiles[4]
        size, waiting, busy, free, pushed = len(scores), start, 0, ALL_LANES, 0
        while True:
            while free:
                while waiting < stop and not is_sure[waiting]:
                    waiting += 1
                lane, free = pop_lane(free)
                fill_lane(lane, waiting, stop, base, states, scores, state)
                for argument in range(size):
                    goal[argument, lane] = state[argument, lane]
                notes[AGENT, lane], notes[STEP, lane] = waiting, FIRST_STEP
                notes[STEPS, lane] = notes[IS_SWEPT, lane] = 0.0
                busy, pushed, waiting = busy | int(waiting < stop) << lane, pushed & ~(1 << lane), waiting + 1
            if not busy:
                break

            is_swept, step = load_tile(notes, IS_SWEPT) > 0, load_tile(notes, STEP)
            at_once, at_the_end = where(is_swept, step, 0), where(is_swept, 0, step)
            for _ in range(STEPS_PER_CHECK):
                rates, earlier = earlier, rates
                _step(pieces, links, blocks, at_once, at_the_end, scores, state, scratch, rates)
            step = step * _best_share(rates, earlier)
            step = where(is_swept, SWEEP_ALLOWANCE * step, step)
            steps = load_tile(notes, STEPS) + STEPS_PER_CHECK
            store_tile(notes, STEP, greatest(least(step, LONGEST_STEP), SHORTEST_STEP))
            store_tile(notes, STEPS, steps)
            rate, growth, distance = filled_tile(0), filled_tile(0), filled_tile(0)
            for argument in range(size):
                slope, value = load_tile(rates, argument), load_tile(state, argument)
                rate, growth = greatest(magnitude(slope), rate), greatest(slope - STILL_GROWING * value, growth)
                distance = greatest(magnitude(value - load_tile(goal, argument)), distance)

            slowed = busy & ~pushed & ~lanes_where(is_swept) & lanes_where(rate <= sweeping_rate)
            while slowed:
                lane, slowed = pop_lane(slowed)
                notes[IS_SWEPT, lane] = 1.0

            resting = ~pushed & lanes_where(rate <= AT_REST) & ~lanes_where(growth > 0)
            arrived = resting & lanes_where(distance <= NEARBY)
            back = pushed & lanes_where(distance <= BACK)
            lost = pushed & lanes_where(rate <= STALLED) | lanes_where(steps > MOST_STEPS) | lanes_where(rate > FASTEST)
            done = busy & (resting | back | lost)
            while done:
                lane, done = pop_lane(done)
                agent = int(notes[AGENT, lane])
                if arrived >> lane & 1:
                    for argument in range(size):
                        limit, rough = state[argument, lane], goal[argument, lane]
                        states[agent, argument] = goal[argument, lane] = limit
                        if scores[argument, lane] >= 0:
                            state[argument, lane] = _pushed(limit, rough, argument)
                    notes[STEP, lane], notes[STEPS, lane], notes[IS_SWEPT, lane] = FIRST_STEP, 0.0, 0.0
                    pushed |= 1 << lane
                else:
                    is_sure[agent] = back >> lane & 1
                    busy, free = busy & ~(1 << lane), free | 1 << lane

    return relax


@subroutine
def _step(
    pieces: Pieces,
    links: Links,
    blocks: Ragged,
    at_once: Vector,
    at_the_end: Vector,
    base: Floats,
    state: Floats,
    scratch: Floats,
    rates: Floats,
) -> None:
    """Store the rates, and move by them: each block `at_once` for a sweep, or all `at_the_end` for an Euler step."""
    for block in range(len(blocks.starts) - 1):
        for place in range(blocks.starts[block], blocks.starts[block + 1]):
            argument = blocks.items[place]
            updated = pieces[0](pieces, links, argument, base, state, state, scratch)
            store_tile(rates, argument, updated - load_tile(state, argument))
        for place in range(blocks.starts[block], blocks.starts[block + 1]):
            argument = blocks.items[place]
            store_tile(state, argument, load_tile(state, argument) + at_once * load_tile(rates, argument))
    for argument in range(len(base)):
        store_tile(state, argument, load_tile(state, argument) + at_the_end * load_tile(rates, argument))


@inlined_subroutine
def _best_share(rates: Floats, earlier: Floats) -> Vector:
    """The share of the last step that would have left the least rate (Barzilai and Borwein)."""
    along, squared = filled_tile(0), filled_tile(0)
    for argument in range(len(rates)):
        before = load_tile(earlier, argument)
        change = before - load_tile(rates, argument)
        along, squared = along + before * change, squared + change * change
    return along / squared


@inlined_subroutine
def _pushed(limit: float, rough: float, argument: int) -> float:
    """Back past the end of the rough path, and inward by an amount that differs for each argument."""
    turns = GOLDEN_RATIO * argument * argument
    push = PUSH * (0.5 + turns - int(turns))
    return min(max(2 * rough - limit, 0.0), 1.0) + (push if limit < 0.5 else -push)
