"""What a run says about itself: its format, how it was made, and how far it got."""

import platform
import warnings
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from credalsim.errors import CredalsimWarning
from credalsim.version import __version__

MANIFEST = "manifest.json"
FORMAT = "credalsim-run"
FORMAT_VERSION = 3
LIBRARIES = ("mesa", "networkx", "numba", "numpy", "pandas", "pyarrow", "python-sat", "scipy")

Kind = Literal["simulation", "evaluation"]
# A table's name is also a folder's and a file's, so it must not be a path or a pattern.
TableName = Annotated[str, Field(pattern=r"^\w[\w-]*$")]


@cache
def installed_versions() -> dict[str, str]:
    """The versions of credalsim, Python and the main libraries."""
    libraries = {name: metadata.version(name) for name in LIBRARIES}
    return {"credalsim": __version__, "python": platform.python_version(), **libraries}


def differences_from(versions: Mapping[str, str]) -> list[str]:
    """A phrase for each library that results depend on, and that is installed in another version."""
    installed = installed_versions()
    return [
        f"was made with {name} {versions.get(name)} and this is {installed[name]}"
        for name in ("credalsim", "networkx", "numpy", "scipy")
        if versions.get(name) != installed[name]
    ]


class PartEntry(BaseModel):
    """A stretch of steps that was written in one go, and how many rows each table has in it."""

    first_step: int
    last_step: int
    rows: dict[TableName, int]


class Manifest(BaseModel):
    """The fields of manifest.json, other than the scenario."""

    model_config = ConfigDict(frozen=True)

    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    kind: Kind = "simulation"
    created: str = Field(default_factory=lambda: datetime.now(UTC).isoformat())
    versions: dict[str, str] = Field(default_factory=installed_versions)
    seed: int
    complete: bool = False
    stopped_by: str | None = None
    edited: bool = False
    """Whether Python code changed agents along the way, which a rerun of the scenario would not repeat."""
    code: dict[str, str] = {}
    """A fingerprint of each of the user's rules and strengths, by name."""
    implied: tuple[str, ...] = ()
    """The keys that the scenario left to its preset, which is free to change them in a rerun with overrides."""
    opinion_steps: tuple[int, ...] = ()
    parts: tuple[PartEntry, ...] = ()

    def warn_if_a_rerun_may_differ(self) -> None:
        """Warn if the libraries have changed since, or if agents were edited along the way."""
        doubts = [f"it {difference}" for difference in differences_from(self.versions)]
        if self.edited:
            doubts.append("its agents were changed from Python along the way")
        if doubts:
            warnings.warn(f"a rerun may differ from this run: {'; '.join(doubts)}", CredalsimWarning, stacklevel=3)

    @property
    def tables(self) -> list[str]:
        """The names of the tables that have been written."""
        return list(dict.fromkeys(name for part in self.parts for name in part.rows))

    @property
    def last_step(self) -> int:
        """The last step written, or -1."""
        return self.parts[-1].last_step if self.parts else -1
