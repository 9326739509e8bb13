"""Telling whether a user's code is the same as before, from all that it can reach.

A fingerprint covers the code's instructions, the values that it names or holds, and the same of any other code of the
user's that these lead to. Comments and line numbers do not count. Installed libraries count by name and file.
"""

import copyreg
import dis
import hashlib
import importlib
import site
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from credalsim.errors import CredalsimWarning
from credalsim.scenario.code import Code, code_name, load_code

UNSURE = "unsure: "
# With these, code gets more code or data while it runs.
RUNTIME_LOADERS = {
    "eval",
    "exec",
    "globals",
    "__import__",
    "import_module",
    "load",
    "loadtxt",
    "genfromtxt",
    "fromfile",
}
RUNTIME_LOADERS |= {
    "read",
    "readline",
    "readlines",
    "read_text",
    "read_bytes",
    "read_csv",
    "read_excel",
    "read_parquet",
}
RUNTIME_LOADERS |= {"read_json", "read_pickle", "read_table"}
# Python's own bookkeeping in a class, some of which appears only with use.
BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__firstlineno__", "__slotnames__", "__module__", "_abc_impl"}
BOOKKEEPING |= {"__annotations__", "__annotate_func__", "__annotations_cache__", "__dataclass_fields__"}


class _UnsureError(Exception):
    pass


def fingerprint(code: Code) -> str:
    """Digest one function or class.

    Parameters
    ----------
    code
        It is loaded, if it is given by name.

    Returns
    -------
    str
        The digest; or, if two such codes cannot be told apart for sure, UNSURE and the reason.
    """
    try:
        return _Digester().digest(load_code(code))[:16]
    except _UnsureError as error:
        return f"{UNSURE}{error}"
    except RecursionError:
        return f"{UNSURE}it holds values that are nested too deeply to compare"


def fingerprints(codes: Iterable[Code]) -> dict[str, str]:
    """Digest several codes, by name. Those that share a name, as lambdas do, share one entry.

    Parameters
    ----------
    codes
        With any repeats.

    Returns
    -------
    dict
        An entry starts with UNSURE if any of its codes' does.
    """
    by_name: dict[str, set[str]] = {}
    for code in {id(load_code(code)): code for code in codes}.values():
        by_name.setdefault(code_name(code), set()).add(fingerprint(code))
    # Descending, since UNSURE sorts after every digest.
    return {name: "; ".join(sorted(digests, reverse=True)) for name, digests in by_name.items()}


def changes(then: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """Say, of each code that has a fingerprint both times, why it may not be the same.

    Parameters
    ----------
    then, now
        As `fingerprints` gives them.

    Returns
    -------
    list of str
    """
    causes = []
    for name in now:
        if name not in then:
            continue
        if unsure := [text.removeprefix(UNSURE) for text in (now[name], then[name]) if text.startswith(UNSURE)]:
            causes.append(f"{name} cannot be shown to be the same, since {unsure[0]}")
        elif now[name] != then[name]:
            causes.append(f"{name}, or something that it uses, has changed")
    return causes


def warn_if_code_differs(then: Mapping[str, str], codes: Iterable[Code]) -> None:
    """Warn if a run was made with other code than its scenario now leads to."""
    if then and (causes := changes(then, fingerprints(codes))):
        warnings.warn(f"a rerun may differ from this run: {'; '.join(causes)}", CredalsimWarning, stacklevel=3)


class _Digester:
    def __init__(self) -> None:
        # Each object is held too, so that no other takes its id.
        self._done: dict[int, tuple[Any, str]] = {}
        self._modules: set[tuple[str, frozenset[str]]] = set()

    def digest(self, value: Any) -> str:
        if type(value) in (bool, int, float, complex, str, type(None), type(...)):
            return repr(value)
        if id(value) not in self._done:
            self._done[id(value)] = value, "again"  # for whatever leads back to it
            hashed = hashlib.sha256(type(value).__name__.encode())
            for part in self._parts(value):
                hashed.update(b"," + (part if isinstance(part, bytes) else self.digest(part).encode(errors="replace")))
            self._done[id(value)] = value, hashed.hexdigest()
        return self._done[id(value)][1]

    def _parts(self, value: Any) -> Iterable[Any]:
        match value:
            case bytes() | bytearray():
                return [bytes(value)]
            case CodeType():
                return value.co_code, value.co_exceptiontable, value.co_consts, value.co_names, value.co_varnames
            case FunctionType():
                return self._function(value)
            case type() if _is_installed(value.__module__):
                return value.__module__, value.__qualname__, _file_digest(value.__module__)
            case type():
                return value.__bases__, {key: item for key, item in vars(value).items() if key not in BOOKKEEPING}
            case ModuleType():
                return self._module(value, frozenset(name for name in vars(value) if not name.startswith("__")))
            case property():
                return value.fget, value.fset
            case cached_property():
                return [value.func]
            case np.ndarray() if value.dtype != object:
                return str(value.dtype), value.shape, value.tobytes()
            case pd.DataFrame() | pd.Series():
                return [value.to_dict("tight") if isinstance(value, pd.DataFrame) else [*value.items()]]
            case set() | frozenset():
                return sorted(map(self.digest, value))
        if type(value) in (list, tuple):
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return [item for pair in value.items() for item in pair]
        if hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):  # compiled, cached, or a static method
            return [value.__wrapped__]
        return _as_pickled(value)

    def _function(self, function: FunctionType) -> Iterator[Any]:
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not yet filled
                yield cell.cell_contents
        yield getattr(function, "__wrapped__", None)
        if _is_installed(home := function.__globals__.get("__name__", "")):
            yield home, function.__qualname__, _file_digest(home)
            return
        yield function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)
        steps = [step for code in _nested(function.__code__) for step in dis.get_instructions(code)]
        names = frozenset(step.argval for step in steps if step.opcode in dis.hasname)
        if loaders := sorted(names & RUNTIME_LOADERS):
            raise _UnsureError(f"it calls {loaders[0]}; read any data beforehand, into a variable")
        used = {s.argval: function.__globals__.get(s.argval) for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        used |= {f"import {step.argval}": _imported(step.argval) for step in steps if step.opname == "IMPORT_NAME"}
        for name, value in used.items():
            yield name, self._module(value, names) if isinstance(value, ModuleType) else value

    def _module(self, module: ModuleType, names: frozenset[str]) -> list[Any]:
        """What of it goes by one of the names that the code uses."""
        if _is_installed(module.__name__) or (module.__name__, names) in self._modules:
            return [module.__name__, _file_digest(module.__name__)]
        self._modules.add((module.__name__, names))
        held = {name: vars(module)[name] for name in sorted(names & vars(module).keys())}
        return [(key, self._module(obj, names) if isinstance(obj, ModuleType) else obj) for key, obj in held.items()]


def _as_pickled(value: Any) -> list[Any]:
    """How pickle would make it again."""
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        reduced = value.__reduce_ex__(4) if reduce is None else reduce(value)
    except Exception:
        raise _UnsureError(f"it holds a {type(value).__name__}, which cannot be compared") from None
    if isinstance(reduced, str):
        return [getattr(value, "__module__", None), reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _imported(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except Exception:
        raise _UnsureError(f"it imports {name or 'from its package'} while it runs; import it beforehand") from None


@cache
def _is_installed(name: str) -> bool:
    """Whether a module is Python's, ours or an installed library's, and so not edited between two runs."""
    package = name.partition(".")[0]
    if package == "credalsim" or package in sys.builtin_module_names:
        return True
    file = getattr(sys.modules.get(name), "__file__", None)
    homes = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return package != "__main__" and file is not None and any(map(Path(file).is_relative_to, homes))


@cache
def _file_digest(name: str) -> str:
    """Of an installed module's source, in case it is the user's own package, installed again."""
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    is_foreign = name.partition(".")[0] not in (*sys.stdlib_module_names, "credalsim") and _is_installed(name)
    return hashlib.sha256(Path(file).read_bytes()).hexdigest() if is_foreign and file.endswith(".py") else ""
