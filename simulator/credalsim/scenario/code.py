"""Finding a user's own rule or semantics. This is the one place where loading a scenario runs its author's code."""

import atexit
import gc
import hashlib
import importlib
import sys
from collections.abc import Callable, Mapping
from functools import cache, reduce
from types import ModuleType
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.text import read_text

# An object, `module:name`, or a file's name and text, which travel with the scenario.
Code = Callable[..., Any] | str | Mapping[str, str]


def read_code(given: Any, path: KeyPath, checker: Checker) -> Code:
    if callable(given) or (isinstance(given, Mapping) and given.keys() == {"file", "name", "text"}):
        return given  # type: ignore[no-any-return]
    where, _, name = given.strip().rpartition(":") if isinstance(given, str) else ("", "", "")
    if not where or not name:
        raise InputError(Problem(checker.place(path), "expected FILE.py:NAME or MODULE:NAME"))
    if not where.endswith(".py"):
        checker.files.note_module(where)
        return f"{where}:{name}"
    file = checker.file(where, path)
    return {"file": file.name, "name": name, "text": read_text(file)}


def code_name(code: Code) -> str:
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
