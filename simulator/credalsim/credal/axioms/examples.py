"""Small snapshots: random ones that tend to meet the axioms' premises, and a counterexample cut down."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from credalsim._kernels.compiled import chunks
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods, Semantics
from credalsim.credal.intervals import EXTREMES
from credalsim.credal.snapshot import Snapshot

# Few values, so that different intervals often have equal scores.
GRIDS = ((0, 0.25, 0.5, 0.75, 1), (0.2, 0.4, 0.6, 0.8), tuple(tenths / 10 for tenths in range(11)))
NAMES = tuple("abcdefg")


def random_snapshot(rng: random.Random, semantics: Semantics, with_conditionals: bool) -> Snapshot:
    """No attacks and unit weights. The last argument is a near copy of another, as most premises need."""
    names, agents, grid = NAMES[: rng.randint(2, len(NAMES))], rng.randint(1, 4), rng.choice(GRIDS)
    *others, copy = names
    share, has_cycles = rng.uniform(0.1, 0.6), rng.random() < 0.2

    def credal_set() -> list[float]:
        zeros = rng.choice((0, 0, 0, 0, 0.5, 0.5, 1)) if 0 in grid else 0
        return [0 if rng.random() < zeros else rng.choice(grid) for _ in range(agents)]

    opinions = {name: credal_set() for name in names}
    supports = [(a, b) for a in others for b in others if (a < b or (has_cycles and a != b)) and rng.random() < share]
    original = rng.choice(others)
    opinions[copy] = rng.choice([opinions[original], rng.sample(opinions[original], agents), opinions[copy]])
    backing = [a for a, b in supports if b == original] + rng.sample(others, rng.randint(0, 1))
    framework = Framework(names, supports=[*supports, *((a, copy) for a in backing)])

    elicited = {}
    for name in sorted(framework.causality.caused) if with_conditionals else ():
        elicited[name] = Likelihoods(*(np.array(rng.choices(GRIDS[1], k=agents)) for _ in Likelihoods._fields))
    if original in elicited and rng.random() < 0.5:
        elicited[copy] = elicited[original]
    credal = np.array([opinions[name] for name in names], float)
    return Snapshot(
        framework, [f"agent-{n + 1}" for n in range(agents)], credal, elicited, semantics, "causal", EXTREMES
    )


def cut_down(snapshot: Snapshot, involved: Sequence[str], is_counterexample: Callable[[Snapshot], bool]) -> Snapshot:
    """Drop arguments, agents and supports for as long as it stays a counterexample."""
    framework = snapshot.framework
    upstream = framework.support_graph.ancestors(framework.index[name] for name in involved)
    snapshot = snapshot.without_arguments([name for name, row in framework.index.items() if row not in upstream])
    ways: list[tuple[Callable[[Snapshot], Sequence[Any]], Callable[[Snapshot, Sequence[Any]], Snapshot], int]] = [
        (lambda now: now.framework.arguments, Snapshot.without_arguments, 1),
        (lambda now: range(len(now.agents)), lambda now, rows: now.without_agents(np.array(rows)), 1),
        (lambda now: now.framework.supports, _without_supports, 0),
    ]
    before = None
    while snapshot is not before:
        before = snapshot
        for items_of, without, fewest in ways:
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
