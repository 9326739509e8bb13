"""Do the rules give what their literature reports? Prints the table in docs/validation.md, and draws it.

python analysis/published_dynamics.py [FIGURE] [REPLICATES]

With no attacks, repair changes nothing and arguments do not interact, so one run with many arguments serves
as many replicates. Under `deffuant` they share their meetings, but not their opinions.
"""

from itertools import product

import cyclopts
import matplotlib.pyplot as plt
import numpy as np

import credalsim

HK_EPSILONS = [0.01, 0.05, 0.1, 0.15, 0.2, 0.25]
DEFFUANT_EPSILONS = [0.5, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05]
HOMOPHILIES = [0, 3, 6, 9]
BIASES = [0, 0.5, 1, 2, 4, 8]
QUIET = {"semantics": [], "by_group": False, "keep_opinions": 10**9}


def settled(replicates, agents, **keys):
    """Agents x replicates, once nothing moves."""
    stop = {"tolerance": 1e-13, "patience": 3}
    scenario = {"arguments": range(replicates), "agents": agents, "stop": stop, "steps": 5000, "seed": 1}
    return credalsim.run({**scenario, **QUIET, **keys}).opinions().to_numpy()


def mean_clusters(opinions, smallest_share=0):
    """The mean number of clusters in a replicate that hold more than that share of the agents."""
    counts = []
    for column in opinions.T:
        gaps = np.flatnonzero(np.diff(np.sort(column)) > 1e-3)
        sizes = np.diff([-1, *gaps, len(column) - 1])
        counts.append(np.count_nonzero(sizes > smallest_share * len(column)))
    return np.mean(counts)


def hegselmann_krause(replicates):
    """Per epsilon: the clusters among 625 agents."""
    rules = ({"kind": "bounded-confidence", "epsilon": epsilon} for epsilon in HK_EPSILONS)
    return [mean_clusters(settled(replicates, {"all": {"count": 625}}, rule=rule)) for rule in rules]


def deffuant(replicates):
    """Per epsilon: the clusters that hold over 2% of 1,000 agents."""
    rules = ({"kind": "deffuant", "epsilon": epsilon, "mu": 0.5} for epsilon in DEFFUANT_EPSILONS)
    return [mean_clusters(settled(replicates, {"all": {"count": 1000}}, rule=r, steps=1000), 0.02) for r in rules]


def truth_seekers_error(replicates):
    """The furthest that any seeker ends from the truth."""
    agents = {
        "seekers": {"count": 50, "rule": {"kind": "truth-seeking", "alpha": 0.1, "epsilon": 0.1}},
        "others": {"count": 50, "rule": {"kind": "bounded-confidence", "epsilon": 0.1}},
    }
    return np.abs(settled(replicates, agents, truth=dict.fromkeys(range(replicates), 0.25))[:50] - 0.25).max()


def exchange(seed, agents, reasons, held, steps, **rule):
    """A claim with `reasons` for and as many against. Each agent holds some at random, and judges by them."""
    rng, evidence = np.random.default_rng(seed), 10 ** (1 / held)
    holds = rng.permuted(np.tile(np.arange(2 * reasons) < held, (agents, 1)), axis=1)
    odds = evidence ** (holds[:, :reasons].sum(axis=1) - holds[:, reasons:].sum(axis=1))
    scenario = {
        "arguments": [*range(2 * reasons), "claim"],
        "supports": [(reason, "claim") for reason in range(reasons)],
        "attacks": [(reason, "claim") for reason in range(reasons, 2 * reasons)],
        "agents": {"all": {"opinions": np.column_stack([holds, odds / (1 + odds)])}},
        "rule": {"kind": "argument-exchange", "evidence": evidence, "forgetting": 1, **rule},
        "rationality": "report",
    }
    run = credalsim.run({**scenario, **QUIET, "steps": steps, "seed": seed})
    return run.table("arguments", argument=["claim"])


def maes_flache(replicates):
    """Per homophily: the share of runs that polarise."""
    shares = []
    for homophily in HOMOPHILIES:
        claims = [exchange(seed, 20, 20, 6, 1000, homophily=homophily) for seed in range(replicates)]
        # Two equal camps at the extremes give 0.82, and a run counts if it reaches three quarters of that.
        shares.append(np.mean([claim.polarisation.max() > 0.61 for claim in claims]))
    return shares


def banisch_shamon(replicates, steps=600):
    """Per bias: the median steps until everyone is on one side, and the share of runs split at the end."""
    found = []
    for bias in BIASES:
        claims = [exchange(seed, 100, 4, 4, steps, bias=bias) for seed in range(replicates)]
        decided = [claim.step[(claim.lower > 0.51) | (claim.upper < 0.49)].min() for claim in claims]
        split = np.mean([claim.polarisation.iloc[-1] > 0.4 for claim in claims])
        found.append((np.median(np.nan_to_num(decided, nan=np.inf)), split))
    return np.array(found).T


def echo_chambers(replicates, steps=400):
    """Per influence and rate of rewiring: the mean components and tie distance at the end."""
    found = {}
    for influence, rate in product([0, 0.05], [0, 0.05]):
        scenario = {
            "arguments": ["a"],
            "agents": {"all": {"count": 100}},
            "network": {"kind": "erdos-renyi", "p": 0.08, "rewire": {"rate": rate, "candidates": 10}},
            "rule": {"kind": "bounded-confidence", "epsilon": 0.2, "rate": influence},
            "steps": steps,
        }
        ends = [credalsim.run({**scenario, **QUIET, "seed": seed}).summary.iloc[-1] for seed in range(replicates)]
        found[influence, rate] = np.mean([end[["components", "tie_distance"]] for end in ends], axis=0)
    return found


def main(figure_path="published_dynamics.png", replicates=100):
    few = max(1, replicates // 3)
    times, split = banisch_shamon(few)
    results = {
        "Hegselmann-Krause: clusters": ("epsilon", HK_EPSILONS, hegselmann_krause(replicates)),
        "Deffuant: clusters above 2%": ("epsilon", DEFFUANT_EPSILONS, deffuant(replicates)),
        "Mäs-Flache: share of runs that polarise": ("homophily", HOMOPHILIES, maes_flache(few)),
        "Banisch-Shamon: median steps to decide": ("bias", BIASES, times),
        "Banisch-Shamon: share of runs left split": ("bias", BIASES, split),
    }
    figure, panels = plt.subplots(1, len(results), figsize=(17, 3.3), layout="constrained")
    for axes, (title, (key, settings, found)) in zip(panels, results.items(), strict=True):
        print(f"{title}, by {key}: " + ", ".join(f"{x:g} -> {y:.3g}" for x, y in zip(settings, found, strict=True)))
        axes.plot(settings, found, "o-", color="#0072B2")
        axes.set(title=title.replace(": ", "\n"), xlabel=key, ylim=(0, None))
    panels[1].plot(
        DEFFUANT_EPSILONS, 1 / (2 * np.array(DEFFUANT_EPSILONS)), ":", color="black", label="1 / (2 epsilon)"
    )
    panels[1].legend()
    panels[3].set(xlim=panels[4].get_xlim(), xlabel="bias (no point: most runs never decide)")
    for (influence, rate), (components, distance) in echo_chambers(max(1, replicates // 10)).items():
        print(f"Influence {influence}, rewiring {rate}: {components:.1f} components, tie distance {distance:.3f}")
    print(f"Truth seekers: largest error {truth_seekers_error(replicates):.1e}")
    figure.savefig(figure_path, dpi=110)
    print(f"Saved {figure_path}")


if __name__ == "__main__":
    cyclopts.run(main)
