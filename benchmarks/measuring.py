"""Time and peak memory of a call or a command, and the wording of their ratios. Linux only."""

import ctypes
import multiprocessing
import os
import re
import subprocess
import sys
import warnings
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

TIMES = "\N{MULTIPLICATION SIGN}"
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
BREXIT = DATA / "brexit" / "scenario.yaml"


class Cost(NamedTuple):
    """Elapsed time and peak memory."""

    seconds: float
    megabytes: float


def as_fast(*ratios):
    """Word the baseline's time over ours, for one graph or several."""
    return ", ".join(f"{ratio:,.{0 if ratio >= 20 else 1}f}{TIMES}" for ratio in ratios) + " as fast"


def as_long(ratio):
    """Word a time as a multiple of another."""
    return f"{ratio:.3g}{TIMES} as long"


def median_seconds(call, repeats):
    """Time a call, after one more that warms it up."""
    timings = []
    for _ in range(repeats + 1):
        start = perf_counter()
        call()
        timings.append(perf_counter() - start)
    return median(timings[1:])


def of_call(call):
    """The memory is what the call adds to that of the libraries."""
    receiver, sender = multiprocessing.Pipe()

    def child():
        with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            os.chdir(folder)
            ctypes.CDLL(None).malloc_trim(0)  # or the call would fill the parent's spare memory, unseen
            Path("/proc/self/clear_refs").write_text("5")
            before = _resident("VmRSS")
            start = perf_counter()
            call()
            sender.send(Cost(perf_counter() - start, _resident("VmHWM") - before))

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    if process.exitcode:
        raise SystemExit("a call failed")
    return receiver.recv()


def of_python(*arguments, environment=None):
    """A whole interpreter, in an empty folder."""
    # A process starts with its parent's peak, so a small one stands between.
    launcher = (
        "import os, subprocess, sys, time; start = time.perf_counter();"
        "_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0);"
        "print(time.perf_counter() - start, usage.ru_maxrss / 1000); sys.exit(status != 0)"
    )
    command = [sys.executable, "-S", "-c", launcher, sys.executable, *map(str, arguments)]
    with TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, env=os.environ | (environment or {}), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{arguments} failed: {done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def of_command(*arguments, **options):
    """A whole `credalsim` command."""
    return of_python("-m", "credalsim", *arguments, **options)


def _resident(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000
