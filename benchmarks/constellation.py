"""Grounded probabilities of acceptance for a crowd, against ProbLog evaluating its compiled circuit for each agent.

ProbLog is timed on a few of the agents, without its compiling, and must give the same values. It needs PySDD, since its
other compiler is far slower and does not finish the tree of 100. The step is a whole one of a simulation whose
opinions are fixed, with its intervals, ranks and logging.
"""

import random
from time import process_time

import networkx as nx
import numpy as np
import pandas as pd
from problog import get_evaluatable
from problog.logic import Term
from problog.program import PrologString

import credalsim
from credalsim.argumentation.strength.constellation.exact import ExactAcceptance
from credalsim.argumentation.strength.constellation.sampled import SampledAcceptance
from credalsim.engine.simulation import Simulation
from graphs import random_attacks
from measuring import as_fast, as_long

AGENTS, CHECKED, SAMPLES = 10_000, 20, 1024
# ProbLog allows no cycle through negation, so the labels are built up together, as a least fixed point.
RULES = "in({0}) :- stands({0}){1}.  harmless({0}) :- \\+stands({0}).  query(in({0}))."


def reply_tree(size, rng):
    """Each argument attacks an earlier one. A fifth of those attacks are returned, and size / 10 more run across."""
    edges = [(node, rng.randrange(node)) for node in range(1, size)]
    edges += [edge[::-1] for edge in edges if rng.random() < 0.2]
    edges += nx.gnm_random_graph(size, size // 10, rng, directed=True).edges
    return [f"a{node}" for node in range(size)], [(f"a{a}", f"a{b}") for a, b in edges]


GRAPHS = {
    "a reply tree of 100": lambda rng: reply_tree(100, rng),
    "a random graph of 25": lambda rng: random_attacks(25, 2, rng),
}


def timed(call, repeats=1):
    """The least CPU time, over all threads, and the result."""
    times = []
    for _ in range(repeats):
        start = process_time()
        result = call()
        times.append(process_time() - start)
    return min(times), result


def problog_evaluator(framework):
    """Compile the circuit, and give a function from one agent's opinions to its strengths."""
    names = framework.arguments
    # The circuit does not keep every fact's name, so each is known by a probability of its own.
    marks = [(place + 1) / (len(names) + 1) for place in range(len(names))]
    lines = [f"harmless({target}) :- in({source})." for source, target, _ in framework.attacks]
    for name, mark in zip(names, marks, strict=True):
        defended = "".join(f", harmless({source})" for source, target, _ in framework.attacks if target == name)
        lines += [f"{mark}::stands({name}).", RULES.format(name, defended)]
    circuit = get_evaluatable("sdd").create_from(PrologString("\n".join(lines)))
    facts = {node: float(mark) for node, mark in circuit.get_weights().items() if not isinstance(mark, bool)}
    places = {node: round(mark * (len(names) + 1)) - 1 for node, mark in facts.items()}
    queries = [Term("in", Term(name)) for name in names]

    def evaluate(opinions):
        found = circuit.evaluate(weights={node: opinions[place] for node, place in places.items()})
        return [found[query] for query in queries]

    return evaluate


def simulation(framework, credal):
    opinions = pd.DataFrame(credal.T, [f"agent-{row}" for row in range(credal.shape[1])], framework.arguments)
    keys = {"agents": {"all": {"opinions": opinions}}, "strength": "constellation", "rule": "fixed", "seed": 1}
    return Simulation(credalsim.load_scenario(framework.to_dict() | keys | {"semantics": "grounded"}))


def acceptance(seed):
    ExactAcceptance(credalsim.Framework("a"))  # loads the libraries
    for name, make in GRAPHS.items():
        yield from compare(name, credalsim.Framework(*make(random.Random(seed))), seed)


def compare(name, framework, seed):
    credal = np.random.default_rng(seed).random((len(framework.arguments), AGENTS))
    compiling, exact = timed(lambda: ExactAcceptance(framework))
    values = exact.strengths(credal)
    step, _ = timed(simulation(framework, credal).step, 5)
    evaluate = problog_evaluator(framework)
    peer, expected = timed(lambda: [evaluate(own) for own in credal.T[:CHECKED].tolist()], 2)
    np.testing.assert_allclose(values.T[:CHECKED], expected, atol=1e-9)
    basis = f"{1000 * step:.1f} ms a step, after {1000 * compiling:.0f} ms of compiling"
    yield f"`constellation` on {name}, against ProbLog", as_fast(peer * AGENTS / CHECKED / step), basis
    sampling, estimates = timed(lambda: SampledAcceptance(framework, SAMPLES, 1).strengths(credal), 2)
    errors = np.abs(estimates - values)
    basis = f"A mean error of {errors.mean():.3f}, and {errors.max():.3f} at worst"
    yield f"The same with {SAMPLES:,} samples, against that step", as_long(sampling / step), basis
