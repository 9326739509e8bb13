"""Time the standard job beside plain Mesa, after checking that both give the same numbers.

python benchmarks/step.py [--agents 100 10000] [--graphs 3] [--steps 50]
"""

import argparse
from statistics import median
from time import perf_counter

import numpy as np

import credalsim
from credalsim.core.compiled import THREADS
from plain_mesa import PlainModel
from standard_job import standard_job

REPEATS = 5


def time_product(job):
    """Seconds per step, with the making of the run's tables included."""
    model = credalsim.DeliberationModel(job, datacollector=None)
    start = perf_counter()
    model.run_model()
    run = model.to_run()
    return (perf_counter() - start) / job["steps"], run


def time_plain_mesa(job):
    neighbours = [[other.row for other in agent.neighbours] for agent in credalsim.DeliberationModel(job).agents]
    given = credalsim.evaluate(job)
    model = PlainModel(job, given.opinions().to_numpy().tolist(), neighbours, given.members.values())
    start = perf_counter()
    for _ in range(job["steps"]):
        model.step()
    return (perf_counter() - start) / job["steps"], model


def check_agreement(run, plain):
    for step, logged in enumerate(plain.log):
        table = run.table("arguments", [step])
        for name, prefix in (("base", ""), ("strength", "strength_")):
            columns = [prefix + end for end in ("lower", "upper", "mean")]
            np.testing.assert_allclose(table[columns], [found[:3] for found in logged[name].values()], rtol=1e-9)
        sets = run.table("extensions", [step]).drop_duplicates("extension")
        np.testing.assert_allclose(sets[["lower", "upper"]], [found[:2] for found in logged["sets"]], rtol=1e-9)
        np.testing.assert_equal(list(table["rank"]), list(logged["rank"].values()))
        np.testing.assert_equal(run.summary.repairs[step], logged["repairs"])
        explanations = run.table("explanations", [step])[["argument", "other", "reason"]]
        np.testing.assert_equal(list(explanations.itertuples(index=False, name=None)), logged["explanations"])


def compare(job):
    time_product({**job, "steps": 1})  # compiles, or loads what was compiled
    plain_seconds, plain = time_plain_mesa(job)
    timings = [time_product(job) for _ in range(REPEATS)]
    run = timings[0][1]
    check_agreement(run, plain)
    return plain_seconds, median(seconds for seconds, _ in timings), len(run.members), max(map(len, plain.stages))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, nargs="+", default=[100, 10_000])
    parser.add_argument("--graphs", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=50)
    options = parser.parse_args()
    print(f"Milliseconds per step, over {options.steps} steps; credalsim has {THREADS} threads.")
    print(" agents  seed  sets  largest support cycle  plain Mesa  credalsim  ratio")
    for agents in options.agents:
        for seed in range(options.first_seed, options.first_seed + options.graphs):
            plain, product, sets, cycle = compare(standard_job(agents, options.steps, seed))
            shape = f"{agents:7,} {seed:5} {sets:5} {cycle if cycle > 1 else '-':>22}"
            print(f"{shape} {1e3 * plain:11.1f} {1e3 * product:10.3f} {plain / product:5.0f}x", flush=True)


if __name__ == "__main__":
    main()
