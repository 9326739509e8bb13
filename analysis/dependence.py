"""How much do the diagnosis's bounds owe to the assumption about dependence?

python analysis/dependence.py [FIGURE]
"""

import cyclopts
import matplotlib.pyplot as plt
import pandas as pd

import credalsim

DEPENDENCES = ["frechet", "independent", "algorithm-1", "causal", "components", "comonotone"]
SETS = {"measles": "#0072B2", "chickenpox": "#D55E00"}


def main(figure_path="dependence.png"):
    runs = {kind: credalsim.run(credalsim.load_scenario("diagnosis", {"dependence": kind})) for kind in DEPENDENCES}
    tracked = {kind: run.table("extensions", extension=list(SETS)) for kind, run in runs.items()}
    bounds = pd.concat({kind: table.set_index(["step", "extension"]) for kind, table in tracked.items()}).sort_index()
    last = runs["causal"].last_step

    figure, panels = plt.subplots(1, 2, figsize=(9, 3.5), sharex=True, sharey=True, layout="constrained")
    for axes, step in zip(panels, (0, last), strict=True):
        for offset, (name, colour) in zip((-0.17, 0.17), SETS.items(), strict=True):
            rows = bounds.loc[[(kind, step, name) for kind in DEPENDENCES]]
            places = [place + offset for place in range(len(DEPENDENCES))]
            axes.barh(places, rows.upper - rows.lower, 0.3, rows.lower, color=colour, edgecolor=colour, label=name)
        axes.set(title=f"Step {step}", xlabel="probability of the set", xlim=(0, 1))
    panels[0].set_yticks(range(len(DEPENDENCES)), DEPENDENCES)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")
    figure.savefig(figure_path, dpi=130)

    for kind in DEPENDENCES:
        apart = bounds.lower[kind, last, "measles"] > bounds.upper[kind, last, "chickenpox"]
        print(f"{kind:12} at step {last}, measles {'is wholly above' if apart else 'overlaps'} chickenpox")
    print(f"Saved {figure_path}")


if __name__ == "__main__":
    cyclopts.run(main)
