"""Frameworks in files: the solvers' text formats, argument maps, GraphML, edge lists and tables of links.

The readers of other formats than the solvers' are imported when needed, so that `credalsim solve` starts without
pandas, pydantic or networkx.
"""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from credalsim._kernels.memory import gc_paused
from credalsim.argumentation.framework import Framework
from credalsim.errors import InputError, Problem, unknown
from credalsim.io.files import EDGE_ENDINGS, TABLE_ENDINGS
from credalsim.io.frameworks.contents import Contents
from credalsim.io.frameworks.text import PARSERS, read_lines

GRAPH_ENDINGS = (*PARSERS, *EDGE_ENDINGS, ".graphml", ".argdown")


@gc_paused()
def read_framework(
    path: str | PathLike[str], *, file_format: str | None = None, default_format: str | None = None, **keys: Any
) -> Framework:
    """Read a framework from a file, in the format that its ending gives.

    What is assumed or left out comes as a `CredalsimWarning`.

    Parameters
    ----------
    path
        A solver's file (.apx, .tgf, .af, .bag), GraphML, an Argdown, AIF or OVA map (.json), Kialo's export (.txt),
        an edge list, or a table of links (such as .csv, .tsv or .xlsx).
    file_format
        The ending of a solver's format, such as ".apx", in which to read the file whatever its own.
    default_format
        The ending to assume, such as ".af", for a file whose own is .txt or unknown.
    **keys
        Those keys of a scenario's `framework` that the format takes: `sheet`, `source`, `target`, `relation`, `weight`,
        `links`, `labels` and `ignore`.

    Returns
    -------
    Framework
        With the arguments' texts and the links' weights, where the file has them.

    Raises
    ------
    InputError
        If the file cannot be read, or has mistakes. Each comes with its line, in a format that has lines.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import credalsim
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "debate.apx")
    ...     _ = path.write_text("arg(a). arg(b). att(a, b).")
    ...     framework = credalsim.read_framework(path)
    >>> dict(framework.status)
    {'a': 'in', 'b': 'out'}
    """
    contents = read_contents(Path(path).expanduser(), keys, default_format, file_format)
    framework = contents.framework()
    contents.report.warn(str(path))
    return framework


def read_contents(
    path: Path, keys: Mapping[str, Any], default_format: str | None = None, file_format: str | None = None
) -> Contents:
    """What a file declares, by the reader for its ending. The links are not checked yet."""
    if file_format is not None and file_format not in PARSERS:
        raise InputError(Problem("file_format", unknown("format", file_format, PARSERS)))
    ending = file_format or path.suffix.lower()
    # A solver's input may have any name, and is often a .txt.
    if default_format and (ending == ".txt" or ending not in (*GRAPH_ENDINGS, *TABLE_ENDINGS, ".json")):
        ending = default_format
    if ending in PARSERS and not keys:
        return read_lines(path, ending)
    from credalsim.io.frameworks.formats import read_with_keys

    return read_with_keys(path, ending, keys)
