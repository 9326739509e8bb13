"""Where the files that a scenario names are found."""

from pathlib import Path


class Files:
    """Relative to one folder. A sweep replaces this, to note what is read and to read it on another machine."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def locate(self, given: str) -> Path:
        return self.folder / Path(given.replace("\\", "/")).expanduser()

    def note_module(self, name: str) -> None:
        """A module of the user's that the scenario imports."""
