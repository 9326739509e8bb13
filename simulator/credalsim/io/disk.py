"""Writing files safely, with errors that name the cause."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from credalsim.errors import StoreError

# Our bookkeeping in a folder of results has names that start so.
HIDDEN = ".credalsim-"
LOCK = f"{HIDDEN}lock"


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's errors into ours, with the path."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"cannot write {path}: {os.strerror(error.errno) if error.errno else error}") from error


def check_free(path: Path, overwrite: bool) -> None:
    """Refuse to write a file over a folder, or over another file unless asked to."""
    if path.is_dir():
        raise StoreError(f"{path} is a folder; name a file")
    if path.exists() and not overwrite:
        raise StoreError(f"{path} is already there; choose another name, or ask to overwrite it")


def contents(folder: Path) -> set[str]:
    """The names in a folder, if it is there, without our own bookkeeping."""
    with writing_to(folder):
        paths = folder.iterdir() if folder.exists() else ()
        return {path.name for path in paths if not path.name.startswith(HIDDEN)}


def write_atomically(path: Path, write: Callable[[Path], object]) -> None:
    """Write a file so that it appears whole or not at all, even after a power cut.

    Parameters
    ----------
    path
        Its folder is made if need be.
    write
        Writes to the path that it is given, which has the same ending.
    """
    draft = path.with_name(HIDDEN + path.name)
    with writing_to(path):
        make_folder(path.parent)
        try:
            write(draft)
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        sync_folder(path.parent)


def make_folder(folder: Path) -> None:
    """Make a folder and any that it lies in, each synced into its parent."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Put a folder's list of names on the disk. Windows and some network drives have no way to ask for that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def claimed(folder: Path, writer: str) -> Iterator[None]:
    """Be the only one to write to a folder. The system frees the lock when its holder ends, however that happens.

    Parameters
    ----------
    folder
        It is made if need be, and then removed again if nothing is written.
    writer
        What is being written, such as "run", for the refusal.
    """
    from filelock import FileLock, Timeout  # slow to import, and many commands write no folder

    lock = FileLock(folder / LOCK, blocking=False)
    with writing_to(folder):
        is_new = not folder.exists()
        make_folder(folder)
        try:
            lock.acquire()
        except Timeout:
            cause = f"another {writer} is writing to {folder}; wait for it, or choose another folder"
            raise StoreError(cause) from None
    try:
        yield
    finally:
        lock.release()
        if is_new:
            remove_if_unused(folder)


def remove_if_unused(folder: Path) -> None:
    """Remove a folder that holds at most its lock."""
    with suppress(OSError):
        if {path.name for path in folder.iterdir()} <= {LOCK}:
            (folder / LOCK).unlink(missing_ok=True)
            folder.rmdir()
