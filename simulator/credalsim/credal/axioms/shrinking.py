"""Cutting a counterexample down to a few arguments, agents and supports."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from credalsim._kernels.arrays import chunks
from credalsim.argumentation.framework import Framework
from credalsim.credal.snapshot import Snapshot


def shrink(snapshot: Snapshot, involved: Sequence[str], is_counterexample: Callable[[Snapshot], bool]) -> Snapshot:
    """Drop arguments, agents and supports, in ever smaller blocks, for as long as it stays a counterexample."""
    framework = snapshot.framework
    upstream = framework.support_graph.ancestors(framework.index[name] for name in involved)
    snapshot = snapshot.without_arguments([name for name, row in framework.index.items() if row not in upstream])
    # For each kind of item: how to list them, how to drop some, and how many must stay.
    kinds: list[tuple[Callable[[Snapshot], Sequence[Any]], Callable[[Snapshot, Sequence[Any]], Snapshot], int]] = [
        (lambda now: now.framework.arguments, Snapshot.without_arguments, 1),
        (lambda now: range(len(now.agents)), lambda now, rows: now.without_agents(np.array(rows)), 1),
        (lambda now: now.framework.supports, _without_supports, 0),
    ]
    before = None
    while snapshot is not before:
        before = snapshot
        for items_of, without, fewest in kinds:
            size = len(items_of(snapshot))
            while size:
                # From the end, so that a removal shifts none of the blocks still to be tried.
                for block in reversed(chunks(0, len(items_of(snapshot)), size)):
                    items = items_of(snapshot)
                    if len(items) - len(items[block]) >= fewest:
                        smaller = without(snapshot, items[block])
                        snapshot = smaller if is_counterexample(smaller) else snapshot
                size //= 2
    return snapshot


def _without_supports(snapshot: Snapshot, links: Sequence[Any]) -> Snapshot:
    gone = set(links)
    left = [link for link in snapshot.framework.supports if link not in gone]
    return snapshot.with_framework(Framework(snapshot.framework.texts, supports=left))
