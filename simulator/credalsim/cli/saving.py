"""Where a command's results go."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from credalsim.errors import StoreError
from credalsim.io.disk import check_free, claimed, remove_if_unused, writing_to
from credalsim.results.folder import PLOT, FolderArchive
from credalsim.results.run import Run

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
        remove_if_unused(folder)


def new_file(out: Path | None, default: Path, overwrite: bool) -> Path:
    """The file asked for, or else the default, numbered if that is taken."""
    if out is not None:
        check_free(out := out.expanduser(), overwrite)
        return out
    default = default.expanduser()
    names = (default.with_stem(f"{default.stem}-{number}") if number > 1 else default for number in count(1))
    return next(path for path in names if overwrite or not path.exists())


def save_plot(run: Run, folder: Path) -> None:
    """Add the default figure to a run's folder, unless another run has taken its place there."""
    from credalsim.plots.bounds import plot_bounds
    from credalsim.plots.files import save_figure

    with claimed(folder := folder.expanduser(), "run"):
        if FolderArchive.open(folder).manifest.created != run.manifest.created:
            raise StoreError(f"another run has just replaced this one in {folder}; choose another folder")
        save_figure(lambda: plot_bounds(run), folder / PLOT)
