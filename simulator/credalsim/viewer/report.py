"""The report: the page, saved with its data as one file."""

from os import PathLike
from pathlib import Path

from credalsim.errors import QuestionError
from credalsim.experiments.sweeps.results import Sweep
from credalsim.io.disk import check_free, write_atomically
from credalsim.results.run import Run
from credalsim.viewer.document import as_document
from credalsim.viewer.runs.content import run_content
from credalsim.viewer.sweeps.content import sweep_content

LARGEST, THINNINGS = 9_500_000, (1, 2, 4, 16, 64, 256)


def write_report(saved: Run | Sweep, out: str | PathLike[str], *, overwrite: bool = False, names: bool = False) -> Path:
    """Write one HTML file about a run or a sweep, which works offline.

    It opens with the answers in words. A run can be replayed, and any two of its arguments compared. A large one is
    thinned until it is under 10 MB, and says how.

    Parameters
    ----------
    saved
        A run or a sweep.
    out
        The file to write.
    overwrite
        Whether to replace that file if it is there.
    names
        Whether to name agents, and to include the parts of the scenario that hold their names or own opinions.

    Returns
    -------
    pathlib.Path
        The file.

    Raises
    ------
    StoreError
        If the file is there and `overwrite` is not set, or it cannot be written.
    QuestionError
        If `saved` is neither a run nor a sweep, or is a sweep with no finished run.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> import credalsim
    >>> run = credalsim.run({"arguments": ["a"], "agents": {"all": {"opinions": {"p-17": {"a": 0.9}}}}})
    >>> with TemporaryDirectory() as folder:
    ...     plain = credalsim.write_report(run, f"{folder}/plain.html").read_text("utf-8")
    ...     named = credalsim.write_report(run, f"{folder}/named.html", names=True).read_text("utf-8")
    >>> "p-17" in plain, "p-17" in named
    (False, True)
    """
    if not isinstance(saved, Run | Sweep):
        raise QuestionError(f"a report is of a run or a sweep, and not of a {type(saved).__name__}")
    path = Path(out).expanduser()
    check_free(path, overwrite)
    for thinning in THINNINGS:
        if isinstance(saved, Run):
            page = as_document("run", run_content(saved, names, thinning))
        else:
            page = as_document("sweep", sweep_content(saved, names, thinning))
        if len(page) <= LARGEST:
            break
    write_atomically(path, lambda draft: draft.write_bytes(page))
    return path
