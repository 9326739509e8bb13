"""What makes two points, or two scenarios, the same: their values in one spelling, and a digest of that."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from credalsim.argumentation.framework import Framework
from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.blocks import Block
from credalsim.scenario.code import code_name
from credalsim.scenario.fingerprints import fingerprint


def canonical(value: Any, read_numbers: bool = True) -> Any:
    """A value as JSON data.

    Parameters
    ----------
    value
        From a file, where all is text, or from Python.
    read_numbers
        Whether text that is written just as Python would write a number counts as that number, and 2.0 as 2. Other
        spellings stay text, since "1.10" may be an id; see `respelled`.

    Returns
    -------
    Any
        With a digest in place of each object that JSON cannot hold.
    """
    if isinstance(value, Mapping | Block):
        return {str(key): canonical(item, read_numbers) for key, item in dict(value).items()}
    if isinstance(value, list | tuple | set | frozenset):
        items = [canonical(item, read_numbers) for item in value]
        return items if isinstance(value, list | tuple) else sorted(items, key=str)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | float) and read_numbers:
        read = _as_number(value)
        return read if isinstance(value, float) or label(read) == value else value
    return value if isinstance(value, str | int | float | None) else _stand_in(value)


def respelled(value: Any) -> Any:
    """A value with all text that could be a number or a truth value read as one.

    >>> respelled({"rate": ["0.10", "10%", "2.0", "True", "a"]})
    {'rate': [0.1, 0.1, 2, True, 'a']}
    """
    if isinstance(value, Mapping):
        return {key: respelled(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [respelled(item) for item in value]
    return _as_number(value) if isinstance(value, str) else value


def _as_number(value: str | float) -> Any:
    with suppress(ValueError):
        return values.whole(value, low=-(10**100))
    with suppress(ValueError):
        number = values.number(value)
        return int(number) if number.is_integer() else number
    return {"true": True, "false": False}.get(str(value).lower(), value)


def label(value: Any) -> str:
    """A canonical value as it would be typed.

    >>> label({"kind": "degroot", "rate": 0.5}), label(["grounded", "stable"])
    ('{kind: degroot, rate: 0.5}', '[grounded, stable]')
    """
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {label(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(label, value))}]"
    return value if isinstance(value, str) else json.dumps(value)


def digest(data: Any) -> str:
    """A short hash of bytes, or of JSON data. Saved sweeps hold these, so it must never change."""
    raw = data if isinstance(data, bytes) else json.dumps(data).encode()
    return hashlib.sha256(raw).hexdigest()[:16]


def module_digest(name: str) -> str:
    """Of a module's own file, or nothing if it has none or cannot be found."""
    with suppress(ImportError, OSError, ValueError):
        if (spec := find_spec(name)) is not None and spec.origin is not None:
            return digest(Path(spec.origin).read_bytes())
    return ""


def _stand_in(value: Any) -> str:
    """For an object from Python: its kind, and a digest of what is in it."""
    if isinstance(value, PathLike):
        return str(value)
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        frame = pd.DataFrame(value)
        content: Any = [list(map(str, frame.columns)), digest(pd.util.hash_pandas_object(frame).to_numpy().tobytes())]
    elif isinstance(value, Framework):
        content = value.to_dict()
    elif isinstance(value, nx.Graph):
        content = [repr(list(value.nodes(data=True))), repr(list(value.edges(data=True)))]
    elif callable(value):
        return f"{code_name(value)} {fingerprint(value)}"
    else:
        raise InputError(Problem("", f"a sweep cannot record a {type(value).__name__}; use numbers, text or tables"))
    return f"{type(value).__name__} {digest(content)}"
