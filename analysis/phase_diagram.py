"""When does a crowd with bounded confidence agree, and how does the rationality constraint move that boundary?

python analysis/phase_diagram.py [FIGURE] [FOLDER] [REPLICATES]
"""

import cyclopts
import matplotlib.pyplot as plt

import credalsim

POLICIES = {"report": "No repair", "strongest": "With repair"}
SWEEP = {
    "scenario": {
        "framework": {"kind": "random", "arguments": 12},
        "agents": {"crowd": {"count": 100}},
        "rule": {"kind": "bounded-confidence", "epsilon": 0.2},
        "semantics": [],
        "steps": 60,
    },
    "vary": {
        "rationality": list(POLICIES),
        "framework.attacks": {"low": 0, "high": 40, "count": 9, "whole": True},
        "rule.epsilon": {"low": 0.16, "high": 0.38, "count": 12},
    },
    "seed": 1,
}


def agreed(run):
    """The share of the arguments on which everyone ends in one cluster."""
    return {"agreed": (run.table("arguments", [run.last_step]).clusters == 1).mean()}


def main(figure_path="phase_diagram.png", folder="sweeps/phase-diagram", replicates=20):
    sweep = credalsim.sweep({**SWEEP, "replicates": replicates, "keep": {"function": agreed}}, folder)
    means = sweep.means("agreed").set_index("rationality")
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    for axes, (policy, title) in zip(panels, POLICIES.items(), strict=True):
        grid = means.loc[policy].pivot(index="framework.attacks", columns="rule.epsilon", values="mean")
        cells = axes.pcolormesh(grid.columns, grid.index, grid, vmin=0, vmax=1, cmap="cividis")
        axes.contour(grid.columns, grid.index, grid, [0.5], colors="white")
        axes.set(title=title, xlabel="epsilon")
        for attacks in (0, 20, 40):
            boundary = grid.columns[grid.loc[attacks] > 0.5].min()
            print(f"{title}, {attacks} attacks: most arguments are agreed from epsilon {boundary}")
    panels[0].set_ylabel("attacks among 12 arguments")
    figure.colorbar(cells, label="share of arguments agreed on")
    figure.savefig(figure_path, dpi=110)
    print(f"Saved {figure_path}")


if __name__ == "__main__":
    cyclopts.run(main)
