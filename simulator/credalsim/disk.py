"""Writing files safely, with errors that name the cause."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from credalsim.errors import StoreError


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"cannot write {path}: {os.strerror(error.errno) if error.errno else error}") from error


def check_free(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise StoreError(f"{path} is a folder; name a file")
    if path.exists() and not overwrite:
        raise StoreError(f"{path} is already there; choose another name, or ask to overwrite it")


def write_atomically(path: Path, write: Callable[[Path], object]) -> None:
    """The file appears whole or not at all."""
    draft = path.with_name(f".{path.name}")
    with writing_to(path):
        path.parent.mkdir(exist_ok=True, parents=True)
        try:
            write(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
