"""Peak memory of `credalsim run` on the standard job, as the number of steps grows. Linux only.

python benchmarks/memory.py [--agents 10000] [--arguments 50] [--steps 100 1000 10000]
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from standard_job import ARGUMENTS, standard_job


def measure(job):
    """Seconds, peak resident megabytes and megabytes on disk, for the whole command."""
    with TemporaryDirectory() as folder:
        scenario, out = Path(folder, "job.json"), Path(folder, "run")
        scenario.write_text(json.dumps(job))
        command = [sys.executable, "-m", "credalsim", "run", scenario, "--out", out]
        start = perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("the run failed")
        disk = sum(path.stat().st_size for path in out.rglob("*"))
        return perf_counter() - start, usage.ru_maxrss / 1024, disk / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=10_000)
    parser.add_argument("--arguments", type=int, default=ARGUMENTS)
    parser.add_argument("--steps", type=int, nargs="+", default=[100, 1000, 10_000])
    options = parser.parse_args()
    measure(standard_job(20, 1, seed=1))  # compiling takes memory of its own
    print(f"{options.agents:,} agents, {options.arguments} arguments")
    print("  steps  seconds  peak MB  disk MB")
    for steps in options.steps:
        seconds, peak, disk = measure(standard_job(options.agents, steps, 1, options.arguments))
        print(f"{steps:7,} {seconds:8.1f} {peak:8.0f} {disk:8.0f}", flush=True)


if __name__ == "__main__":
    main()
