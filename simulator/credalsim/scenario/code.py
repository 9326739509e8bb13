"""Finding a user's own rule or semantics. This is the one place where loading a scenario runs its author's code."""

import atexit
import gc
import hashlib
import importlib
import sys
from collections.abc import Callable, Mapping
from functools import cache, reduce
from types import ModuleType
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from credalsim.errors import InputError, Problem
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.text import read_text

# An object, `module:name`, or a file's name and text, which travel with the scenario.
Code = Callable[..., Any] | str | Mapping[str, str]


def is_code(given: Any) -> bool:
    """Whether a key gives a user's code, and not the name of something built in."""
    if isinstance(given, Mapping):
        return given.keys() == {"file", "name", "text"}
    return callable(given) or (isinstance(given, str) and ":" in given)


def _check_form(given: Any) -> Any:
    if not is_code(given) or (isinstance(given, str) and not all(given.strip().rpartition(":"))):
        raise ValueError("expected FILE.py:NAME or MODULE:NAME")
    return given.strip() if isinstance(given, str) else given


CodeKey = Annotated[
    Code,
    PlainValidator(_check_form),
    WithJsonSchema({"type": ["string", "object"], "pattern": ":", "required": ["file", "name", "text"]}),
]


def read_code(given: Any, path: KeyPath, checker: Checker) -> Code:
    """Check how code is named, and take in the text of its file, if it has one."""
    try:
        code: Code = _check_form(given)
    except ValueError as error:
        raise InputError(Problem(checker.place(path), str(error))) from None
    if not isinstance(code, str):
        return code
    where, _, name = code.rpartition(":")
    if not where.endswith(".py"):
        checker.files.note_module(where)
        return code
    file = checker.file(where, path)
    return {"file": file.name, "name": name, "text": read_text(file)}


def code_name(code: Code) -> str:
    """`FILE.py:NAME` or `MODULE:NAME`, for messages and manifests."""
    if isinstance(code, Mapping):
        return f"{code['file']}:{code['name']}"
    if isinstance(code, str):
        return code
    return f"{getattr(code, '__module__', '')}:{getattr(code, '__qualname__', type(code).__name__)}"


def load_code(code: Code) -> Callable[..., Any]:
    """The function or class, or ValueError with the cause."""
    if callable(code):
        return code
    atexit.unregister(gc.freeze)  # the command's quick exit, which would leave this code's open files unwritten
    where, _, name = code_name(code).rpartition(":")
    try:
        module = _run_file(where, code["text"]) if isinstance(code, Mapping) else importlib.import_module(where)
        found: Any = reduce(getattr, name.split("."), module)
    except Exception as error:
        raise ValueError(f"cannot load {code_name(code)}: {type(error).__name__}: {error}") from error
    if not callable(found):
        raise ValueError(f"{code_name(code)} is neither a function nor a class")
    return found  # type: ignore[no-any-return]


@cache
def _run_file(name: str, text: str) -> ModuleType:
    module = ModuleType(f"credalsim_rule_{hashlib.sha256(text.encode()).hexdigest()[:12]}")
    sys.modules[module.__name__] = module  # dataclasses and pickle look it up there
    exec(compile(text, name, "exec"), module.__dict__)
    return module
