"""Opening a saved run, with warnings of what it lacks."""

import warnings
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from credalsim.argumentation.catalogue import UNKNOWN
from credalsim.errors import CredalsimWarning, StoreError
from credalsim.results.folder import FolderArchive
from credalsim.results.run import Run


def open_run(folder: str | PathLike[str], *, run_code: bool = False) -> Run:
    """Open a saved run.

    One that is incomplete opens with the steps that were written, and a warning.

    Parameters
    ----------
    folder
        Where the run was saved, by this version of credalsim or an earlier one.
    run_code
        If its strength semantics is a user's code, let explanations run that. Opening alone runs no code.

    Returns
    -------
    Run
        It reads each table when that is first used.

    Raises
    ------
    StoreError
        If the folder holds no run, or one that is damaged or in a newer format.

    Examples
    --------
    >>> import tempfile
    >>> import credalsim
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     saved = credalsim.evaluate("pagerank").save(folder)
    ...     credalsim.open_run(folder).opinions()["A"].tolist()
    [0.0, 0.5, 0.7, 0.5]
    """
    path = Path(folder).expanduser()
    archive = FolderArchive.open(path)
    archive.may_run_code = run_code
    run = Run(archive, path)
    if run.last_step < 0:
        raise StoreError(f"{path} is incomplete: it was stopped before its first step was written")
    for caveat in _caveats(run):
        warnings.warn(f"{path} {caveat}", CredalsimWarning, stacklevel=2)
    return run


def _caveats(run: Run) -> Iterator[str]:
    if not run.complete:
        yield f"is {run.progress}"
    if run.resolved.get("partial") and (run.table("acceptance")["status"] == UNKNOWN).any():
        yield "ran out of time in a search for extensions, so some statuses are unknown and a rerun may differ"
    if run.partial:
        yield f"has only a partial list of the {' and '.join(run.partial)} extensions"
