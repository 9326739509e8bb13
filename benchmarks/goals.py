"""Run credalsim and the baselines side by side, and print each goal beside its measured figure, in Markdown.

It takes about a quarter of an hour, and needs Linux, two cores, 5 GB and `pip install ".[benchmarks]"`.
"""

import argparse
import json
import re
import warnings
from math import log
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import credalsim
import enumeration
import peers
import step
import sweep
from blocked_numpy import NumpyModel, describe, set_values
from credalsim.credal.bounds import SetEvaluator
from credalsim.rules.network import CompleteNetwork
from measuring import of_command, of_python
from standard_job import standard_job
from variations import VARIATIONS, many_extensions

STEPS, FEW_STEPS, GRAPHS, SECONDS_PER_SOLVE = 50, 10, 3, 10
PRESETS = {None: "Standard job", "papers": "The papers' step"}
# m log m has a power of 1.08 between these sizes, and m squared has 2. The larger crowd also outgrows the cache.
LINEAR_ENOUGH = 1.3
TIMES = "\N{MULTIPLICATION SIGN}"


def at_least(goal, ratios, work, basis):
    ratios = np.atleast_1d(ratios)
    measured = ", ".join(f"{ratio:,.{0 if ratio >= 20 else 1}f}{TIMES}" for ratio in ratios)
    return work, f"{goal:g}{TIMES}" if goal else "None", measured, verdict(ratios >= goal) if goal else "", basis


def at_most(goal, figure, unit, work, basis=""):
    return work, f"At most {goal:.3g}{unit}", f"{figure:.3g}{unit}", verdict([figure <= goal]), basis


def verdict(met):
    return "Yes" if all(met) else f"On {sum(met)} of {len(met)}" if any(met) else "**No**"


def median_seconds(call, repeats):
    timings = []
    for _ in range(repeats + 1):
        start = perf_counter()
        call()
        timings.append(perf_counter() - start)
    return median(timings[1:])


def steps(seed):
    step.time_product(standard_job(100, 1, seed))  # compiles, or loads what was compiled
    plain, with_arrays, numpy = step.BASELINES
    for agents, preset, baseline, goal in (
        (10_000, None, plain, 1000),
        (10_000, None, numpy, 10),
        (10_000, None, with_arrays, None),
        (100, None, plain, None),
        (10_000, "papers", plain, 500),
        (10_000, "papers", numpy, 8),
        (100, "papers", plain, 75),
    ):
        jobs = (standard_job(agents, STEPS, seed + graph) | {"preset": preset} for graph in range(GRAPHS))
        # The slowest baselines take seconds for one step.
        few = agents > 100 and baseline != numpy
        timings = np.array([step.compare(job, baseline, FEW_STEPS if few else STEPS) for job in jobs])
        theirs, ours = np.median(timings, axis=0) * 1e3
        work = f"{PRESETS[preset]}, {agents:,} agents, against {baseline}"
        yield at_least(goal, timings[:, 0] / timings[:, 1], work, f"{ours:.2f} ms a step against {theirs:,.0f}")
    job = standard_job(10_000, STEPS, seed) | {"arguments": ["a"], "attacks": [], "supports": []}
    theirs, ours = peers.time_ndlib(job), median(step.time_product(job)[0] for _ in range(5))
    basis = f"{1e3 * ours:.2f} ms a step against {1e3 * theirs:,.0f}"
    yield at_least(None, theirs / ours, "One argument, 10,000 agents, against NDlib", basis)


def crowds(seed):
    job = standard_job(10_000, STEPS, seed)
    for name in ("half the opinions blank", "coalition"):
        turns = [[step.time_product(own)[0] for own in (job, job | VARIATIONS[name](job))] for _ in range(9)]
        standard, varied = np.median(turns, axis=0)
        yield at_most(1.5, varied / standard, TIMES, f"With {name}, against the standard job", f"{1e3 * varied:.2f} ms")


def one_circle(seed):
    def seconds(agents, epsilon):
        opinions, out, everyone = np.empty((agents, 50)), np.empty((agents, 50)), np.arange(agents)
        opinions[:], circle, reach = (
            np.random.default_rng(seed).random(opinions.shape),
            CompleteNetwork(agents),
            np.full(agents, epsilon),
        )
        return median_seconds(lambda: circle.average_neighbours(opinions, everyone, out, epsilon=reach), 5)

    for name, epsilon, growth in (("Bounded confidence", 0.25, "m log m"), ("DeGroot", 1.0, "m")):
        small, large = (seconds(agents, epsilon) for agents in (100_000, 1_000_000))
        power = log(large / small, 10)
        work = f"{name} in one circle: the power of m in its time"
        yield (
            work,
            f"{growth}: under {LINEAR_ENOUGH}",
            f"{power:.2f}",
            verdict([power < LINEAR_ENOUGH]),
            f"{small:.3f} s for 100,000 agents, {large:.2f} for 1,000,000",
        )


def memory(seed):
    def whole_run(agents, arguments, count):
        with TemporaryDirectory() as folder:
            (path := Path(folder, "job.json")).write_text(json.dumps(standard_job(agents, count, seed, arguments)))
            return of_command("run", path)

    def per_step(agents):
        model = credalsim.DeliberationModel(standard_job(agents, 1000, seed), datacollector=None)
        return median_seconds(model.step, 9)

    short, long = (whole_run(100_000, 100, count) for count in (20, 200))
    work = f"100,000 agents {TIMES} 100 arguments, written to disk"
    yield at_most(1.5, long.megabytes / 1000, " GB", work, f"200 steps in {long.seconds:.0f} s")
    yield at_most(1.1, long.megabytes / short.megabytes, TIMES, "That memory, against 20 steps")
    million = whole_run(1_000_000, 50, 10)
    yield at_most(
        4,
        million.megabytes / 1000,
        " GB",
        f"1,000,000 agents {TIMES} 50 arguments",
        f"10 steps in {million.seconds:.0f} s",
    )
    small, large = per_step(100_000), per_step(1_000_000)
    yield at_most(
        12, large / small, TIMES, "Its step, against 100,000 agents", f"{1e3 * large:.0f} ms against {1e3 * small:.0f}"
    )


def sets(seed):
    job = standard_job(1000, 0, seed)
    job |= many_extensions(job) | {"semantics": ["preferred"]}
    start = step.starting_point(job)
    framework, baseline = credalsim.load_scenario(job).framework, NumpyModel(job, *start)
    members = [frozenset(map(framework.index.get, own)) for own in start[2]]
    evaluator, credal = SetEvaluator(framework, members, "components", 1000), baseline.opinions.T.copy()

    def each_on_its_own():
        return describe(np.array([set_values(credal, groups) for groups in baseline.set_rows]))

    (found,) = evaluator.bounds(credal)
    np.testing.assert_allclose(np.transpose(found[:2]), np.array(each_on_its_own())[:, :2], rtol=1e-9)
    turns = [
        (median_seconds(each_on_its_own, 3), median_seconds(lambda: evaluator.bounds(credal), 9)) for _ in range(25)
    ]
    theirs, ours = np.median(turns, axis=0)
    work = f"{len(members):,} extensions {TIMES} 1,000 agents, against NumPy on each"
    yield at_least(10, theirs / ours, work, f"{1e3 * ours:.1f} ms against {1e3 * theirs:.0f}")


def sweeps(seed):
    theirs, two, one = sweep.compare(standard_job(100, STEPS, seed), 1000)
    yield at_least(50, theirs / two, "Sweep of 1,000 jobs, against `batch_run`", f"{two:.1f} s against {theirs:.0f}")
    yield at_least(1.8, one / two, "That sweep, two cores against one", f"{one:.1f} s on one")


def extensions(seed):
    solvers = {"credalsim": enumeration.time_credalsim, "clingo": peers.time_clingo}
    if files := enumeration.competition_files():
        times, late = enumeration.compare(files, solvers | {"pygarg": peers.time_pygarg}, SECONDS_PER_SOLVE)
        ours, clingo, pygarg = (np.array(list(own.values())) for own in times.values())
        dense, work = (
            np.array([name.startswith("n") for name in files]),
            f"Extensions of {len(files)} competition files",
        )
        yield at_least(
            4, clingo.sum() / ours.sum(), f"{work}, against clingo", f"{ours.sum():.1f} s against {clingo.sum():.1f}"
        )
        yield at_least(10, geometric_mean(clingo / ours), "The same, in geometric mean", "")
        yield at_least(1, min(clingo / ours), "The same, on our worst file", "")
        yield at_least(
            20, clingo[dense].sum() / ours[dense].sum(), "The same, on the dense ones", f"{dense.sum()} files"
        )
        yield at_least(
            10, pygarg.sum() / ours.sum(), "The same, against pygarg", f"{late['pygarg']} of its solves were stopped"
        )
    times, late = enumeration.compare(graphs := enumeration.generated_graphs(seed), solvers, SECONDS_PER_SOLVE)
    ours, clingo = (np.array(list(own.values())) for own in times.values())
    basis = f"Geometric mean; {min(clingo / ours):.2f}{TIMES} at worst"
    yield at_least(None, geometric_mean(clingo / ours), f"{len(graphs)} generated graphs, against clingo", basis)


def start_up(seed):
    for goal, command, library in ((3, "--help", "cyclopts"), (4, "run diagnosis", "mesa")):
        pairs = [(of_command(*command.split()).seconds, of_python("-c", f"import {library}").seconds) for _ in range(7)]
        ours, floor = np.median(pairs, axis=0)
        yield at_most(goal, ours / floor, TIMES, f"`{command}`, against importing {library}", f"{ours:.2f} s")
    with TemporaryDirectory() as folder:
        cold = of_command("run", "diagnosis", environment={"NUMBA_CACHE_DIR": folder}).seconds
    yield at_most(20, cold, " s", "The first `run diagnosis`, with its compiling")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="for the graphs and the opinions")
    parser.add_argument("--only", default="", help="a pattern for the names of this file's parts, such as steps")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| Work | Goal | Measured | Met | From |\n| --- | --- | --- | --- | --- |")
    for part in (start_up, sweeps, steps, crowds, sets, one_circle, extensions, memory):
        for row in part(options.seed) if re.search(options.only, part.__name__) else ():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
