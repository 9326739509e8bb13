"""Time to enumerate complete, preferred and stable extensions, beside clingo and pygarg.

Each solver starts afresh for each semantics from the same lists of arguments and attacks, on one core.
"""

import argparse
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

import credalsim
from graphs import FAMILIES, generate
from peers import PROGRAMS, time_clingo, time_pygarg

FILES = Path(__file__).resolve().parents[2] / "shared" / "data" / "frameworks"
SHAPES = [(30, 2), (60, 3), (100, 20), (150, 6), (200, 50), (250, 12), (400, 2)]
QUICK = 0.2


def time_credalsim(arguments, attacks, semantics, seconds):
    start = perf_counter()
    try:
        count = credalsim.Framework(arguments, attacks).extensions(semantics, time_limit=seconds).count
    except credalsim.TimeLimitError:
        return None, seconds
    return count, perf_counter() - start


def best(solver, *problem):
    """Quick solves are repeated, since one of them is mostly noise."""
    count, seconds = solver(*problem)
    return count, min([seconds, *(solver(*problem)[1] for _ in range(4 if seconds < QUICK else 0))])


def compare(title, graphs, solvers, seconds):
    print(f"\n{title}\n{'':44}{''.join(f'{name:>12}' for name in solvers)}")
    times, late = {name: {} for name in solvers}, dict.fromkeys(solvers, 0)
    for label, (arguments, attacks) in graphs.items():
        for semantics in PROGRAMS:
            results = {name: best(solver, arguments, attacks, semantics, seconds) for name, solver in solvers.items()}
            if len({count for count, _ in results.values()} - {None}) > 1:
                raise SystemExit(f"the solvers disagree on {label}, {semantics}: {results}")
            for name, (count, took) in results.items():
                times[name][label] = times[name].get(label, 0) + took
                late[name] += count is None
        print(f"{label[:43]:44}{''.join(f'{times[name][label]:12.4f}' for name in solvers)}", flush=True)
    print(f"{'Sum':44}{''.join(f'{sum(times[name].values()):12.4f}' for name in solvers)}")
    print(f"{f'Solves stopped at {seconds:g} s':44}{''.join(f'{late[name]:12}' for name in solvers)}")
    ours = times.pop("credalsim")
    dense = [label for label, (arguments, attacks) in graphs.items() if is_dense(label, arguments, attacks)]
    for name, theirs in times.items():
        ratios = [theirs[label] / ours[label] for label in graphs]
        print(
            f"Against {name}: {sum(theirs.values()) / sum(ours.values()):.1f}x in sum, "
            f"{geometric_mean(ratios):.1f}x in geometric mean, "
            f"{sum(map(theirs.get, dense)) / sum(map(ours.get, dense)):.1f}x on the {len(dense)} dense ones, "
            f"{min(ratios):.2f}x at worst"
        )


def is_dense(label, arguments, attacks):
    return len(attacks) > 0.15 * len(arguments) ** 2 if " " in label else label.startswith("n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="for the generated graphs")
    parser.add_argument("--seconds", type=float, default=10, help="a solve is stopped here, and counted as this long")
    parser.add_argument("--without-pygarg", action="store_true")
    options = parser.parse_args()
    solvers = {"credalsim": time_credalsim, "clingo": time_clingo}
    solvers |= {} if options.without_pygarg else {"pygarg": time_pygarg}
    time_credalsim(*generate("random_attacks", 30, 8, 0), "preferred", 60)  # loads the compiled code

    frameworks = {
        path.name: credalsim.read_framework(path) for path in sorted(FILES.glob("*")) if path.suffix != ".csv"
    }
    if frameworks:
        graphs = {name: (found.arguments, [link[:2] for link in found.attacks]) for name, found in frameworks.items()}
        compare("Competition files, seconds", graphs, solvers, options.seconds)
    graphs = {
        f"{family} {size} x {degree}": generate(family, size, degree, options.seed)
        for family in FAMILIES
        for size, degree in SHAPES
        if size < 400 or family in ("random_attacks", "small_world")  # the rest have more than anyone can list
    }
    compare(f"Generated graphs, seed {options.seed}, seconds", graphs, solvers, options.seconds)


if __name__ == "__main__":
    main()
