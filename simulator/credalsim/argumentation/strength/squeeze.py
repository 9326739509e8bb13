"""The limit on a cycle, where bounds that close in from 0 and from 1 meet."""

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import inlined
from credalsim._kernels.lanes import LANES, greatest, load, store, where
from credalsim.argumentation.strength.pieces import Aggregation, Influence
from credalsim.argumentation.strength.update import VALUES_PER_SLAB, Links, update_argument

CLOSED = 2e-14
# Bounds that close more slowly than this, after the first sweeps, are left to the integrator.
SLOWEST_CLOSING, FREE_SWEEPS = 0.92, 16
AGENTS_PER_SLAB = 256


@inlined
def close_in(
    aggregation: Aggregation,
    influence: Influence,
    start: int,
    stop: int,
    links: Links,
    stages: Ints,
    members: Ints,
    base: Floats,
    out: Floats,
    stuck: Ints,
) -> None:
    """Close in on each stage's strengths from 0 and from 1, and mark the agents whose bounds do not meet.

    A lower bound comes from the supporters' lower bounds and the attackers' upper ones, and the reverse. Where they
    meet, every trajectory ends there. A cycle's members are updated together, so that symmetric ones tie.
    """
    size = len(base)
    lanes = max(1, min(AGENTS_PER_SLAB, stop - start, VALUES_PER_SLAB // size))
    # The lower bounds, the upper bounds and the base scores.
    held, updates = np.empty((3, size, lanes)), np.empty((2, len(members), lanes))
    totals, gap, last_gap = np.empty((2, lanes)), np.empty(lanes), np.empty(lanes)
    moving, agents = np.empty(lanes), np.empty(lanes, np.int64)
    for first in range(start, stop, lanes):
        filled = min(lanes, stop - first)
        for lane in range(filled):
            agents[lane] = first + lane
        for argument in range(size):
            for lane in range(filled):
                held[2, argument, lane] = score = base[argument, first + lane]
                held[0, argument, lane], held[1, argument, lane] = 0 * score, 0 * score + 1  # NaN for no opinion
        for stage in range(len(stages) - 1):
            begin, end = stages[stage], stages[stage + 1]
            for lane in range(filled):
                moving[lane], last_gap[lane] = 1 - stuck[agents[lane]], 1.0
            sweeps, width, anyone = 0, filled, 1
            while anyone:
                for member in range(begin, end):
                    own = held[2, members[member], :width]
                    for side in range(2):
                        same, opposite, update = held[side], held[1 - side], updates[side, member]
                        update_argument(
                            aggregation, influence, links, members[member], own, same, opposite, totals, update
                        )
                for lane in range(width):
                    gap[lane] = 0.0
                for member in range(begin, end):
                    # An agent who has finished is left alone, so its result does not depend on who shares its slab.
                    for lane in range(0, width, LANES):
                        at, is_moving = members[member] * lanes + lane, load(moving, lane) > 0
                        low = where(is_moving, load(updates, member * lanes + lane), load(held, at))
                        high = load(updates, (len(members) + member) * lanes + lane)
                        high = where(is_moving, high, load(held, size * lanes + at))
                        store(held, at, low, width - lane)
                        store(held, size * lanes + at, high, width - lane)
                        store(gap, lane, greatest(high - low, load(gap, lane)), width - lane)
                sweeps, anyone = sweeps + 1, 0
                checked = sweeps % FREE_SWEEPS == 0
                for lane in range(width - 1, -1, -1):
                    is_open = moving[lane] > 0 and gap[lane] > CLOSED
                    if is_open and checked:
                        is_open, last_gap[lane] = gap[lane] <= SLOWEST_CLOSING**FREE_SWEEPS * last_gap[lane], gap[lane]
                        stuck[agents[lane]] |= not is_open
                    moving[lane], anyone = is_open, anyone | is_open
                    # Once the sweeps have cost more than a move does, those who are done make way for the slow.
                    if not is_open and sweeps * (end - begin) > size:
                        width -= 1
                        agents[lane], agents[width] = agents[width], agents[lane]
                        moving[lane], last_gap[lane] = moving[width], last_gap[width]
                        for part in range(3):
                            for row in range(size):
                                held[part, row, lane], held[part, row, width] = (
                                    held[part, row, width],
                                    held[part, row, lane],
                                )
            for member in range(begin, end):
                low_ends, high_ends = held[0, members[member]], held[1, members[member]]
                for lane in range(filled):
                    middle = low_ends[lane] + (high_ends[lane] - low_ends[lane]) / 2
                    out[members[member], agents[lane]] = low_ends[lane] = high_ends[lane] = middle
