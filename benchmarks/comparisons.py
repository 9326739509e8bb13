"""credalsim and its baselines, side by side. Each part yields rows: the work, the ratio, and what that is from."""

import json
from math import log10
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import numpy as np

import credalsim
import enumeration
import peers
import step
import sweep
from blocked_numpy import NumpyModel, describe, set_values
from credalsim.credal.bounds import SetEvaluator
from credalsim.rules.network import CompleteNetwork
from measuring import BREXIT, TIMES, as_fast, as_long, median_seconds, of_command, of_python
from standard_job import standard_job
from variations import VARIATIONS, many_extensions

STEPS = 50
FEW_STEPS = 5
GRAPHS = 3
SECONDS_PER_SOLVE = 10
BARE_AGENTS = "import mesa; model = mesa.Model(); agents = [mesa.Agent(model) for _ in range(1_000_000)]"
PRESETS = {None: "Standard job", "papers": "The papers' step"}


def steps(seed):
    """A whole step, against each baseline."""
    step.time_product(standard_job(100, 1, seed))  # compiles, or loads what was compiled
    plain, _, numpy = step.BASELINES
    for agents, preset, baseline in (
        (10_000, None, plain),
        (10_000, None, numpy),
        (100, None, plain),
        (10_000, "papers", plain),
        (10_000, "papers", numpy),
        (100, "papers", plain),
    ):
        jobs = (standard_job(agents, STEPS, seed + graph) | {"preset": preset} for graph in range(GRAPHS))
        # The slowest baselines take seconds for one step.
        few = agents > 100 and baseline != numpy
        timings = np.array([step.compare(job, baseline, FEW_STEPS if few else STEPS) for job in jobs])
        theirs, ours = np.median(timings, axis=0) * 1e3
        work = f"{PRESETS[preset]}, {agents:,} agents, against {baseline}"
        yield work, as_fast(*timings[:, 0] / timings[:, 1]), f"{ours:.2f} ms a step against {theirs:,.0f}"
    job = standard_job(10_000, STEPS, seed) | {"arguments": ["a"], "attacks": [], "supports": []}
    theirs = peers.time_ndlib(job)
    ours = median(step.time_product(job)[0] for _ in range(5))
    basis = f"{1e3 * ours:.2f} ms a step against {1e3 * theirs:,.0f}"
    yield "One argument, 10,000 agents, against NDlib", as_fast(theirs / ours), basis


def crowds(seed):
    """What blanks and coalitions add to a step."""
    job = standard_job(10_000, STEPS, seed)
    for name in ("half the opinions blank", "coalition"):
        turns = [[step.time_product(own)[0] for own in (job, job | VARIATIONS[name](job))] for _ in range(9)]
        standard, varied = np.median(turns, axis=0)
        yield f"With {name}, against the standard job", as_long(varied / standard), f"{1e3 * varied:.2f} ms"


def one_circle(seed):
    """How a revision's time grows with the agents, when everyone hears everyone."""

    def seconds(agents, epsilon):
        opinions = np.random.default_rng(seed).random((agents, 50))
        out = np.empty_like(opinions)
        everyone = np.arange(agents)
        network = CompleteNetwork(agents)
        epsilons = np.full(agents, epsilon)
        return median_seconds(lambda: network.average_neighbours(opinions, everyone, out, epsilon=epsilons), 5)

    for name, epsilon in (("Bounded confidence", 0.25), ("DeGroot", 1.0)):
        small, large = (seconds(agents, epsilon) for agents in (100_000, 1_000_000))
        basis = f"{small:.3f} s for 100,000 agents, {large:.2f} for 1,000,000"
        yield f"{name} in one circle: the power of m in its time", f"{log10(large / small):.2f}", basis


def memory(seed):
    """The peak memory of large runs, and how their step grows."""

    def whole_run(agents, arguments, count):
        with TemporaryDirectory() as folder:
            path = Path(folder, "job.json")
            path.write_text(json.dumps(standard_job(agents, count, seed, arguments)))
            return of_command("run", path)

    def per_step(agents):
        model = credalsim.DeliberationModel(standard_job(agents, 1000, seed), datacollector=None)
        return median_seconds(model.step, 9)

    short, long = (whole_run(100_000, 100, count) for count in (20, 200))
    work = f"100,000 agents {TIMES} 100 arguments, written to disk"
    yield work, f"{long.megabytes / 1000:.3g} GB", f"200 steps in {long.seconds:.0f} s"
    yield "That memory, against 20 steps", f"{long.megabytes / short.megabytes:.3g}{TIMES} as much", ""
    million = whole_run(1_000_000, 50, 10)
    work = f"1,000,000 agents {TIMES} 50 arguments"
    yield work, f"{million.megabytes / 1000:.3g} GB", f"10 steps in {million.seconds:.0f} s"
    bare = median(of_python("-c", BARE_AGENTS).seconds for _ in range(3))
    yield (
        "That command, against one that makes a million bare `mesa.Agent`s",
        as_long(million.seconds / bare),
        f"{bare:.1f} s",
    )
    small, large = per_step(100_000), per_step(1_000_000)
    yield "Its step, against 100,000 agents", as_long(large / small), f"{1e3 * large:.0f} ms against {1e3 * small:.0f}"


def sets(seed):
    """Bounding many extensions at once, against one at a time."""
    job = standard_job(1000, 0, seed)
    job |= many_extensions(job) | {"semantics": ["preferred"]}
    opinions, neighbours, preferred = step.starting_point(job)
    framework = credalsim.load_scenario(job).framework
    baseline = NumpyModel(job, opinions, neighbours, preferred)
    members = [frozenset(map(framework.index.get, own)) for own in preferred]
    evaluator = SetEvaluator(framework, members, "components", 1000)
    credal = baseline.opinions.T.copy()

    def each_on_its_own():
        return describe(np.array([set_values(credal, groups) for groups in baseline.set_rows]))

    (found,) = evaluator.bounds(credal)
    np.testing.assert_allclose(np.transpose(found[:2]), np.array(each_on_its_own())[:, :2], rtol=1e-9)
    turns = [
        (median_seconds(each_on_its_own, 3), median_seconds(lambda: evaluator.bounds(credal), 9)) for _ in range(25)
    ]
    theirs, ours = np.median(turns, axis=0)
    work = f"{len(members):,} extensions {TIMES} 1,000 agents, against NumPy on each"
    yield work, as_fast(theirs / ours), f"{1e3 * ours:.1f} ms against {1e3 * theirs:.0f}"


def sweeps(seed):
    """A sweep, against Mesa's and against itself on one core."""
    theirs, two, one = sweep.compare(standard_job(100, STEPS, seed), 1000)
    yield "Sweep of 1,000 jobs, against `batch_run`", as_fast(theirs / two), f"{two:.1f} s against {theirs:.0f}"
    yield "That sweep, two cores against one", as_fast(one / two), f"{one:.1f} s on one"


def extensions(seed):
    """Counting extensions, against other solvers."""
    solvers = {"credalsim": enumeration.time_credalsim, "clingo": peers.time_clingo}
    if files := enumeration.competition_files():
        times, late = enumeration.compare(files, solvers | {"pygarg": peers.time_pygarg}, SECONDS_PER_SOLVE)
        ours, clingo, pygarg = (np.array(list(own.values())) for own in times.values())
        dense = np.array([name.startswith("n") for name in files])
        work = f"Extensions of {len(files)} competition files, against clingo"
        yield work, as_fast(clingo.sum() / ours.sum()), f"{ours.sum():.1f} s against {clingo.sum():.1f}"
        yield "The same, in geometric mean", as_fast(geometric_mean(clingo / ours)), ""
        yield "The same, on the worst file", as_fast(min(clingo / ours)), ""
        yield "The same, on the dense ones", as_fast(clingo[dense].sum() / ours[dense].sum()), f"{dense.sum()} files"
        basis = f"{late['pygarg']} of its solves were stopped"
        yield "The same, against pygarg", as_fast(pygarg.sum() / ours.sum()), basis
    graphs = enumeration.generated_graphs(seed)
    times, _ = enumeration.compare(graphs, solvers, SECONDS_PER_SOLVE)
    ours, clingo = (np.array(list(own.values())) for own in times.values())
    basis = f"Geometric mean; {min(clingo / ours):.2f}{TIMES} at worst"
    yield f"{len(graphs)} generated graphs, against clingo", as_fast(geometric_mean(clingo / ours)), basis


def start_up(seed):
    """Short commands, against importing the heaviest library that each needs."""
    commands = {"`--help`": (["--help"], "cyclopts"), "`run diagnosis`": (["run", "diagnosis"], "mesa")}
    if BREXIT.exists():
        commands["`run` on the Brexit scenario, with its plot"] = ["run", BREXIT], "mesa"
    for name, (command, library) in commands.items():
        pairs = [(of_command(*command).seconds, of_python("-c", f"import {library}").seconds) for _ in range(7)]
        ours, importing = np.median(pairs, axis=0)
        yield f"{name}, against importing {library}", as_long(ours / importing), f"{ours:.2f} s"
    with TemporaryDirectory() as folder:
        cold = of_command("run", "diagnosis", environment={"NUMBA_CACHE_DIR": folder}).seconds
    yield "The first `run diagnosis`, with its compiling", f"{cold:.3g} s", ""
