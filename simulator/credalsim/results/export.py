"""A run's or a sweep's tables as a folder of CSV files."""

import hashlib
import json
import warnings
from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Protocol

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credalsim.credal.density import BINS
from credalsim.errors import CredalsimWarning, InputError, Problem, QuestionError, StoreError
from credalsim.io.csv_writer import START, write_csv
from credalsim.io.disk import HIDDEN, check_free, write_atomically, writing_to
from credalsim.io.frameworks.writing import all_links
from credalsim.io.staging import staged
from credalsim.results.run import Run
from credalsim.results.tables import GROUP_TABLES, SCHEMAS, SWEEP_TABLES
from credalsim.words import listed

AS_LOGGED = ("arguments", "extensions", "explanations", "summary", "events", "answers")
INDEX = f"{HIDDEN}export.json"

Pieces = Iterable[pa.Table]


class SweepTables(Protocol):
    """What `export` reads of a sweep."""

    @property
    def results(self) -> pd.DataFrame:
        """A row for each run."""

    def means(self) -> pd.DataFrame:
        """A row for each point and measure."""

    def table(self, name: str) -> pd.DataFrame:
        """One of `SWEEP_TABLES`, or QuestionError if it was not kept."""


def export(saved: Run | SweepTables, out: str | PathLike[str], *, overwrite: bool = False) -> dict[Path, int]:
    """Write a CSV file for each table of a run or a sweep that has rows.

    The files are UTF-8 with a byte order mark. Numbers keep every digit, a missing one is blank, and a list is JSON.
    Text that a spreadsheet would run as a formula gets an apostrophe in front.

    Parameters
    ----------
    saved
        A `Run` or a `Sweep`, as `open_run` or `open_sweep` gives it.
    out
        The folder. It may hold other files, which are left alone.
    overwrite
        Whether to replace an earlier export there. That happens only once every new file is written.

    Returns
    -------
    dict
        The number of rows in each file, by its path.

    Raises
    ------
    InputError
        If `saved` is a path.
    StoreError
        If the folder cannot be written, holds an earlier export, or has a file of the user's under one of the names.

    Examples
    --------
    The PageRank scenario has four agents, six arguments and nine links.

    >>> import tempfile
    >>> import credalsim
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     files = credalsim.export(credalsim.evaluate("pagerank"), folder)
    >>> rows = {path.name: count for path, count in files.items()}
    >>> rows["arguments.csv"], rows["opinions.csv"], rows["links.csv"]
    (6, 24, 9)
    """
    if isinstance(saved, str | PathLike):
        cause = "expected a run or a sweep, and not its folder; open it with credalsim.open_run or credalsim.open_sweep"
        raise InputError(Problem(str(saved), cause))
    folder = Path(out).expanduser()
    tables = _of_run(saved) if isinstance(saved, Run) else _of_sweep(saved)
    with staged(folder, "export") as staging, staging.drafting() as draft:
        earlier = _earlier_export(folder)
        for path in earlier:
            check_free(path, overwrite)
        written = {f"{name}.csv": write_csv(pieces, draft / f"{name}.csv") for name, pieces in tables.items()}
        counts = {folder / name: rows for name, rows in written.items() if rows}
        replaced = [path for path in counts if path.exists()]
        for path in replaced:
            check_free(path, overwrite)
            _check_is_ours(path)
        digests = json.dumps({path.name: _digest(draft / path.name) for path in counts}, indent=1)
        write_atomically(draft / INDEX, lambda file: file.write_text(digests, "utf-8"))
        staging.commit([*earlier, *replaced])
    if others := [name for name, rows in written.items() if not rows and (folder / name).exists()]:
        message = f"not part of this export, and left as they were in {folder}: {listed(others)}"
        warnings.warn(message, CredalsimWarning, stacklevel=2)
    return counts


def _earlier_export(folder: Path) -> list[Path]:
    """The files that the folder's index lists, and that nobody has changed since."""
    if not (folder / INDEX).exists():
        return []
    try:
        digests = json.loads((folder / INDEX).read_bytes())
        return [path for path in folder.glob("*.csv") if path.name in digests and _digest(path) == digests[path.name]]
    except (OSError, TypeError, ValueError) as error:
        raise StoreError(f"{folder / INDEX} is damaged: {error}; choose another folder") from None


def _check_is_ours(path: Path) -> None:
    """A file that does not even start as ours do is the user's own."""
    with writing_to(path), path.open("rb") as file:
        if file.read(len(START)) != START:
            raise StoreError(
                f"{path} is not as an export wrote it, so it is not replaced; move it, or choose another folder"
            )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _of_run(run: Run) -> dict[str, Pieces]:
    has_groups = "group_arguments" in run.manifest.tables
    notes = filter(None, [*run.notes, run.bounding.sentence])
    texts = {argument: text for framework in run.frameworks.values() for argument, text in framework.texts.items()}
    links = [(step, relation, *link) for step, own in run.frameworks.items() for relation, link in all_links(own)]
    files: dict[str, Pieces] = {
        **{name: run.pieces(name) for name in AS_LOGGED},
        **{name: run.pieces(name) if has_groups else () for name in GROUP_TABLES},
        "run_notes": [pa.table({"note": pa.array(notes, pa.string())})],
        "acceptance": [_arrow(run.acceptance)],
        "opinions": run.opinion_rows(),
        "densities": map(_by_bin, run.pieces("densities")),
        "members": map(_by_member, run.pieces("members")),
        "texts": [pa.table({"argument": list(texts), "text": list(texts.values())})],
        "links": [_arrow(pd.DataFrame(links, columns=["step", "relation", "source", "target", "weight"]))],
    }
    others = [name for name in run.manifest.tables if name not in SCHEMAS]
    return files | {f"logged_{name}" if name in files else name: run.pieces(name) for name in others}


def _of_sweep(sweep: SweepTables) -> dict[str, Pieces]:
    def if_kept(name: str) -> Pieces:
        with suppress(QuestionError):
            yield _arrow(sweep.table(name))

    kept = {name: if_kept(name) for name in SWEEP_TABLES}
    return {"results": [_arrow(sweep.results)], "means": [_arrow(sweep.means())], **kept}


def _arrow(frame: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(frame, preserve_index=False)


def _by_member(table: pa.Table) -> pa.Table:
    rows = table.select(["extension"]).take(pc.list_parent_indices(table["members"]))
    return rows.append_column("argument", pc.list_flatten(table["members"]))


def _by_bin(table: pa.Table) -> pa.Table:
    bins = {f"from_{level / BINS:.2f}": pc.list_element(table["agents"], level) for level in range(BINS)}
    return pa.table({"step": table["step"], "argument": table["argument"]} | bins)
