"""Saving a run in a folder: one writer at a time, and an earlier run stays until the new one is complete."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from credalsim.errors import StoreError
from credalsim.io.disk import contents
from credalsim.io.manifest import Manifest
from credalsim.io.staging import Staging, staged
from credalsim.results.folder import FolderArchive, files_of_run
from credalsim.results.tables import SCHEMAS
from credalsim.scenario.scenario import Scenario


class Destination:
    """A claimed folder. A run starts in a draft inside it, and is then published.

    Attributes
    ----------
    replaces
        Whether the folder holds an earlier run.
    """

    def __init__(self, staging: Staging, replaces: bool) -> None:
        self.replaces, self._staging = replaces, staging
        self.keeps_draft = False
        self._earlier_tables = FolderArchive.open(staging.folder).manifest.tables if replaces else []
        self._archive: FolderArchive | None = None

    def start(self, scenario: Scenario, manifest: Manifest) -> FolderArchive:
        """Write the inputs and an empty manifest, in the draft."""
        self._archive = FolderArchive.create(self._staging.draft, scenario, manifest)
        return self._archive

    def publish(self) -> None:
        """Put the run in place, if it is not there yet. Further steps are then written there."""
        assert self._archive is not None
        if self._staging.draft.exists():
            self._staging.commit(files_of_run(self._staging.folder, {*SCHEMAS, *self._earlier_tables}))
            self._archive.folder = self._staging.folder.absolute()

    def explain(self, error: BaseException) -> None:
        """Add to an error what is left of the run that it stopped. Its steps are kept, unless the disk is the cause."""
        folder = self._staging.folder
        last = -1 if self._archive is None else self._archive.manifest.last_step
        self.keeps_draft = self.replaces and last > 0 and not isinstance(error, StoreError)
        if self.keeps_draft:
            error.add_note(
                f"The earlier run in {folder} is unchanged. Steps 0 to {last} of this one are in "
                f"{self._staging.draft}, marked as incomplete, until the folder is next written to."
            )
        elif self.replaces:
            error.add_note(f"The earlier run in {folder} is unchanged.")
        else:
            error.add_note(f"Steps 0 to {last} are saved in {folder}, marked as incomplete.")


@contextmanager
def destination(folder: Path, overwrite: bool) -> Iterator[Destination]:
    """Claim a folder for a run, or raise StoreError. It must be new or empty, or hold a run to `overwrite`."""
    _holds_run(folder)  # before a lock is left in a folder that is not ours
    with staged(folder, "run") as staging:
        if (replaces := _holds_run(folder)) and not overwrite:
            raise StoreError(f"{folder} already holds a run; choose another folder, or ask to overwrite it")
        place = Destination(staging, replaces)
        with staging.drafting(keep_if=lambda: place.keeps_draft):
            yield place


def _holds_run(folder: Path) -> bool:
    if not contents(folder):
        return False
    try:
        FolderArchive.open(folder)
    except StoreError:
        raise StoreError(f"{folder} is not empty and holds no run that could be replaced; choose another") from None
    return True
