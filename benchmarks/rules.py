"""Time a whole step under each built-in rule, as a multiple of the standard job's.

python benchmarks/rules.py [--agents 10000] [--seed 1]
"""

import argparse
from statistics import median

from standard_job import standard_job
from step import time_product

UNIFORM = {"kind": "uniform", "low": 0.1, "high": 0.4}
VARIANTS = {
    "standard job": None,
    "fixed": {},
    "degroot": {"rate": 0.2},
    "friedkin-johnsen": {"stubbornness": 0.3},
    "bounded-confidence (epsilon by agent)": {"epsilon": UNIFORM},
    "bounded-confidence (whole opinion)": {"epsilon": 0.4, "rate": 0.2, "distance": "whole"},
    "deffuant": {"epsilon": 0.25},
    "truth-seeking": {"alpha": 0.1, "epsilon": 0.25},
    "bayesian": {"accuracy": 0.6, "rate": 0.5},
    "biased-assimilation": {"bias": 2},
    "biased-assimilation (bias 1.5)": {"bias": 1.5},
    "stay-or-move": {},
    "argument-exchange": {},
    "argument-exchange (homophily 9)": {"homophily": 9, "bias": 2, "forgetting": 1},
}
STEPS, ROUNDS = 30, 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    standard = standard_job(options.agents, STEPS, options.seed)
    truth = {argument: place % 2 for place, argument in enumerate(standard["arguments"])}
    jobs = {
        name: standard if keys is None else {**standard, "truth": truth, "rule": {"kind": name.split()[0], **keys}}
        for name, keys in VARIANTS.items()
    }
    # The rules take turns, so that a busy spell on the machine slows them all alike.
    rounds = [{name: time_product(job)[0] for name, job in jobs.items()} for _ in range(ROUNDS)]
    seconds = {name: median(timings[name] for timings in rounds) for name in jobs}
    print(f"Milliseconds per step for {options.agents:,} agents")
    for name, own in seconds.items():
        print(f"{name:40}{1e3 * own:7.2f} {own / seconds['standard job']:5.2f}x")


if __name__ == "__main__":
    main()
