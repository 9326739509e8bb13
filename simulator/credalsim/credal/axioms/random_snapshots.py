"""Small random snapshots that tend to meet the axioms' premises."""

import random

import numpy as np

from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods, Semantics
from credalsim.credal.intervals import EXTREMES
from credalsim.credal.snapshot import Snapshot

# Few values, so that different intervals often have equal scores.
GRIDS = ((0, 0.25, 0.5, 0.75, 1), (0.2, 0.4, 0.6, 0.8), tuple(tenths / 10 for tenths in range(11)))
NAMES = tuple("abcdefg")


def random_snapshot(rng: random.Random, semantics: Semantics, with_conditionals: bool) -> Snapshot:
    """No attacks and unit weights. The last argument is a near copy of another, as most premises need."""
    names = NAMES[: rng.randint(2, len(NAMES))]
    agents, grid = rng.randint(1, 4), rng.choice(GRIDS)
    *others, copy = names
    share, has_cycles = rng.uniform(0.1, 0.6), rng.random() < 0.2

    def credal_set() -> list[float]:
        zeros = rng.choice((0, 0, 0, 0, 0.5, 0.5, 1)) if 0 in grid else 0
        return [0 if rng.random() < zeros else rng.choice(grid) for _ in range(agents)]

    opinions = {name: credal_set() for name in names}
    supports = [(a, b) for a in others for b in others if (a < b or (has_cycles and a != b)) and rng.random() < share]
    original = rng.choice(others)
    opinions[copy] = rng.choice([opinions[original], rng.sample(opinions[original], agents), opinions[copy]])
    supporters = [a for a, b in supports if b == original] + rng.sample(others, rng.randint(0, 1))
    framework = Framework(names, supports=[*supports, *((a, copy) for a in supporters)])

    elicited = {}
    for name in sorted(framework.causality.caused) if with_conditionals else ():
        elicited[name] = Likelihoods(*(np.array(rng.choices(GRIDS[1], k=agents)) for _ in Likelihoods._fields))
    if original in elicited and rng.random() < 0.5:
        elicited[copy] = elicited[original]
    credal = np.array([opinions[name] for name in names], float)
    agent_names = [f"agent-{n + 1}" for n in range(agents)]
    return Snapshot(framework, agent_names, credal, elicited, semantics, "causal", EXTREMES)
