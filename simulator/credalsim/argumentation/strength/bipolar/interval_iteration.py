"""Interval iteration: the limit on a cycle, where a lower bound rising from 0 and an upper one falling from 1 meet."""

from collections.abc import Callable

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.lanes import LANES, greatest, load, store, where
from credalsim.argumentation.strength.bipolar.update import VALUES_PER_BATCH, update_argument
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links

CLOSED_GAP = 2e-14
# Bounds that close by less than this factor per iteration are left to the integrator.
SLOWEST_CLOSING, CHECK_EVERY = 0.92, 16
AGENTS_PER_BATCH = 256


def interval_iteration(aggregation: Aggregation, influence: Influence) -> Callable[..., None]:
    """Make the kernel that bounds each strong component in turn, and marks the agents whose bounds do not meet.

    A lower bound comes from the supporters' lower bounds and the attackers' upper ones, and the reverse. Where they
    meet, every trajectory ends there. A cycle's members are updated together, so that symmetric ones tie.
    """

    def iterate(
        start: int, stop: int, links: Links, starts: Ints, members: Ints, base: Floats, out: Floats, stuck: Ints
    ) -> None:
        size = len(base)
        lanes = max(1, min(AGENTS_PER_BATCH, stop - start, VALUES_PER_BATCH // size))
        # The lower bounds, the upper bounds and the base scores.
        table, updates = np.empty((3, size, lanes)), np.empty((2, len(members), lanes))
        totals, gap, last_gap = np.empty((2, lanes)), np.empty(lanes), np.empty(lanes)
        moving, agents = np.empty(lanes), np.empty(lanes, np.int64)
        for first in range(start, stop, lanes):
            count = min(lanes, stop - first)
            for lane in range(count):
                agents[lane] = first + lane
            for argument in range(size):
                for lane in range(count):
                    table[2, argument, lane] = score = base[argument, first + lane]
                    # Both bounds are NaN for no opinion.
                    table[0, argument, lane], table[1, argument, lane] = 0 * score, 0 * score + 1
            for component in range(len(starts) - 1):
                begin, end = starts[component], starts[component + 1]
                for lane in range(count):
                    moving[lane], last_gap[lane] = 1 - stuck[agents[lane]], 1.0
                iterations, width, anyone = 0, count, 1
                while anyone:
                    for member in range(begin, end):
                        row = members[member]
                        own = table[2, row, :width]
                        for side in range(2):
                            same, opposite, update = table[side], table[1 - side], updates[side, member]
                            update_argument(aggregation, influence, links, row, own, same, opposite, totals, update)
                    for lane in range(width):
                        gap[lane] = 0.0
                    for member in range(begin, end):
                        # A finished agent is left alone, so its result does not depend on who shares its batch.
                        for lane in range(0, width, LANES):
                            at, is_moving = members[member] * lanes + lane, load(moving, lane) > 0
                            low = where(is_moving, load(updates, member * lanes + lane), load(table, at))
                            high = load(updates, (len(members) + member) * lanes + lane)
                            high = where(is_moving, high, load(table, size * lanes + at))
                            store(table, at, low, width - lane)
                            store(table, size * lanes + at, high, width - lane)
                            store(gap, lane, greatest(high - low, load(gap, lane)), width - lane)
                    iterations, anyone = iterations + 1, 0
                    checked = iterations % CHECK_EVERY == 0
                    for lane in range(width - 1, -1, -1):
                        is_open = moving[lane] > 0 and gap[lane] > CLOSED_GAP
                        if is_open and checked:
                            is_open = gap[lane] <= SLOWEST_CLOSING**CHECK_EVERY * last_gap[lane]
                            last_gap[lane] = gap[lane]
                            stuck[agents[lane]] |= not is_open
                        moving[lane], anyone = is_open, anyone | is_open
                        # Once the iterations have cost more than a move does, those who are done make way for the slow.
                        if not is_open and iterations * (end - begin) > size:
                            width -= 1
                            agents[lane], agents[width] = agents[width], agents[lane]
                            moving[lane], last_gap[lane] = moving[width], last_gap[width]
                            for layer in range(3):
                                for row in range(size):
                                    done = table[layer, row, lane]
                                    table[layer, row, lane], table[layer, row, width] = table[layer, row, width], done
                for member in range(begin, end):
                    low_ends, high_ends = table[0, members[member]], table[1, members[member]]
                    for lane in range(count):
                        middle = low_ends[lane] + (high_ends[lane] - low_ends[lane]) / 2
                        out[members[member], agents[lane]] = low_ends[lane] = high_ends[lane] = middle

    return iterate
