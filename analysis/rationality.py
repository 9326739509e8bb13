"""How does the rationality constraint change what a group comes to agree on?

python analysis/rationality.py [FIGURE] [REPLICATES]

Agents average over a small world until they agree, on random frameworks with more and more attacks. `report`
is the control: the same seed gives it the same graph, network and first opinions, and it repairs nothing.
"""

import cyclopts
import matplotlib.pyplot as plt
import pandas as pd
from scipy.stats import t

import credalsim

POLICIES = {"report": "#555555", "strongest": "#0072B2", "attacker": "#D55E00"}
ATTACKS = [0, 10, 20, 40, 80]
OUTCOMES = {
    "belief": "Mean final belief",
    "believed": "Share of arguments believed",
    "in_grounded": "Share of the believed that are grounded",
    "removed": "Belief removed, per opinion",
}


def outcome(policy, attacks, seed):
    """Run until the agents agree, and measure what on."""
    scenario = {
        "framework": {"kind": "random", "arguments": 20, "attacks": attacks},
        "agents": {"all": {"count": 100, "distribution": {"kind": "beta", "a": 3, "b": 2}}},
        "network": {"kind": "watts-strogatz", "k": 10, "p": 0.3},
        "rule": {"kind": "degroot", "rate": 0.5},
        "semantics": [],
        "stop": {"tolerance": 1e-5},
    }
    run = credalsim.run({**scenario, "rationality": policy, "steps": 1000, "seed": seed})
    last = run.table("arguments", [run.last_step])
    believed = last[last["mean"] > 0.501]
    return {
        "policy": policy,
        "attacks": attacks,
        "belief": last["mean"].mean(),
        "believed": len(believed) / len(last),
        "in_grounded": (believed.status == "in").mean(),
        "removed": run.summary.belief_removed.sum() / (100 * 20),
    }


def main(figure_path="rationality.png", replicates=30):
    seeds = range(replicates)
    runs = pd.DataFrame(outcome(policy, attacks, seed) for policy in POLICIES for attacks in ATTACKS for seed in seeds)
    grouped = runs.groupby(["policy", "attacks"])
    means, errors = grouped.mean(), t.ppf(0.975, len(seeds) - 1) * grouped.sem()
    figure, panels = plt.subplots(1, len(OUTCOMES), figsize=(16, 3.4), layout="constrained")
    for axes, (column, title) in zip(panels, OUTCOMES.items(), strict=True):
        for policy, colour in POLICIES.items():
            axes.errorbar(
                ATTACKS, means[column][policy], errors[column][policy], color=colour, label=policy, marker="o"
            )
        axes.set(title=title, xlabel="attacks among 20 arguments")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper", title="mean and 95% interval")
    figure.savefig(figure_path, dpi=110)
    print(means.round(3).to_string(), f"Saved {figure_path}", sep="\n")


if __name__ == "__main__":
    cyclopts.run(main)
