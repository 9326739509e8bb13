"""Where a command's results go."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from credalsim.errors import CredalsimWarning
from credalsim.store.disk import write_atomically, writing_to
from credalsim.store.folder import PLOT
from credalsim.store.run import Run

RUNS = Path("runs")


@contextmanager
def destination(out: Path | None, name: str) -> Iterator[Path]:
    """The folder asked for, or a new one named after the scenario, claimed at once against parallel runs."""
    if out is not None:
        yield out.expanduser()
        return
    stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "run"
    with writing_to(RUNS):
        RUNS.mkdir(exist_ok=True)
        for number in count(1):
            folder = RUNS / (stem if number == 1 else f"{stem}-{number}")
            with suppress(FileExistsError):
                folder.mkdir()
                break
    try:
        yield folder
    finally:
        with suppress(OSError):
            folder.rmdir()  # succeeds only if nothing was written


def save_plot(run: Run, folder: Path) -> None:
    from credalsim.plots.bounds import plot_bounds

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        write_atomically(folder.expanduser() / PLOT, plot_bounds(run).savefig)
    # matplotlib warns once per letter.
    if any("missing from font" in str(warning.message) for warning in caught):
        warnings.warn(
            f"the font lacks some letters in the labels, so {PLOT} has boxes for them",
            CredalsimWarning,
            stacklevel=1,
        )
