"""How much do the diagnosis's bounds owe to the assumption about dependence?

python analysis/dependence.py [FIGURE]
"""

import sys

import matplotlib.pyplot as plt
import pandas as pd

import credalsim

RULES = ["frechet", "independent", "algorithm-1", "causal", "components", "comonotone"]
SETS = {"measles": "#0072B2", "chickenpox": "#D55E00"}


def main(figure_path="dependence.png"):
    runs = {rule: credalsim.run(credalsim.load_scenario("diagnosis", {"dependence": rule})) for rule in RULES}
    tracked = {rule: run.table("extensions", extension=list(SETS)) for rule, run in runs.items()}
    bounds = pd.concat({rule: table.set_index(["step", "extension"]) for rule, table in tracked.items()}).sort_index()
    last = runs["causal"].last_step

    figure, panels = plt.subplots(1, 2, figsize=(9, 3.5), sharex=True, sharey=True, layout="constrained")
    for axes, step in zip(panels, (0, last), strict=True):
        for offset, (name, colour) in zip((-0.17, 0.17), SETS.items(), strict=True):
            rows = bounds.loc[[(rule, step, name) for rule in RULES]]
            places = [place + offset for place in range(len(RULES))]
            axes.barh(places, rows.upper - rows.lower, 0.3, rows.lower, color=colour, edgecolor=colour, label=name)
        axes.set(title=f"Step {step}", xlabel="probability of the set", xlim=(0, 1))
    panels[0].set_yticks(range(len(RULES)), RULES)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")
    figure.savefig(figure_path, dpi=130)

    for rule in RULES:
        apart = bounds.lower[rule, last, "measles"] > bounds.upper[rule, last, "chickenpox"]
        print(f"{rule:12} at step {last}, measles {'is wholly above' if apart else 'overlaps'} chickenpox")
    print(f"Saved {figure_path}")


if __name__ == "__main__":
    main(*sys.argv[1:])
