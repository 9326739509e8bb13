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
TABLES += ("acceptance",)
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
        return np.array([[opinion[a] for a in self.arguments] for opinion in self.opinions], float)

    @property
    def names(self):
        return [f"p{row}" for row in range(len(self.opinions))]

    def scenario(self, **keys):
        agents = {"all": {"opinions": dict(zip(self.names, self.opinions, strict=True))}}
        graph = {"arguments": self.arguments, "attacks": self.attacks, "supports": self.supports}
        return {**graph, "agents": agents, "seed": 1, **keys}

    def shuffled(self):
        lists = (self.rng.sample(items, len(items)) for items in (self.arguments, self.attacks, self.supports))
        return Case(*lists, self.opinions, self.rng)


def random_case(seed, most_arguments=7, agents=None, coarse=None):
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
    return Case(arguments, attacks, supports, opinions, rng)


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
