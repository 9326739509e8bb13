"""Time a whole step of the standard job under each strength semantics, as a multiple of the default's."""

import argparse

from credalsim.core.strength.pieces import BIPOLAR
from standard_job import standard_job
from step import time_product


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1, help="for the graph")
    options = parser.parse_args()
    job, seconds = standard_job(options.agents, 20, options.seed), {}
    for kind in ("bayes", *BIPOLAR):
        time_product({**job, "strength": kind, "steps": 1})  # compiles, or loads what was compiled
        seconds[kind], _ = time_product({**job, "strength": kind})
        print(f"{kind:18}{1e3 * seconds[kind]:8.1f} ms{seconds[kind] / seconds['bayes']:7.1f}x", flush=True)


if __name__ == "__main__":
    main()
