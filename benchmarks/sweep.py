"""A sweep of standard jobs beside `mesa.batch_run`, and on one core beside two. Both assess only the last step.

Each time is of the whole call, with the start of its workers and, for credalsim, the saving of its results.
"""

import os
import tempfile
import warnings
from statistics import median
from time import perf_counter

import mesa
import numpy as np

import credalsim
from array_mesa import ArrayModel, mean_width
from step import extensions_of, starting_point

ALL_CORES = sorted(os.sched_getaffinity(0))
CORES = ALL_CORES[:2]


def time_sweep(job, runs, cores):
    os.sched_setaffinity(0, CORES[:cores])
    plan = {"scenario": job, "replicates": runs}
    with tempfile.TemporaryDirectory() as folder:
        start = perf_counter()
        results = credalsim.sweep(plan, folder, workers=cores).results
        return perf_counter() - start, results


def time_batch_run(case, runs):
    os.sched_setaffinity(0, CORES)
    start = perf_counter()
    with warnings.catch_warnings(action="ignore"):
        rows = mesa.batch_run(
            ArrayModel, {"case": [case]}, len(CORES), max_steps=1000, display_progress=False, rng=range(runs)
        )
    assert len(rows) == runs
    return perf_counter() - start


def check_agreement(case, row):
    """From one replicate's opinions and network, the baseline must reach that row's numbers."""
    job = {**case[0], "seed": int(row.seed)}
    opinions, neighbours, _ = starting_point(job)
    model = ArrayModel(case, opinions=opinions, neighbours=neighbours)
    model.run_model()
    strength_width = np.mean([upper - lower for lower, upper, *_ in model.log[-1]["strength"].values()])
    found = mean_width(model), strength_width, model.log[-1]["repairs"]
    np.testing.assert_allclose(found, (row.mean_width, row.mean_strength_width, row.repairs), rtol=1e-9)


def compare(job, runs):
    """Seconds for batch_run on two cores, and for a sweep on two and on one."""
    case = job, extensions_of(credalsim.evaluate(job))
    check_agreement(case, time_sweep(job, 2, 2)[1].iloc[-1])
    before = [time_sweep(job, runs, cores)[0] for _ in range(2) for cores in (2, 1)]
    theirs = time_batch_run(case, runs)
    timings = before + [time_sweep(job, runs, cores)[0] for cores in (2, 1)]
    os.sched_setaffinity(0, ALL_CORES)
    return theirs, median(timings[::2]), median(timings[1::2])
