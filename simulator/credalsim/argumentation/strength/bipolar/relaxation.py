"""From near a resting point to the point itself, by long Euler steps, and a check that the way there did not matter.

Whatever their lengths, such steps are repelled by any point that repels ds/dt = f(s) - s. They do not keep to the
trajectory, though. So the agent is then pushed off the point, by more than a rough path errs, and must come back. One
who is on a continuum of resting points, or beside a watershed, does not.
"""

from collections.abc import Callable

from credalsim._kernels.arrays import Flags, Floats
from credalsim._kernels.lanes import filled_tile, greatest, least, load_tile, magnitude, store_tile, where
from credalsim.argumentation.strength.bipolar.lane_queue import ALL_LANES, fill_lane, lanes_where, pop_lane
from credalsim.argumentation.strength.bipolar.runge_kutta import AT_REST, STILL_GROWING
from credalsim.argumentation.strength.bipolar.update import Update, piece, store_rates
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links

FIRST_STEP, SHORTEST_STEP, LONGEST_STEP, MOST_STEPS = 0.5, 0.05, 3.0, 400
# A step leaves this share of the way to 0 or 1, since from exactly there a strength might never grow again.
MARGIN = 1 / 16
NEARBY, FASTEST = 0.05, 0.05
PUSH, NEARLY_BACK, BACK = 5e-3, 1e-9, 1e-7
GOLDEN_RATIO = (1 + 5**0.5) / 2
TILES = 4
AGENT, STEP, STEPS, RESTING_RATE = range(4)


def relaxation(update: Update, aggregation: Aggregation, influence: Influence) -> Callable[..., None]:
    """Make the kernel that moves `states` to their limits, and says for whom that is sure.

    They and `base` are agents x arguments.
    """

    def relax(
        start: int,
        stop: int,
        links: Links,
        tiles: Floats,
        notes: Floats,
        scratch: Floats,
        base: Floats,
        states: Floats,
        is_sure: Flags,
    ) -> None:
        pieces = update, aggregation, influence
        scores, state, rates, earlier = tiles[0], tiles[1], tiles[2], tiles[3]
        size, waiting, busy, free, pushed = len(scores), start, 0, ALL_LANES, 0
        while True:
            while free:
                while waiting < stop and not is_sure[waiting]:
                    waiting += 1
                lane, free = pop_lane(free)
                fill_lane(lane, waiting, stop, base, states, scores, state)
                notes[AGENT, lane], notes[STEPS, lane], notes[RESTING_RATE, lane] = waiting, 0.0, AT_REST
                busy, pushed, waiting = busy | int(waiting < stop) << lane, pushed & ~(1 << lane), waiting + 1
            if not busy:
                break

            rates, earlier = earlier, rates
            store_rates(pieces, links, scores, state, scratch, rates)
            rate, growth, along, squared = filled_tile(0), filled_tile(0), filled_tile(0), filled_tile(0)
            for argument in range(size):
                slope, before = load_tile(rates, argument), load_tile(earlier, argument)
                rate = greatest(magnitude(slope), rate)
                growth = greatest(slope - STILL_GROWING * load_tile(state, argument), growth)
                along, squared = along + before * (before - slope), squared + (before - slope) * (before - slope)
            # Barzilai and Borwein's length: that which would have left the least rate after the last step.
            step = least(greatest(load_tile(notes, STEP) * along / squared, SHORTEST_STEP), LONGEST_STEP)
            steps = load_tile(notes, STEPS) + 1
            step = where(steps > 1, step, FIRST_STEP)
            store_tile(notes, STEP, step)
            store_tile(notes, STEPS, steps)
            for argument in range(size):
                value = load_tile(state, argument)
                moved, lowest = value + step * load_tile(rates, argument), MARGIN * value
                store_tile(state, argument, least(greatest(moved, lowest), lowest + (1 - MARGIN)))

            resting = lanes_where(rate <= load_tile(notes, RESTING_RATE)) & (pushed | ~lanes_where(growth > 0))
            done = busy & (resting | lanes_where(steps > MOST_STEPS) | lanes_where(rate > FASTEST))
            while done:
                lane, done = pop_lane(done)
                agent, was_pushed = int(notes[AGENT, lane]), pushed >> lane & 1
                distance = 0.0
                for argument in range(size):
                    distance = max(abs(state[argument, lane] - states[agent, argument]), distance)
                is_sure[agent] = resting >> lane & 1 and distance <= (BACK if was_pushed else NEARBY)
                if is_sure[agent] and not was_pushed:
                    for argument in range(size):
                        limit, rough = state[argument, lane], states[agent, argument]
                        states[agent, argument] = limit
                        if scores[argument, lane] >= 0:
                            state[argument, lane] = _pushed(limit, rough, argument)
                    notes[STEPS, lane], notes[RESTING_RATE, lane], pushed = 0.0, NEARLY_BACK, pushed | 1 << lane
                else:
                    busy, free = busy & ~(1 << lane), free | 1 << lane

    return relax


@piece  # type: ignore[untyped-decorator]
def _pushed(limit: float, rough: float, argument: int) -> float:
    """Back past the end of the rough path, and inward by an amount that differs for each argument."""
    turns = GOLDEN_RATIO * argument * argument
    push = PUSH * (0.5 + turns - int(turns))
    return min(max(2 * rough - limit, 0.0), 1.0) + (push if limit < 0.5 else -push)
