"""What a changing network costs, as a multiple of the standard step.

python benchmarks/networks.py [AGENTS] [STEPS]
"""

import sys
from contextlib import nullcontext
from time import process_time
from unittest.mock import patch

import credalsim
from credalsim.engine.simulation import Simulation
from standard_job import standard_job

STEPS_PER_TURN = 10
SMALL_WORLD = {"kind": "watts-strogatz", "k": 10, "p": 0.1}
TABLES = {"kind": "tables", "size": 6, "every": 1}
UNMEASURED = "standard, without tie_distance"
NETWORKS = {
    "standard": SMALL_WORLD,
    UNMEASURED: SMALL_WORLD,
    **{f"tables of 6, {seating}": {**TABLES, "seating": seating} for seating in ("random", "by-group", "balanced")},
    **{f"rewiring at rate {rate}": {**SMALL_WORLD, "rewire": {"rate": rate}} for rate in (0.1, 1)},
}


def seconds_per_step(name, simulation):
    """Over one turn."""
    skipping = patch("credalsim.engine.stages.measures.tie_distance", lambda *_: 0.0)
    with skipping if name == UNMEASURED else nullcontext():
        start = process_time()
        for _ in range(STEPS_PER_TURN):
            simulation.step()
        return (process_time() - start) / STEPS_PER_TURN


def main(agents=10_000, steps=100):
    """CPU time, with the variants taking turns. The first turn, which may compile, is left out."""
    turns = 1 + max(1, int(steps) // STEPS_PER_TURN)
    job = standard_job(int(agents), turns * STEPS_PER_TURN, seed=1)
    runs = {name: Simulation(credalsim.load_scenario({**job, "network": keys})) for name, keys in NETWORKS.items()}
    times = [{name: seconds_per_step(name, run) for name, run in runs.items()} for _ in range(turns)][1:]
    means = {name: sum(turn[name] for turn in times) / len(times) for name in runs}
    for name, mean in means.items():
        print(f"{name:32}{1000 * mean:7.2f} ms {mean / means['standard']:6.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
