"""A step of the standard job beside each baseline, which is checked to give the same numbers."""

from statistics import median
from time import perf_counter

import numpy as np

import credalsim
from array_mesa import ArrayModel
from blocked_numpy import NumpyModel
from plain_mesa import PlainModel

BASELINES = {
    "Mesa with a dict per agent": PlainModel,
    "Mesa with an array per agent": lambda job, opinions, neighbours, extensions: ArrayModel(
        (job, extensions), every_step=True, opinions=opinions, neighbours=neighbours
    ),
    "NumPy in blocks": NumpyModel,
}
TURNS = 10


def time_product(job):
    """Seconds per step, with the making of the run's tables included."""
    model = credalsim.DeliberationModel(job, datacollector=None)
    start = perf_counter()
    model.run_model()
    run = model.to_run()
    return (perf_counter() - start) / job["steps"], run


def extensions_of(run):
    return [run.members[label] for label in run.extensions.extension.unique()]


def starting_point(job):
    """The product's own draws: the opinions and each agent's neighbours; and the extensions."""
    neighbours = [[other.row for other in agent.neighbours] for agent in credalsim.DeliberationModel(job).agents]
    given = credalsim.evaluate(job)
    return given.opinions().to_numpy().tolist(), neighbours, extensions_of(given)


def compare(job, baseline, their_steps):
    """Seconds per step of each. Whole runs of ours come between the baseline's steps, so both meet the same machine."""
    model, theirs, ours = BASELINES[baseline](job, *starting_point(job)), 0.0, []
    for steps in np.array_split(range(their_steps), min(TURNS, their_steps)):
        start = perf_counter()
        for _ in steps:
            model.step()
        theirs += perf_counter() - start
        seconds, run = time_product(job)
        ours.append(seconds)
    check_agreement(run, model)
    return theirs / their_steps, median(ours)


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
