"""Where the files that a scenario names are found."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from credalsim.io.staging import current

EDGE_ENDINGS = (".edges", ".edgelist")
WORKBOOKS = (".xlsx", ".xlsm")
TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".parquet", ".sav", ".zsav", ".dta", ".xls", ".ods", *WORKBOOKS)


def names_a_file(given: Mapping[Any, Any]) -> bool:
    """An agent or an argument may be called `file` too, but then it has a mapping."""
    return isinstance(given.get("file"), str | PathLike) or hasattr(given.get("file"), "columns")


class Files:
    """Relative to one folder. A sweep replaces this, to note what is read and to read it on another machine."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def locate(self, given: str) -> Path:
        """The file that a path in the scenario stands for. It may not exist."""
        return current(self.folder, Path(given.replace("\\", "/")).expanduser())

    def note_module(self, name: str) -> None:
        """A module of the user's that the scenario imports."""
