"""The standard job with one feature changed at a time. Each is a function of the job that gives keys to replace."""

import random
from itertools import combinations

from credalsim.argumentation.strength.formulas import BIPOLAR

BY_AGENT = {"kind": "uniform", "low": 0.1, "high": 0.4}
RULES = {
    "fixed": {},
    "degroot": {"rate": 0.2},
    "friedkin-johnsen": {"stubbornness": 0.3},
    "bounded-confidence, by agent": {"epsilon": BY_AGENT},
    "bounded-confidence, whole opinion": {"epsilon": 0.4, "rate": 0.2, "distance": "whole"},
    "deffuant": {"epsilon": 0.25},
    "truth-seeking": {"alpha": 0.1, "epsilon": 0.25},
    "bayesian": {"accuracy": 0.6, "rate": 0.5},
    "biased-assimilation": {"bias": 1.5},
    "stay-or-move": {},
    "like-minded": {},
    "reflection": {},
    "argument-exchange": {"homophily": 9, "bias": 2, "forgetting": 1},
}
NETWORKS = {
    "complete": {},
    "ring": {"k": 10},
    "barabasi-albert": {"m": 5},
    "random-regular": {"k": 10},
    "star": {},
    "tables": {"size": 8, "every": 1, "seating": "balanced"},
    "grid": {},
}


def size_of(job):
    return job["agents"]["crowd"]["count"]


def _rule(name):
    def keys(job):
        truth = {argument: place % 2 for place, argument in enumerate(job["arguments"])}
        return {"truth": truth, "rule": {"kind": name.partition(",")[0], **RULES[name]}}

    return keys


def _groups(job):
    return {"agents": {f"group{number}": {"count": size_of(job) // 5} for number in range(5)}}


def _support_ring(job):
    names, opposed = job["arguments"], set(map(frozenset, job["attacks"]))
    pairs = [(a, names[(place + by) % len(names)]) for place, a in enumerate(names) for by in (1, 2)]
    return {"supports": [pair for pair in pairs if frozenset(pair) not in opposed]}


def _dense_links(job):
    rng = random.Random(job["seed"])
    links = [rng.sample(pair, 2) for pair in rng.sample(list(combinations(job["arguments"], 2)), 450)]
    return {"attacks": links[:300], "supports": links[300:]}


def many_extensions(job):
    """Three choices of five and three of two make 1,000 preferred extensions."""
    names = random.Random(1).sample(job["arguments"], 21)
    rivals = [names[:5], names[5:10], names[10:15], names[15:17], names[17:19], names[19:]]
    attacks = [(a, b) for own in rivals for a in own for b in own if a != b]
    return {"attacks": attacks, "supports": [link for link in job["supports"] if tuple(link) not in attacks]}


def _disputes(job):
    names = job["arguments"]
    return {"attacks": [(name, names[place ^ 1]) for place, name in enumerate(names)], "supports": []}


def _departures(job):
    return {
        "events": [{"step": step, "kind": "leave", "agents": f"crowd-{step}"} for step in range(1, job["steps"] + 1)]
    }


VARIATIONS = {
    "standard job": lambda job: {},
    **{f"rule: {name}": _rule(name) for name in RULES},
    **{f"network: {kind}": lambda job, kind=kind: {"network": {"kind": kind, **NETWORKS[kind]}} for kind in NETWORKS},
    "network: erdos-renyi": lambda job: {"network": {"kind": "erdos-renyi", "p": 10 / size_of(job)}},
    "network: blocks, five groups": lambda job: {
        **_groups(job),
        "network": {"kind": "blocks", "within": min(1, 40 / size_of(job)), "between": 2 / size_of(job)},
    },
    "network: rewiring": lambda job: {"network": job["network"] | {"rewire": {"rate": 0.1}}},
    **{f"rationality: {name}": lambda job, name=name: {"rationality": name} for name in ("attacker", "report")},
    **{
        f"dependence: {name}": lambda job, name=name: {"dependence": name}
        for name in ("algorithm-1", "causal", "independent", "comonotone", "frechet")
    },
    **{f"strength: {name}": lambda job, name=name: {"strength": name} for name in BIPOLAR},
    "strength: constellation, 50 attacks": lambda job: {"strength": "constellation", "attacks": job["attacks"][:50]},
    "all supports in cycles": _support_ring,
    "preset: papers": lambda job: {"preset": "papers"},
    "450 links, so that the way to a limit matters": _dense_links,
    "half the opinions blank": lambda job: {"agents": {"crowd": {"count": size_of(job), "holds": 0.5}}},
    "adopt": lambda job: {"agents": {"crowd": {"count": size_of(job), "holds": 0.5}}, "adopt": 0.02},
    "coalition": lambda job: {"coalition": 0.5},
    "trim": lambda job: {"trim": 0.05},
    "1,000 extensions": many_extensions,
    "50 positions, in 25 disputes": _disputes,
    "an agent leaves at each step": _departures,
    "a private argument at each step": lambda job: {
        "debate": {"private": dict.fromkeys(job["arguments"][10:], "crowd-1")}
    },
    "a question at each step": lambda job: {"questions": [{"argument": job["arguments"][0], "position": 1}]},
}
