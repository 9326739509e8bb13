"""Replacing our files in a folder as one change, while the user's own files there stay as they are.

The new files are written in a draft folder inside it. One rename makes that draft *ready*, and from then on it counts:
the old files are deleted, and the new ones moved into place. If that is cut short, `current` still finds each new file,
and the next writer finishes the move.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from credalsim.io.disk import HIDDEN, claimed, make_folder, sync_folder, write_atomically, writing_to

DRAFT, READY, OBSOLETE = f"{HIDDEN}draft", f"{HIDDEN}ready", f"{HIDDEN}obsolete"


class Staging:
    """New files on their way into a folder that has been claimed."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.draft = folder, folder / DRAFT

    @contextmanager
    def drafting(self, keep_if: Callable[[], bool] = lambda: False) -> Iterator[Path]:
        """Give an empty draft folder, in which to write each file with `write_atomically`.

        A draft that is not committed is removed, unless `keep_if` says otherwise. Then it stays until the next.
        """
        shutil.rmtree(self.draft, ignore_errors=True)
        try:
            with writing_to(self.folder):
                self.draft.mkdir()
            yield self.draft
        finally:
            if not keep_if():
                shutil.rmtree(self.draft, ignore_errors=True)

    def commit(self, obsolete: Iterable[Path]) -> None:
        """Delete the `obsolete` files of the folder, and put the draft's in their place."""
        names = json.dumps([path.relative_to(self.folder).as_posix() for path in obsolete])
        write_atomically(self.draft / OBSOLETE, lambda file: file.write_text(names, "utf-8"))
        with writing_to(self.folder):
            try:
                self.draft.rename(self.folder / READY)
                _finish(self.folder)
            except BaseException:
                _finish(self.folder)  # Ctrl-C waits for these few renames
                raise


@contextmanager
def staged(folder: Path, writer: str) -> Iterator[Staging]:
    """Claim a folder, and finish whatever replacement was cut short there.

    Parameters
    ----------
    folder
        It is made if need be.
    writer
        What is being written, such as "run", for the refusal of a second writer.

    Yields
    ------
    Staging
    """
    with claimed(folder, writer):
        with writing_to(folder):
            _finish(folder)
        yield Staging(folder)


def current(folder: Path, name: str | Path) -> Path:
    """Where one of a folder's files is, even in the middle of a replacement."""
    waiting = folder / READY / name
    return waiting if waiting.exists() else folder / name


def _finish(folder: Path) -> None:
    """Put the ready files in place. Each move can be repeated, so this may be stopped anywhere."""
    ready = folder / READY
    if not ready.is_dir() or ready.is_symlink():
        return
    sync_folder(folder)
    if (ready / OBSOLETE).exists():
        paths = [folder / name for name in json.loads((ready / OBSOLETE).read_bytes())]
        # The folder may have come from anywhere, so its list is not trusted to stay inside it.
        paths = [path for path in paths if path.parent.resolve().is_relative_to(folder.resolve())]
        for path in paths:
            path.unlink(missing_ok=True)
        _sync_folders_of(paths)
        (ready / OBSOLETE).unlink()
        sync_folder(ready)
    moves = {path: folder / path.relative_to(ready) for path in sorted(ready.rglob("*")) if path.is_file()}
    for waiting, place in moves.items():
        make_folder(place.parent)
        waiting.replace(place)
    _sync_folders_of(moves.values())
    shutil.rmtree(ready)


def _sync_folders_of(paths: Iterable[Path]) -> None:
    for folder in {path.parent for path in paths}:
        sync_folder(folder)
