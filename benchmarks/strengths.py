"""A step under each bipolar strength, on graphs full of cycles, beside the papers' step.

python benchmarks/strengths.py [SEED]
"""

import random
import sys
import warnings
from itertools import combinations
from time import process_time

import numpy as np
from scipy.integrate import solve_ivp

import credalsim
from credalsim.argumentation.strength.formulas import BIPOLAR
from measuring import TIMES
from standard_job import ARGUMENTS, standard_job

AGENTS, STEPS, GRAPHS = 10_000, 6, 3
# Answers on a scale lie further apart than this, so they stay on it.
STAYING = {"kind": "bounded-confidence", "epsilon": 0.2, "rate": 0.2}


def on_a_scale(job, points, **keys):
    answers = np.random.default_rng(job["seed"]).integers(points, size=(AGENTS, ARGUMENTS)) / (points - 1)
    return job | {"agents": {"crowd": {"opinions": answers}}, "rule": STAYING, **keys}


OPINIONS = {
    "continuous opinions": lambda job: job,
    "five-point opinions": lambda job: on_a_scale(job, 5),
    "opinions of 0 or 1": lambda job: on_a_scale(job, 2),
    "opinions of 0 or 1, unrepaired": lambda job: on_a_scale(job, 2, rationality="report"),
}


def with_links(job, arguments, links, weight=1):
    """Two attacks to one support, as in the standard job."""
    rng, names = random.Random(job["seed"]), [f"a{number:03}" for number in range(arguments)]
    pairs = [[*rng.sample(pair, 2), weight] for pair in rng.sample(list(combinations(names, 2)), links)]
    return job | {"arguments": names, "attacks": pairs[links // 3 :], "supports": pairs[: links // 3], "semantics": []}


def seconds_per_step(job):
    """The median in CPU time, without step 0."""
    with warnings.catch_warnings(action="ignore"):
        model, timings = credalsim.DeliberationModel(job, datacollector=None), []
        for _ in range(STEPS):
            start = process_time()
            model.step()
            timings.append(process_time() - start)
    return np.median(timings)


def links_read(job, agents=100):
    """The job's own size: how many links SciPy reads to bring an agent to rest under `quadratic-energy`."""
    given = credalsim.evaluate(job | {"agents": {"crowd": {"count": agents}}, "preset": "papers"})
    framework = given.framework
    signs = np.zeros((len(framework.arguments),) * 2)
    for links, sign in ((framework.supports, 1), (framework.attacks, -1)):
        for source, target, weight in links:
            signs[framework.index[target], framework.index[source]] = sign * weight

    def rates(_, s, p):
        energy = signs @ s
        impact = energy * abs(energy) / (1 + energy**2)
        return p + np.where(impact > 0, 1 - p, p) * impact - s

    def rest(_, s, p):
        return abs(rates(_, s, p)).max() - 1e-8

    rest.terminal = True
    paths = (
        solve_ivp(rates, (0, 400), p, args=(p,), events=rest, rtol=1e-10, atol=1e-10) for p in given.opinions().values
    )
    return np.count_nonzero(signs) * np.mean([path.nfev for path in paths])


def row(work, times, baselines):
    ratios = ", ".join(f"{ratio:.1f}{TIMES}" for ratio in np.divide(times, baselines))
    return work, f"{ratios} as long", f"{1000 * np.median(times):.1f} ms against {1000 * np.median(baselines):.1f}"


def strengths(seed):
    """Yield what was timed, its ratios on three graphs, and the median times."""
    jobs = [standard_job(AGENTS, STEPS, seed + graph) for graph in range(GRAPHS)]
    for opinions, change in OPINIONS.items():
        papers = [seconds_per_step(change(job) | {"preset": "papers"}) for job in jobs]
        for kind in BIPOLAR:
            times = [seconds_per_step(change(job) | {"strength": kind}) for job in jobs]
            yield row(f"`{kind}` on {opinions}, against the papers' step", times, papers)
    # More links at full weight also couple the arguments more strongly, which the last pair leaves out.
    for small, large in (((50, 150), (500, 1500)), ((50, 100), (50, 1000)), ((50, 100), (50, 1000, 0.1))):
        few, many = (
            [seconds_per_step(with_links(job, *size) | {"strength": "quadratic-energy"}) for job in jobs]
            for size in (small, large)
        )
        weight = f" of weight {large[2]}" if large[2:] else ""
        sizes = f"{large[1]:,} links{weight} on {large[0]} arguments, against {small[1]} on {small[0]}"
        yield row(f"`quadratic-energy`, {sizes}", many, few)
    growth = [links_read(with_links(job, 50, 1000)) / links_read(with_links(job, 50, 100)) for job in jobs]
    ratios = ", ".join(f"{ratio:.1f}{TIMES}" for ratio in growth)
    yield "The links that SciPy's RK45 reads for 1,000 of full weight, against 100", f"{ratios} as many", "100 agents"


if __name__ == "__main__":
    for cells in strengths(int(sys.argv[1]) if sys.argv[1:] else 1):
        print(f"| {' | '.join(cells)} |", flush=True)
