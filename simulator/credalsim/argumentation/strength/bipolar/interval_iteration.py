"""Interval iteration: the limit on a cycle, where a lower bound rising from 0 and an upper one falling from 1 meet.

A lower bound comes from the supporters' lower bounds and the attackers' upper ones, and the reverse. Every trajectory
ends up between them, so where they meet it ends there.

Once they nearly meet, both are set to their middle. The same sweeps then iterate one point, which stays between the
bounds and settles much sooner than they would, since in a point the errors of supporters and attackers can cancel.
"""

from collections.abc import Callable, Sequence
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints, Ragged, pack
from credalsim._kernels.compiled import subroutine
from credalsim._kernels.lanes import Vector, filled_tile, greatest, load_tile, magnitude, store_tile
from credalsim.argumentation.strength.bipolar.lane_queue import ALL_LANES, lanes_where, pop_lane
from credalsim.argumentation.strength.bipolar.update import Pieces, Update
from credalsim.argumentation.strength.formulas import Aggregation, Influence
from credalsim.argumentation.strength.links import Links, Parents
from credalsim.argumentation.strength.sweep_order import component_blocks

NARROW_GAP, SETTLED = 1e-7, 4e-15
# Bounds that close by less than this factor per sweep are left to the integrators.
SLOWEST_CLOSING, FREE_SWEEPS = 0.87, 6
TILES = 5
AGENT, ALLOWED = range(2)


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
    """Lay out the sweeps over some strong components, each of which belongs to one of the `systems`."""
    blocks, inputs = component_blocks(parents, components), []
    for component in components:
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
            waiting, busy, free, apart = start, 0, ALL_LANES, ALL_LANES
            while True:
                while free and waiting < stop:
                    if not is_stuck[waiting]:
                        lane, free = pop_lane(free)
                        for row in members:
                            scores[row, lane], lower[row, lane], upper[row, lane] = base[row, waiting], 0.0, 1.0
                        for row in inputs:
                            scores[row, lane] = score = base[row, waiting]
                            lower[row, lane] = upper[row, lane] = 0.0 if isnan(score) else out[row, waiting]
                        notes[AGENT, lane], notes[ALLOWED, lane] = waiting, SLOWEST_CLOSING**-FREE_SWEEPS
                        busy |= 1 << lane
                    waiting += 1
                if not busy:
                    break
                doubt = _sweep(pieces, links, block_starts, sweeps.members, tiles, scratch)
                allowed = load_tile(notes, ALLOWED) * SLOWEST_CLOSING
                store_tile(notes, ALLOWED, allowed)
                settled = lanes_where(doubt <= SETTLED)
                done = busy & (settled | ~lanes_where(doubt <= allowed))
                narrow = apart & busy & lanes_where(doubt <= NARROW_GAP)
                busy, free, apart = busy & ~done, free | done, apart & ~narrow | done
                while narrow:
                    lane, narrow = pop_lane(narrow)
                    for row in members:
                        lower[row, lane] = upper[row, lane] = (lower[row, lane] + upper[row, lane]) / 2
                while done:
                    lane, done = pop_lane(done)
                    agent = int(notes[AGENT, lane])
                    is_stuck[agent] = not settled >> lane & 1
                    for row in members:
                        out[row, agent] = nan if isnan(scores[row, lane]) else lower[row, lane]

    return iterate


@subroutine
def _sweep(pieces: Pieces, links: Links, block_starts: Ints, members: Ints, tiles: Floats, scratch: Floats) -> Vector:
    """Update both bounds of some blocks in place, and return the widest gap or the greatest move of a lower one."""
    scores, lower, upper, next_lower, next_upper = tiles[0], tiles[1], tiles[2], tiles[3], tiles[4]
    doubt = filled_tile(0)
    for block in range(len(block_starts) - 1):
        begin, last = block_starts[block], block_starts[block + 1] - 1
        for place in range(begin, last + 1):
            argument = members[place]
            low = pieces[0](pieces, links, argument, scores, lower, upper, scratch)
            doubt = greatest(magnitude(low - load_tile(lower, argument)), doubt)
            high = pieces[0](pieces, links, argument, scores, upper, lower, scratch)
            doubt = greatest(high - low, doubt)
            # All but a block's last member wait until the others have read their old bounds.
            store_tile(lower if place == last else next_lower, argument, low)
            store_tile(upper if place == last else next_upper, argument, high)
        for place in range(begin, last):
            store_tile(lower, members[place], load_tile(next_lower, members[place]))
            store_tile(upper, members[place], load_tile(next_upper, members[place]))
    return doubt
