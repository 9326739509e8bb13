"""Interval iteration: the limit on a cycle, where a lower bound rising from 0 and an upper one falling from 1 meet.

A lower bound comes from the supporters' lower bounds and the attackers' upper ones, and the reverse. Every trajectory
ends up between them, so where they meet it ends there.
"""

from collections.abc import Callable, Sequence
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints, Ragged, pack
from credalsim._kernels.lanes import Vector, filled_tile, greatest, load_tile, store_tile
from credalsim.argumentation.strength.bipolar.lane_queue import ALL_LANES, lanes_where, pop_lane
from credalsim.argumentation.strength.bipolar.update import Pieces, Update, subroutine
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links, Parents
from credalsim.argumentation.strength.sweep_order import blocks_of, inner_links, update_order

CLOSED_GAP = 2e-14
# Bounds that close by less than this factor per sweep are left to the integrators.
SLOWEST_CLOSING, FREE_SWEEPS = 0.75, 6
TILES = 5
AGENT, ALLOWED_GAP = range(2)


class Sweeps(NamedTuple):
    """Strong components are runs of blocks, and blocks are runs of `members`, which are updated together.

    Each component also has its `inputs`, the parents outside it, and the number of the system that it belongs to.
    """

    component_starts: Ints
    block_starts: Ints
    members: Ints
    inputs: Ragged
    systems: Ints


def plan_sweeps(parents: Parents, components: Sequence[list[int]], systems: Sequence[int]) -> Sweeps:
    """Each component's order comes from its own links alone, so that alike ones get the same bits."""
    blocks, inputs = [], []
    for component in components:
        is_single = len(component) == 1
        blocks.append(
            [component] if is_single else blocks_of(component, update_order(inner_links(parents, [component])))
        )
        sources = {source for member in component for side in (0, 1) for source, _ in parents[2 * member + side]}
        inputs.append(sorted(sources.difference(component)))
    starts = np.cumsum([0, *map(len, blocks)], dtype=np.int64)
    return Sweeps(starts, *pack([block for own in blocks for block in own]), pack(inputs), np.array(systems, np.int64))


def interval_iteration(update: Update, aggregation: Aggregation, influence: Influence) -> Callable[..., None]:
    """Make the kernel that bounds each component in turn, reading its inputs from `out` and writing its limit there.

    Both are arguments x agents, as `base` is. `stuck`, systems x agents, marks those whose bounds do not meet.
    """

    def iterate(
        start: int,
        stop: int,
        links: Links,
        tiles: Floats,
        notes: Floats,
        scratch: Floats,
        sweeps: Sweeps,
        base: Floats,
        out: Floats,
        stuck: Flags,
    ) -> None:
        pieces = update, aggregation, influence
        scores, lower, upper = tiles[0], tiles[1], tiles[2]
        for component in range(len(sweeps.systems)):
            first_block, last_block = sweeps.component_starts[component], sweeps.component_starts[component + 1]
            block_starts = sweeps.block_starts[first_block : last_block + 1]
            members = sweeps.members[block_starts[0] : block_starts[-1]]
            inputs = sweeps.inputs.items[sweeps.inputs.starts[component] : sweeps.inputs.starts[component + 1]]
            is_stuck = stuck[sweeps.systems[component]]
            waiting, busy, free = start, 0, ALL_LANES
            while True:
                while free and waiting < stop:
                    if not is_stuck[waiting]:
                        lane, free = pop_lane(free)
                        for row in members:
                            scores[row, lane], lower[row, lane], upper[row, lane] = base[row, waiting], 0.0, 1.0
                        for row in inputs:
                            scores[row, lane] = score = base[row, waiting]
                            lower[row, lane] = upper[row, lane] = 0.0 if isnan(score) else out[row, waiting]
                        notes[AGENT, lane], notes[ALLOWED_GAP, lane] = waiting, SLOWEST_CLOSING**-FREE_SWEEPS
                        busy |= 1 << lane
                    waiting += 1
                if not busy:
                    break
                gap = _sweep(pieces, links, block_starts, sweeps.members, tiles, scratch)
                allowed = load_tile(notes, ALLOWED_GAP) * SLOWEST_CLOSING
                store_tile(notes, ALLOWED_GAP, allowed)
                closed = lanes_where(gap <= CLOSED_GAP)
                done = busy & (closed | ~lanes_where(gap <= allowed))
                busy, free = busy & ~done, free | done
                while done:
                    lane, done = pop_lane(done)
                    agent = int(notes[AGENT, lane])
                    is_stuck[agent] = not closed >> lane & 1
                    for row in members:
                        middle = lower[row, lane] + (upper[row, lane] - lower[row, lane]) / 2
                        out[row, agent] = nan if isnan(scores[row, lane]) else middle

    return iterate


@subroutine  # type: ignore[untyped-decorator]
def _sweep(pieces: Pieces, links: Links, block_starts: Ints, members: Ints, tiles: Floats, scratch: Floats) -> Vector:
    """Update both bounds of some blocks in place, and return the widest gap."""
    scores, lower, upper, next_lower, next_upper = tiles[0], tiles[1], tiles[2], tiles[3], tiles[4]
    gap = filled_tile(0)
    for block in range(len(block_starts) - 1):
        begin, last = block_starts[block], block_starts[block + 1] - 1
        for place in range(begin, last + 1):
            low = pieces[0](pieces, links, members[place], scores, lower, upper, scratch)
            high = pieces[0](pieces, links, members[place], scores, upper, lower, scratch)
            gap = greatest(high - low, gap)
            # All but a block's last member wait until the others have read their old bounds.
            store_tile(lower if place == last else next_lower, members[place], low)
            store_tile(upper if place == last else next_upper, members[place], high)
        for place in range(begin, last):
            store_tile(lower, members[place], load_tile(next_lower, members[place]))
            store_tile(upper, members[place], load_tile(next_upper, members[place]))
    return gap
