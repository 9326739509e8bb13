"""Measure everything in docs/performance.md, and print its tables.

It takes over half an hour, and needs Linux, two cores, 5 GB and `pip install ".[benchmarks]"`. Inputs are drawn from
the seed, so another seed gives ones that nothing was tuned to.
"""

import argparse
import compileall
import re
import warnings

import matplotlib as mpl

import comparisons
import credalsim
from constellation import acceptance
from features import features
from growth import growth
from influence import influence
from measuring import TIMES
from networks import networks
from strengths import strengths

RATIOS = "| Work | Measured | From |\n| --- | --- | --- |"
COSTS = f"| Feature | Python, s | {TIMES}10 | MB | {TIMES}10 | Command, s | {TIMES}10 | MB | {TIMES}10 |\n| --- |"
TABLES = {
    "A step": [comparisons.steps],
    "What adds to a step": [comparisons.crowds, networks],
    "Bipolar strengths": [strengths],
    "Commands, sweeps and crowds": [comparisons.start_up, comparisons.sweeps, influence, comparisons.memory],
    "Extensions and acceptance": [comparisons.extensions, comparisons.sets, acceptance],
    "Growth": [growth, comparisons.one_circle],
    "Features": [features],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern for the names of the parts, such as steps or features")
    parser.add_argument("--features", default="", help="a pattern for the rows of that last part")
    options = parser.parse_args()
    # As installing does. Where Python may write no bytecode, each command would otherwise compile the sources.
    compileall.compile_dir(credalsim.__path__[0], quiet=1)
    mpl.use("agg")
    warnings.simplefilter("ignore")
    for title, parts in TABLES.items():
        if chosen := [part for part in parts if re.search(options.only, part.__name__)]:
            print(f"\n## {title}\n\n{COSTS + ' ---: |' * 8 if features in chosen else RATIOS}")
        for part in chosen:
            for row in features(options.seed, options.features) if part is features else part(options.seed):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
