"""Time to enumerate complete, preferred and stable extensions, beside clingo and pygarg.

Each solver starts afresh for each semantics, on one core. credalsim's time includes reading the file, if there is one.
The others are handed lists, and clingo's time includes parsing them as facts. Run this file for a row on each file.
"""

from functools import partial
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

import credalsim
from graphs import FAMILIES, generate
from peers import PROGRAMS, time_clingo

FILES = Path(__file__).resolve().parents[2] / "shared" / "data" / "frameworks"
SHAPES = [(30, 2), (60, 3), (100, 20), (200, 50)]
QUICK = 0.2


def time_credalsim(arguments, attacks, semantics, seconds, path=None):
    start = perf_counter()
    try:
        framework = credalsim.read_framework(path) if path else credalsim.Framework(arguments, attacks)
        count = framework.extensions(semantics, time_limit=seconds).count
    except credalsim.TimeLimitError:
        return None, seconds
    return count, perf_counter() - start


def best(solver, *problem):
    """Quick solves are repeated, since one of them is mostly noise."""
    count, seconds = solver(*problem)
    return count, min([seconds, *(solver(*problem)[1] for _ in range(4 if seconds < QUICK else 0))])


def compare(graphs, solvers, seconds):
    """Each solver's seconds on each graph, and its count of stopped solves. A stopped solve counts as `seconds`."""
    time_credalsim(*generate("random_attacks", 30, 8, 0), "preferred", 60)  # loads the compiled code
    times, late = {name: dict.fromkeys(graphs, 0) for name in solvers}, dict.fromkeys(solvers, 0)
    for label, (arguments, attacks) in graphs.items():
        own = solvers
        if (FILES / label).is_file():
            own = solvers | {"credalsim": partial(time_credalsim, path=FILES / label)}
        for semantics in PROGRAMS:
            results = {name: best(solver, arguments, attacks, semantics, seconds) for name, solver in own.items()}
            if len({count for count, _ in results.values()} - {None}) > 1:
                raise SystemExit(f"the solvers disagree on {label}, {semantics}: {results}")
            for name, (count, took) in results.items():
                times[name][label] += took
                late[name] += count is None
    return times, late


def competition_files():
    """Empty where the public data is absent."""
    frameworks = {
        path.name: credalsim.read_framework(path) for path in sorted(FILES.glob("*")) if path.suffix != ".csv"
    }
    return {name: (found.arguments, [link[:2] for link in found.attacks]) for name, found in frameworks.items()}


def generated_graphs(seed):
    return {
        f"{family} {size} x {degree}": generate(family, size, degree, seed)
        for family in FAMILIES
        for size, degree in SHAPES
    }


def main():
    files = competition_files()
    if not files:
        raise SystemExit(f"there are no frameworks in {FILES}")
    times, _ = compare(files, {"credalsim": time_credalsim, "clingo": time_clingo}, 10)
    ours, theirs = times.values()
    ratios = {name: theirs[name] / ours[name] for name in files}
    for name, ratio in ratios.items():
        print(f"{name:55}{1000 * ours[name]:9.1f} ms against {1000 * theirs[name]:7.1f}{ratio:7.1f}x")
    print(f"In sum {sum(theirs.values()) / sum(ours.values()):.1f}x, at worst {min(ratios.values()):.1f}x")
    print(f"In geometric mean {geometric_mean(ratios.values()):.1f}x")


if __name__ == "__main__":
    main()
