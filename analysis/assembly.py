"""Do small tables bring out a hidden profile as a plenary does, and can a majority defend its verdicts?

python analysis/assembly.py [FIGURE] [REPLICATES]

The first question takes `citizens-assembly` without its closing plenary, under each way of seating it. The second
lets a crowd average its opinions on random frameworks, under each repair policy. A seed gives every design, and
every policy, the same first opinions. The answers are facts about the model, and not about real assemblies.
"""

import cyclopts
import matplotlib.pyplot as plt
import pandas as pd
from scipy.stats import binomtest, t

import credalsim

TABLES = {"kind": "tables", "size": 6}
DESIGNS = {
    "plenary": ({"kind": "complete"}, "#555555"),
    "rotating tables": (TABLES | {"seating": "balanced", "every": 4}, "#0072B2"),
    "fixed tables": (TABLES | {"seating": "balanced"}, "#D55E00"),
}
STEPS = 16
POLICIES = {"report": "#555555", "strongest": "#009E73", "attacker": "#CC79A7"}
ATTACKS = [5, 10, 20, 40]
CROWDS = {"credulous": {"kind": "beta", "a": 3, "b": 2}, "even": {"kind": "uniform"}}


def hidden_profile(design, seed):
    """At each step, how far the private arguments have come, and whether they have turned the assembly."""
    overrides = {"network": DESIGNS[design][0], "events": [], "steps": STEPS}
    run = credalsim.run("citizens-assembly", seed=seed, overrides=overrides)
    private = list(run.resolved["debate"]["private"])
    table = run.arguments.pivot(index="step", columns="argument")
    heard = table["holders"].reindex(columns=private).sum(axis=1) / (len(private) * run.summary.agents[0])
    found = {"heard": heard, "for_tram": table["believing"]["tram"], "accepted": table["verdict"]["tram"] == "accepted"}
    return pd.DataFrame(found).assign(design=design).reset_index()


def defence(crowd, policy, attacks, seed):
    """Whether the majority can defend all that it accepts, once it has deliberated."""
    scenario = {
        "framework": {"kind": "random", "arguments": 20, "attacks": attacks},
        "agents": {"all": {"count": 25, "distribution": CROWDS[crowd]}},
        "rule": {"kind": "degroot", "rate": 0.3},
        "semantics": [],
    }
    last = credalsim.run({**scenario, "rationality": policy, "steps": 30, "seed": seed}).summary.iloc[-1]
    found = {"defensible": last.undefended == 0, "accepted": last.accepted}
    return {"crowd": crowd, "policy": policy, "attacks": attacks, **found}


def share(flags):
    """With Wilson's 95% interval, which stays honest near 0 and 1."""
    low, high = binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
    return pd.Series({"share": flags.mean(), "low": low, "high": high})


def compare_designs(seeds, panels):
    """Draw the first question's curves, and give its last step."""
    runs = pd.concat(hidden_profile(design, seed) for design in DESIGNS for seed in seeds)
    titles = {"heard": "Share of the private arguments heard", "for_tram": "Share who believe in the better option"}
    grouped = runs.groupby(["design", "step"])[list(titles)]
    means, errors = grouped.mean(), t.ppf(0.975, len(seeds) - 1) * grouped.sem()
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        for design, (_, colour) in DESIGNS.items():
            mean, error = means[column][design], errors[column][design]
            axes.plot(mean, color=colour, label=design)
            axes.fill_between(mean.index, mean - error, mean + error, color=colour, alpha=0.25, linewidth=0)
        axes.set(title=title, xlabel="step")
    accepted = runs[runs.step == STEPS].groupby("design").accepted.apply(share).unstack().add_prefix("accepted_")
    return means.join(errors.add_suffix("_error")).xs(STEPS, level="step").join(accepted)


def compare_policies(seeds, panels):
    """Draw the second question's shares, and give them."""
    cases = [(crowd, policy, attacks) for crowd in CROWDS for policy in POLICIES for attacks in ATTACKS]
    grouped = pd.DataFrame(defence(*case, seed) for case in cases for seed in seeds).groupby(
        ["crowd", "policy", "attacks"]
    )
    shares = grouped.defensible.apply(share).unstack().join(grouped.accepted.mean())
    for axes, crowd in zip(panels, CROWDS, strict=True):
        for policy, colour in POLICIES.items():
            own = shares.loc[crowd, policy]
            errors = (own[["low", "high"]].T - own.share).abs()
            axes.errorbar(own.index, own.share, errors, color=colour, label=policy, marker="o", capsize=3)
        axes.set(title=f"Share of runs with defensible verdicts: {crowd} crowd", xlabel="attacks among 20 arguments")
    return shares


def main(figure_path="assembly.png", replicates=100):
    seeds = range(replicates)
    figure, (upper, lower) = plt.subplots(2, 2, figsize=(11, 7), sharey=True, layout="constrained")
    tables = compare_designs(seeds, upper), compare_policies(seeds, lower)
    upper[0].legend(loc="lower right")
    lower[1].legend(title="rationality")
    figure.suptitle(f"Means and 95% intervals over {len(seeds)} seeds")
    figure.savefig(figure_path, dpi=100)
    print(*(table.round(3).to_string() for table in tables), f"Saved {figure_path}", sep="\n")


if __name__ == "__main__":
    cyclopts.run(main)
