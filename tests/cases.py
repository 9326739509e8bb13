"""Seeded random cases, and other helpers that tests share."""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import credalsim

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data in ../shared/data is absent")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

TABLES = ("arguments", "extensions", "explanations", "summary", "events", "group_arguments", "group_extensions")
TABLES += ("acceptance", "positions", "group_positions")
# Few values, so that ties, zeros and the edge of belief all come up.
COARSE = (0, 0.2, 0.5, 0.5 + 1e-13, 0.5 - 1e-13, 0.7, 0.7 + 1e-14, 0.7, 0.9, 0.9, 1)

SMALL_SCENARIO = {
    "arguments": ["a", "b", "c"],
    "attacks": [["a", "b"], ["b", "a"]],
    "supports": [["c", "a"]],
    "agents": {"crowd": {"count": 8}},
    "rule": {"kind": "bounded-confidence", "epsilon": 0.3, "rate": 0.3},
    "track": {"mine": ["a", "c"]},
    "steps": 6,
}


@dataclass
class Case:
    arguments: list
    attacks: list
    supports: list
    opinions: list
    rng: random.Random

    @property
    def framework(self):
        return credalsim.Framework(self.arguments, self.attacks, self.supports)

    @property
    def array(self):
        return np.array([[opinion.get(a, np.nan) for a in self.arguments] for opinion in self.opinions], float)

    @property
    def names(self):
        return [f"p{row}" for row in range(len(self.opinions))]

    def given(self, rows=slice(None)):
        """Some agents' opinions as a scenario has them, with None where there is none."""
        pairs = zip(self.names[rows], self.opinions[rows], strict=True)
        return {name: {a: opinion.get(a) for a in self.arguments} for name, opinion in pairs}

    def scenario(self, **keys):
        agents = {"all": {"opinions": self.given()}}
        graph = {"arguments": self.arguments, "attacks": self.attacks, "supports": self.supports}
        return {**graph, "agents": agents, "seed": 1, **keys}

    def shuffled(self):
        lists = (self.rng.sample(items, len(items)) for items in (self.arguments, self.attacks, self.supports))
        return Case(*lists, self.opinions, self.rng)


def random_case(seed, most_arguments=7, agents=None, coarse=None, blanks=0):
    rng = random.Random(seed)
    arguments = [f"a{number}" for number in range(rng.randint(1, most_arguments))]
    pairs = [(a, b) for a in arguments for b in arguments]
    attack_share, support_share = rng.uniform(0, 0.4), rng.uniform(0, 0.5)
    attacks = [(a, b) for a, b in pairs if rng.random() < (attack_share if a != b else 0.05)]
    free = [(a, b) for a, b in pairs if a != b and (a, b) not in attacks and (b, a) not in attacks]
    supports = [(a, b, rng.choice([0, 0.3, 1, 1])) for a, b in free if rng.random() < support_share]
    coarse = rng.random() < 0.5 if coarse is None else coarse
    opinions = [
        {a: rng.choice(COARSE) if coarse else rng.random() for a in arguments}
        for _ in range(agents or rng.randint(1, 7))
    ]
    if blanks:
        opinions = [{a: p for a, p in opinion.items() if rng.random() >= blanks} for opinion in opinions]
    return Case(arguments, attacks, supports, opinions, rng)


def opinions_at(run, step):
    """As the twins take them."""
    return [{a: p for a, p in row.items() if p == p} for row in run.opinions(step).to_dict("records")]


def one_group(opinions, **keys):
    """A scenario from {argument: each agent's probability}."""
    return {"arguments": list(opinions), "agents": {"all": {"opinions": pd.DataFrame(opinions)}}, "seed": 1, **keys}


def swinging_ring():
    """Five layers of three, each attacking the next. From these opinions DF-QuAD swings for ever."""
    layers = [[f"r{layer}{place}" for place in range(3)] for layer in range(5)]
    attacks = [(a, b) for layer in range(5) for a in layers[layer - 1] for b in layers[layer]]
    return {name: 0.9 if name[1] == "0" else 1 for layer in layers for name in layer}, attacks


def assert_same_run(one, other):
    """Bit for bit."""
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), check_exact=True)
    pd.testing.assert_frame_equal(one.opinions(), other.opinions(), check_exact=True)
    assert one.members == other.members


def problems_of(source, overrides=None):
    with pytest.raises(credalsim.InputError) as caught:
        credalsim.load_scenario(source, overrides)
    return [str(problem) for problem in caught.value.problems]


HOSTILE = ["<script>alert(1)</script>", "$x_{", "_hidden", "=1+1", "<b>&amp;</b>", "主张", "طعن", "{{7*7}}"]


def hostile_scenario(agents=3):
    """Every kind of name and text is one that some renderer would read as markup."""
    opinions = {
        HOSTILE[n % 8] + " " * (n // 8) + "." * (n // 8): dict.fromkeys(HOSTILE, n / agents) for n in range(agents)
    }
    return {
        "name": "</title><img src=x onerror=alert(1)> $x_{",
        "arguments": {name: f"{name} </script><!-- $\\bad{{ @SUM(1)" for name in HOSTILE},
        "attacks": [HOSTILE[:2]],
        "supports": [HOSTILE[2:4]],
        "agents": {"_first $x_{": {"opinions": opinions}, "<i>second": {"count": 2}},
        "track": {"=_$set_{<u>": HOSTILE[2:4]},
        "steps": 4,
        "seed": 1,
    }


def awkward_runs(folder):
    """By name, functions that each make a run at some edge."""

    def incomplete():
        def stop(step):
            if step == 3:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            credalsim.run(SMALL_SCENARIO, folder / "stopped", on_step=stop)
        with pytest.warns(credalsim.CredalsimWarning, match="incomplete"):
            return credalsim.open_run(folder / "stopped")

    def unconverged():
        opinions, attacks = swinging_ring()
        scenario = one_group({a: [p] for a, p in opinions.items()}, attacks=attacks, strength="df-quad", steps=1)
        with pytest.warns(credalsim.CredalsimWarning, match="no limit"):
            return credalsim.run({**scenario, "rationality": "report", "semantics": "grounded"})

    def with_blanks(count):
        groups = {"some": {"count": count, "holds": {"a": 0.5, "b": 0}}, "silent": {"count": 2, "holds": 0}}
        return {**SMALL_SCENARIO, "agents": groups, "seed": 1}

    zeros = one_group({"a": [0, 0], "b": [0, 0]}, attacks=[("b", "b")], steps=1)
    return {
        "incomplete": incomplete,
        "unconverged": unconverged,
        "evaluation of a crowd": lambda: credalsim.evaluate({**SMALL_SCENARIO, "agents": {"all": {"count": 50}}}),
        "one agent, one argument": lambda: credalsim.run(one_group({"a": [0.3]}, steps=1)),
        "bounds of zero": lambda: credalsim.run(zeros),
        "no extension": lambda: credalsim.run({**zeros, "semantics": "stable"}),
        "format 1": lambda: credalsim.open_run(Path(__file__).parent / "results" / "format-1"),
        "blanks": lambda: credalsim.run(with_blanks(5)),
        "blanks in a crowd": lambda: credalsim.run({**with_blanks(40), "coalition": 0.5, "adopt": 0.1}),
        "no opinion at all": lambda: credalsim.run({**SMALL_SCENARIO, "agents": {"all": {"count": 30, "holds": 0}}}),
        "saved by 0.3.0": lambda: credalsim.open_run(Path(__file__).parent / "results" / "saved-by-0.3.0"),
        "hostile": lambda: credalsim.run(hostile_scenario()),
    }


AWKWARD = list(awkward_runs(None))


def slow(*values):
    """A case that runs only with the slow tests."""
    return pytest.param(*values, marks=pytest.mark.slow)


def quick_first(values, quick=1):
    """The values of one parameter, of which the first few run by default and the rest with the slow tests."""
    return [value if place < quick else slow(value) for place, value in enumerate(values)]


def seeds(count, quick):
    """So many seeds, a test for each."""
    return quick_first(range(count), quick)


def seed_batches(count, quick):
    """As `seeds`, for a test that loops over them."""
    return [pytest.param(range(quick), id="few"), pytest.param(range(quick, count), id="many", marks=pytest.mark.slow)]


def awkward_names(*quick):
    """The names of all the awkward runs, of which those given run by default."""
    return quick_first([*quick, *(name for name in AWKWARD if name not in quick)], len(quick))
