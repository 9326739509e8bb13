"""With `NUMBA_DISABLE_JIT=1` the kernels run as plain Python, and give what they give compiled."""

import os
import pickle
import subprocess
import sys
from itertools import permutations, product

import numba
import numpy as np
import pandas as pd
import pytest

import credalsim
from credalsim.argumentation.strength.formulas import BIPOLAR
from credalsim.credal.density import density

TABLES = ["arguments", "extensions", "group_arguments", "summary", "explanations", "opinions"]
CROWD = {
    "arguments": list("abcde"),
    "attacks": [("a", "b"), ("b", "a"), ("d", "c")],
    "supports": [("c", "a"), ("e", "b")],
    "truth": {"a": 1, "c": 0},
    "agents": {"x": {"count": 5, "holds": 0.7}, "y": {"count": 4}},
    "adopt": 0.3,
    "seed": 9,
    "steps": 1,
}
RULES = [
    {"kind": "degroot"},
    {"kind": "friedkin-johnsen", "stubbornness": 0.3},
    {"kind": "bounded-confidence", "epsilon": 0.3},
    {"kind": "bounded-confidence", "epsilon": 0.3, "distance": "whole"},
    {"kind": "deffuant", "epsilon": 0.4},
    {"kind": "truth-seeking", "epsilon": 0.3, "alpha": 0.2},
    {"kind": "bayesian", "accuracy": 0.7},
    {"kind": "biased-assimilation"},
    {"kind": "stay-or-move"},
    {"kind": "like-minded"},
    {"kind": "reflection"},
]
LOCAL_DEBATE = {"private": {"e": ["y-1", "y-2", "y-5", "y-8"]}, "audience": "neighbours"}
PAIR = {"arguments": ["a", "b"], "attacks": [("a", "b"), ("b", "a")], "steps": 0, "rationality": "report"}
SCENARIOS = [
    CROWD | {"rule": RULES, "trim": 0.2},
    CROWD | {"rule": RULES, "network": {"kind": "watts-strogatz", "k": 4}, "coalition": 0.4, "dependence": "frechet"},
    CROWD | {"rule": {"kind": "argument-exchange", "homophily": 1}, "rationality": "attacker"},
    CROWD
    | {
        "conditionals": {"a": {"likelihood": 0.8, "otherwise": 0.3}},
        "events": [{"step": 1, "kind": "evidence", "argument": "b", "likelihood_ratio": 3}],
    },
    CROWD | {"network": {"kind": "watts-strogatz", "k": 2}, "debate": LOCAL_DEBATE, "agents": {"y": {"count": 9}}},
    # A set whose bounds are too small for a float.
    {"arguments": ["a", "b"], "agents": {"all": {"opinions": {"one": {"a": 1e-200, "b": 1e-200}}}}, "steps": 0},
    CROWD
    | {
        "rule": {"kind": "bounded-confidence", "epsilon": 0.4, "distance": "whole"},
        "agents": {"x": {"opinions": {"one": {"a": 0.4, "b": None, "c": 0.5, "d": 0.2, "e": None}}}, "y": {"count": 4}},
    },
    *(PAIR | {"strength": kind, "agents": {"all": {"count": 2}}, "seed": 1} for kind in BIPOLAR),
    # The bounds from 0 and 1 do not meet here, so it is integrated.
    PAIR | {"strength": "df-quad", "agents": {"all": {"opinions": {"one": {"a": 1, "b": 1}}}}},
    # Two camps, either of which can prevail.
    {
        "arguments": list("abxy"),
        "attacks": [*product("ab", "xy"), *product("xy", "ab")],
        "supports": [*permutations("ab"), *permutations("xy")],
        "strength": {"evidence": 100},
        "agents": {"all": {"opinions": {"one": {"a": 0.5, "b": 0.4, "x": 0.1, "y": 0.2}}}},
        "steps": 0,
    },
    # Odds that only logarithms can hold, and opinions whose logarithms are infinite.
    PAIR
    | {
        "arguments": list("abc"),
        "attacks": [("a", "b"), ("a", "c")],
        "strength": {"evidence": 1e300},
        "agents": {"all": {"opinions": {"one": {"a": 1, "b": 0, "c": 1}}}},
    },
]
PROGRAM = """
import pickle, runpy, sys, warnings
results = runpy.run_path(sys.argv[1])["results"]
warnings.simplefilter("error", RuntimeWarning)
pickle.dump(results(), sys.stdout.buffer)
"""


def results():
    runs = [credalsim.run({"seed": 1} | scenario) for scenario in SCENARIOS]
    tables = {(number, name): run.table(name) for number, run in enumerate(runs) for name in TABLES}
    tables["orders"] = runs[0].orders()
    tables["density"] = pd.DataFrame(density(np.array([[0, 0.005, 0.5, np.nan, 1]])))
    # The small graphs above go to the SAT solver, and a ring of ten to the search over bit sets.
    ring = credalsim.Framework(map(str, range(10)), [(n, (n + step) % 10) for n in range(10) for step in (1, -1)])
    extensions = [list(ring.extensions(semantics)) for semantics in ("admissible", "complete", "preferred", "stable")]
    # From 256 arguments on, it also looks ahead.
    cycle = credalsim.Framework(map(str, range(256)), [(n, (n + 1) % 256) for n in range(256)])
    extensions += [list(cycle.extensions(semantics)) for semantics in ("complete", "stable")]
    return bool(numba.config.DISABLE_JIT), tables, extensions


@pytest.mark.slow
def test_plain_python_gives_the_compiled_results():
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, __file__], env=environment, stdout=subprocess.PIPE, check=True
    )
    was_plain, plain_tables, plain_extensions = pickle.loads(done.stdout)
    _, tables, extensions = results()
    assert was_plain
    assert plain_extensions == extensions
    for key, table in tables.items():
        # NumPy's logarithm and exponential may round otherwise than the C library's.
        pd.testing.assert_frame_equal(plain_tables[key], table, rtol=1e-13, atol=1e-15, obj=str(key))
