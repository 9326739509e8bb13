"""Reading a user's text file."""

import json
from pathlib import Path

from credalsim.errors import InputError, Problem
from credalsim.io.limits import FILE_SIZE, Limit


def read_text(path: Path, limit: Limit = FILE_SIZE) -> str:
    """A file's text, in UTF-8, UTF-16 or UTF-32; or InputError with the cause."""
    limit.check_file(path)
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InputError(Problem(str(path), f"cannot be read: {error.strerror}")) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(Problem(f"{path}:{line}", "this is not UTF-8 text; save the file as UTF-8")) from None
