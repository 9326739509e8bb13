"""The job that the benchmarks time: bounded confidence on a small world, with everything on."""

import random
from itertools import combinations

ARGUMENTS, ATTACKS, SUPPORTS = 50, 100, 50


def standard_job(agents, steps, seed, arguments=ARGUMENTS):
    """A scenario whose graph is drawn from the seed: supports may form cycles, and attacks too."""
    rng = random.Random(seed)
    names = [f"a{number:03}" for number in range(arguments)]
    pairs = rng.sample(list(combinations(names, 2)), ATTACKS + SUPPORTS)
    links = [pair if rng.random() < 0.5 else pair[::-1] for pair in pairs]
    return {
        "name": "standard-job",
        "arguments": names,
        "attacks": links[:ATTACKS],
        "supports": links[ATTACKS:],
        "agents": {"crowd": {"count": agents}},
        "network": {"kind": "watts-strogatz", "k": 10, "p": 0.1},
        "rule": {"kind": "bounded-confidence", "epsilon": 0.25, "rate": 0.2},
        "semantics": ["grounded", "preferred"],
        "steps": steps,
        "seed": seed,
    }
