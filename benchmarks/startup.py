"""Time the command's start-up beside importing the libraries that it cannot do without.

python benchmarks/startup.py
"""

import os
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

PAIRS = {"--help": "cyclopts", "run diagnosis": "mesa"}


def seconds(*arguments, repeats=5, cold=False):
    timings = []
    for _ in range(repeats):
        with TemporaryDirectory() as folder:
            environment = os.environ | ({"NUMBA_CACHE_DIR": folder} if cold else {})
            start = perf_counter()
            subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True)
            timings.append(perf_counter() - start)
    return median(timings)


def main():
    for command, library in PAIRS.items():
        own, floor = seconds("-m", "credalsim", *command.split()), seconds("-c", f"import {library}")
        print(f"{command:16}{own:6.2f} s, {own / floor:.1f}x importing {library}")
    print(f"with compiling  {seconds('-m', 'credalsim', 'run', 'diagnosis', repeats=1, cold=True):6.2f} s")


if __name__ == "__main__":
    main()
