"""The bit-set search, CaDiCaL and the rule that shares the work between them, on generated graphs.

Each cell is the time to list the complete, preferred and stable extensions, as a geometric mean over the families.
"""

import argparse
import gc
from statistics import geometric_mean
from unittest.mock import patch

from credalsim.argumentation.extensions import portfolio
from enumeration import time_credalsim
from graphs import FAMILIES, generate

SEARCHES = {"bit sets": portfolio.bit_search, "CaDiCaL": portfolio.sat_search, "the rule": portfolio.choose_search}
SHAPES = [(30, 2), (30, 8), (100, 2), (100, 5), (100, 20), (200, 3), (200, 8), (200, 40), (400, 3), (400, 5), (1000, 2)]
SEMANTICS = ("complete", "preferred", "stable")


def timings(graph, semantics, seconds):
    found = {}
    for name, search in SEARCHES.items():
        gc.collect()  # or one search would pay for clearing away another's
        with patch.object(portfolio, "choose_search", search):
            found[name] = time_credalsim(*graph, semantics, seconds)
    if len({count for count, _ in found.values()} - {None}) > 1:
        raise SystemExit(f"the searches disagree: {found}")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=1, help="a solve is stopped here, and counted as this long")
    options = parser.parse_args()
    time_credalsim(*generate("random_attacks", 30, 8, 0), "preferred", 60)  # loads the compiled code
    print(f"{'Arguments':>10}{'Density':>9}{'Solves':>8}{''.join(f'{name:>10}' for name in SEARCHES)}  (milliseconds)")
    regrets = {name: [] for name in SEARCHES}
    for size, degree in SHAPES:
        graphs = [generate(family, size, degree, options.seed) for family in FAMILIES]
        solves = [timings(graph, semantics, options.seconds) for graph in graphs for semantics in SEMANTICS]
        solves = [solve for solve in solves if any(count is not None for count, _ in solve.values())]
        means = (1000 * geometric_mean(solve[name][1] for solve in solves) for name in SEARCHES)
        print(f"{size:10}{degree / size:9.3f}{len(solves):8}{''.join(f'{mean:10.1f}' for mean in means)}", flush=True)
        for solve in solves:
            for name in SEARCHES:
                regrets[name].append(solve[name][1] / min(solve["bit sets"][1], solve["CaDiCaL"][1]))
    for name, ratios in regrets.items():
        print(f"{name}: {geometric_mean(ratios):.2f}x the better search in geometric mean, {max(ratios):.1f}x at worst")


if __name__ == "__main__":
    main()
