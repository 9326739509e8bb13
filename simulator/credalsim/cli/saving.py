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
def output_folder(out: Path | None, name: str) -> Iterator[Path]:
    """The folder asked for, or a new one named after the scenario, claimed at once against parallel runs."""
    if out is not None:
        yield out.expanduser()
        return
    stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "run"
    with writing_to(RUNS):
        RUNS.mkdir(exist_ok=True)
        for folder in _numbered(RUNS / stem):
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
        check_free(out.expanduser(), overwrite)
        return out.expanduser()
    return next(path for path in _numbered(default.expanduser()) if overwrite or not path.exists())


def _numbered(path: Path) -> Iterator[Path]:
    return (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))


def save_plot(run: Run, folder: Path) -> None:
    """Add the default figure to a run's folder, unless another run has taken its place there."""
    from credalsim.plots.bounds import overview
    from credalsim.plots.files import save_figure

    folder = folder.expanduser()
    with claimed(folder, "run"):
        if FolderArchive.open(folder).manifest.created != run.manifest.created:
            raise StoreError(f"another run has just replaced this one in {folder}; choose another folder")
        save_figure(lambda: overview(run, is_light=True), folder / PLOT)
