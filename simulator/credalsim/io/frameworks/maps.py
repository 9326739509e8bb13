"""Argument maps in JSON, told apart by their keys."""

import json
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from credalsim.errors import InputError, Problem, first_few
from credalsim.io.frameworks.aif import read_aif
from credalsim.io.frameworks.argdown import read_argdown
from credalsim.io.frameworks.contents import Contents
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.text import read_text


def is_map(path: Path) -> bool:
    """Whether a JSON file is an argument map, and not a scenario."""
    text = read_text(path)
    try:
        return ('"statements"' in text or '"nodes"' in text) and _reader(json.loads(text)) is not None
    except ValueError, RecursionError:
        return '"agents"' not in text


def read_map(path: Path, keys: FrameworkFile) -> Contents:
    """Read Argdown's JSON, AIF or OVA. Argdown source is refused, with the command that converts it."""
    if path.suffix.lower() == ".argdown":
        command = shlex.join(["npx", "@argdown/cli", "json", str(path), str(path.parent)])
        cause = f"this is Argdown source; convert it with `{command}`, and use {path.stem}.json"
        raise InputError(Problem(str(path), cause))
    contents = Contents(str(path))
    try:
        data = json.loads(read_text(path))
        if (read := _reader(data)) is None:
            raise ValueError("this is neither an Argdown export, with `statements`, nor AIF, with `nodes` and `edges`")
        if data.keys() >= {"directed", "nodes"}:
            raise ValueError("this is a graph's node-link data, and no argument map; write the graph as GraphML")
        if read is read_argdown and keys.labels:
            raise ValueError("an Argdown map names its own relations, so it takes no `labels`")
        if read is read_aif:
            read = partial(read_aif, labels=keys.labels)
        read(data.get("AIF", data.get("aif", data)), contents)
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        raise InputError(Problem(place, f"this is not valid JSON: {error.msg}")) from None
    except RecursionError:
        raise InputError(Problem(str(path), "the file is nested too deeply to be an argument map")) from None
    except ValidationError as error:
        places = (Problem(f"{path}, {'.'.join(map(str, own['loc']))}", own["msg"].lower()) for own in error.errors())
        raise InputError(*first_few(places)) from None
    except ValueError as error:
        raise InputError(Problem(str(path), str(error))) from None
    return contents


def _reader(data: Any) -> Callable[..., None] | None:
    if not isinstance(data, dict) or "agents" in data:
        return None
    if "statements" in data:
        return read_argdown
    return read_aif if data.keys() & {"nodes", "AIF", "aif"} else None
