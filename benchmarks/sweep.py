"""Time a sweep of standard jobs beside `mesa.batch_run`, and on one core beside two. It needs Linux and two cores.

Each time is of the whole call, with the start of its workers and, for credalsim, the saving of its results.
"""

import argparse
import os
import tempfile
import warnings
from time import perf_counter

import mesa
import numpy as np

import credalsim
from array_mesa import ArrayModel, mean_width
from standard_job import standard_job

CORES = sorted(os.sched_getaffinity(0))[:2]


def time_sweep(job, runs, cores, every_step):
    os.sched_setaffinity(0, CORES[:cores])
    plan = {"scenario": job, "replicates": runs, "keep": {"trajectories": every_step}}
    with tempfile.TemporaryDirectory() as folder:
        start = perf_counter()
        results = credalsim.sweep(plan, folder, workers=cores).results
        return perf_counter() - start, results


def time_batch_run(case, runs, every_step):
    os.sched_setaffinity(0, CORES)
    parameters = {"case": [case], "replicate": range(runs), "every_step": every_step}
    start = perf_counter()
    with warnings.catch_warnings(action="ignore"):
        rows = mesa.batch_run(ArrayModel, parameters, len(CORES), max_steps=1000, display_progress=False)
    assert len(rows) == runs
    return perf_counter() - start


def check_agreement(case, row):
    """From one replicate's opinions and network, the baseline must reach that row's numbers."""
    job = {**case[0], "seed": int(row.seed)}
    neighbours = [[other.row for other in agent.neighbours] for agent in credalsim.DeliberationModel(job).agents]
    model = ArrayModel(case, opinions=credalsim.evaluate(job).opinions().to_numpy().tolist(), neighbours=neighbours)
    model.run_model()
    strength_width = np.mean([upper - lower for lower, upper, *_ in model.log[-1]["strength"].values()])
    found = mean_width(model), strength_width, model.log[-1]["repairs"]
    np.testing.assert_allclose(found, (row.mean_width, row.mean_strength_width, row.repairs), rtol=1e-9)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1, help="for the graph")
    options = parser.parse_args()
    job = standard_job(100, 50, options.seed)
    case = job, list(credalsim.evaluate(job).members.values())
    check_agreement(case, time_sweep(job, 2, 2, every_step=True)[1].iloc[-1])
    print(f"Seconds for {options.runs:,} runs of 100 agents and 50 steps")
    print(f"{'Assessed':14}{'batch_run, 2':>13}{'sweep, 2':>10}{'ratio':>8}{'sweep, 1':>10}{'2 cores to 1':>14}")
    for every_step in (False, True):
        two, one = (time_sweep(job, options.runs, cores, every_step)[0] for cores in (2, 1))
        theirs = time_batch_run(case, options.runs, every_step)
        label = "every step" if every_step else "the last step"
        print(f"{label:14}{theirs:13.1f}{two:10.2f}{theirs / two:7.1f}x{one:10.2f}{one / two:13.2f}x", flush=True)


if __name__ == "__main__":
    main()
