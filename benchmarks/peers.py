"""Other programs on the jobs that they can do. Install them with `pip install -e ".[benchmarks]"`."""

import multiprocessing
from time import perf_counter

import clingo
import networkx as nx
from ndlib.models.ModelConfig import Configuration
from ndlib.models.opinions import HKModel
from pygarg.dung import solver as pygarg

GUESS = """
in(X) :- not out(X), arg(X).
out(X) :- not in(X), arg(X).
:- in(X), in(Y), att(X, Y).
defeated(X) :- in(Y), att(Y, X).
"""
DEFEND = """
exposed(X) :- att(Y, X), not defeated(Y).
:- in(X), exposed(X).
"""
COMPLETE = GUESS + DEFEND + ":- out(X), not exposed(X)."
PROGRAMS = {
    "complete": (COMPLETE, []),
    "stable": (GUESS + ":- out(X), not defeated(X).", []),
    # clingo's own way to subset-maximal models, which is far quicker than the saturation encoding.
    "preferred": (COMPLETE + "#heuristic in(X) : arg(X). [1, true]", ["--heuristic=Domain", "--enum-mode=domRec"]),
}
PYGARG_NAMES = {"complete": "CO", "preferred": "PR", "stable": "ST"}


def time_ndlib(job, iterations=3):
    """Seconds per iteration of its bounded confidence, which has one argument.

    An iteration works out a mean for as many agents as there are, but keeps only the last, so its numbers are no check.
    """
    model, settings = (
        HKModel(nx.watts_strogatz_graph(job["agents"]["crowd"]["count"], 10, 0.1, job["seed"])),
        Configuration(),
    )
    settings.add_model_parameter("epsilon", job["rule"]["epsilon"])
    model.set_initial_status(settings)
    model.iteration()
    start = perf_counter()
    model.iteration_bunch(iterations, node_status=False, progress_bar=False)
    return (perf_counter() - start) / iterations


def time_clingo(arguments, attacks, semantics, seconds):
    """The count, or None past the time limit, and the time. Models are only counted, never handed to Python."""
    number = {argument: position for position, argument in enumerate(arguments)}
    facts = "".join([f"arg(0..{len(number) - 1}).", *(f"att({number[a]},{number[b]})." for a, b in attacks)])
    program, options = PROGRAMS[semantics]
    start = perf_counter()
    control = clingo.Control(["0", "--warn=none", *options], logger=lambda *_: None)
    control.add(facts + program)
    control.ground()
    with control.solve(async_=True) as handle:
        if not handle.wait(seconds):
            return None, seconds
    return int(control.statistics["summary"]["models"]["enumerated"]), perf_counter() - start


def time_pygarg(arguments, attacks, semantics, seconds):
    """As `time_clingo`. It cannot be stopped, so it runs in a process of its own, and times itself there."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            return pool.apply_async(_pygarg, (arguments, attacks, semantics)).get(seconds)
        except multiprocessing.TimeoutError:
            return None, seconds


def _pygarg(arguments, attacks, semantics):
    attacks = [list(attack) for attack in attacks]
    start = perf_counter()
    return len(pygarg.extension_enumeration(list(arguments), attacks, PYGARG_NAMES[semantics])), perf_counter() - start
