"""A run's or a sweep's tables as CSV files that a spreadsheet opens safely."""

import codecs
import hashlib
import json
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from os import PathLike
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from credalsim.credal.density import BINS
from credalsim.errors import CredalsimWarning, QuestionError, StoreError
from credalsim.experiments.sweeps.results import TABLES, Sweep
from credalsim.io.disk import HIDDEN, check_free, write_atomically, writing_to
from credalsim.io.staging import staged
from credalsim.results.run import Run
from credalsim.results.tables import SCHEMAS
from credalsim.words import listed

# What a spreadsheet takes for a formula, unless it is only a number.
FORMULA, NUMBER = r"^(\s*[=+\-@＝＋－＠]|[\t\r])", r"^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"  # noqa: RUF001
AS_LOGGED = ("arguments", "extensions", "explanations", "summary", "events", "answers")
# Files that no table of that name lies behind. A table that has such a name gets a prefix.
DERIVED = ("run_notes", "texts", "links")
INDEX = f"{HIDDEN}export.json"
START = codecs.BOM_UTF8 + b'"'

Pieces = Iterable[pa.Table]


def export(saved: Run | Sweep, out: str | PathLike[str], *, overwrite: bool = False) -> dict[Path, int]:
    """Write a CSV file for each table that has rows.

    Parameters
    ----------
    saved
        A run or a sweep.
    out
        The folder. It may hold other files, which are left alone.
    overwrite
        Whether to replace an earlier export there. That happens only once every new file is written.

    Returns
    -------
    dict
        The number of rows in each file.
    """
    folder, tables = Path(out).expanduser(), dict(_of_run(saved) if isinstance(saved, Run) else _of_sweep(saved))
    with staged(folder, "export") as staging, staging.drafting() as draft:
        earlier = _earlier_export(folder)
        for path in earlier:
            check_free(path, overwrite)
        written = {f"{name}.csv": _write(pieces, draft / f"{name}.csv") for name, pieces in tables.items()}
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


def _of_run(run: Run) -> Iterator[tuple[str, Pieces]]:
    grouped = any("group_arguments" in part.rows for part in run.manifest.parts)
    for name in AS_LOGGED:
        yield name, run.pieces(name)
    for name in ("group_arguments", "group_extensions"):
        yield name, run.pieces(name) if grouped else ()
    yield "run_notes", [pa.table({"note": pa.array(filter(None, [*run.notes, run.bounding.sentence]), pa.string())})]
    yield "acceptance", [_arrow(run.acceptance)]
    yield "opinions", run.opinion_rows()
    yield "densities", map(_by_bin, run.pieces("densities"))
    yield "members", map(_by_member, run.pieces("members"))
    texts = {argument: text for framework in run.frameworks.values() for argument, text in framework.texts.items()}
    yield "texts", [pa.table({"argument": list(texts), "text": list(texts.values())})]
    links = (
        (step, relation, *link)
        for step, framework in run.frameworks.items()
        for relation, own in (("attack", framework.attacks), ("support", framework.supports))
        for link in own
    )
    yield "links", [_arrow(pd.DataFrame(links, columns=["step", "relation", "source", "target", "weight"]))]
    for name in run.manifest.tables:
        if name not in SCHEMAS:
            yield f"logged_{name}" if name in DERIVED else name, run.pieces(name)


def _of_sweep(sweep: Sweep) -> Iterator[tuple[str, Pieces]]:
    def kept(name: str) -> Pieces:
        with suppress(QuestionError):
            yield _arrow(sweep.table(name))

    yield "results", [_arrow(sweep.results)]
    yield "means", [_arrow(sweep.means())]
    yield from ((name, kept(name)) for name in TABLES)


def _arrow(frame: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(frame, preserve_index=False)


def _by_member(table: pa.Table) -> pa.Table:
    rows = table.select(["extension"]).take(pc.list_parent_indices(table["members"]))
    return rows.append_column("argument", pc.list_flatten(table["members"]))


def _by_bin(table: pa.Table) -> pa.Table:
    bins = {f"from_{level / BINS:.2f}": pc.list_element(table["agents"], level) for level in range(BINS)}
    return pa.table({name: table[name] for name in SCHEMAS["densities"].names[:2]} | bins)


def _write(pieces: Pieces, path: Path) -> int:
    rest, rows = (_for_a_spreadsheet(piece) for piece in pieces if len(piece)), 0
    if (first := next(rest, None)) is None:
        return 0

    def write(draft: Path) -> None:
        nonlocal rows
        with draft.open("wb") as file:
            file.write(codecs.BOM_UTF8)  # or Excel garbles every accent
            with csv.CSVWriter(file, first.schema) as writer:
                for piece in chain([first], rest):
                    writer.write(piece)
                    rows += len(piece)

    write_atomically(path, write)
    return rows


def _for_a_spreadsheet(table: pa.Table) -> pa.Table:
    names = _cells(pa.array(table.column_names)).to_pylist()
    return pa.table([_cells(column) for column in table.columns], names)


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_nan(column), None, column)
    if pa.types.is_nested(column.type):
        return pa.array([json.dumps(cell, ensure_ascii=False) for cell in column.to_pylist()], pa.string())
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return column
    column = column.cast(pa.string())
    distinct = column.unique()
    risky = distinct.filter(pc.and_not(*(pc.match_substring_regex(distinct, shape) for shape in (FORMULA, NUMBER))))
    if not len(risky):
        return column
    return pc.if_else(pc.is_in(column, risky), pc.binary_join_element_wise("'", column, ""), column)
