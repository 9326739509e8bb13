"""The page as one HTML document that holds its own scripts, styles and data."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache
from math import isfinite
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import jinja2

PAGE = Path(__file__).parent / "page"
# The folders of modules that each kind of page needs. The last holds its `main.js`.
FOLDERS = {"run": (".", "runs"), "live": (".", "runs", "live"), "sweep": (".", "sweeps")}


def as_document(kind: Literal["run", "live", "sweep"], data: Mapping[str, Any]) -> bytes:
    """The page, with `data` for its scripts to show."""
    text = as_json(data).replace("<", "\\u003c")
    # Only scripts that carry this may run. No text in the data can hold the data's own hash.
    nonce = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    template = jinja2.Template(_read("page.html"), autoescape=True, undefined=jinja2.StrictUndefined)
    page: str = template.render(
        name=data["name"],
        data=text,
        nonce=nonce,
        style=_read("page.css"),
        modules=_import_map(FOLDERS[kind]),
        main=f"viewer/{FOLDERS[kind][-1]}/main.js",
        may_connect="'self'" if kind == "live" else "'none'",
    )
    return page.encode(errors="replace")


def as_json(data: Any) -> str:
    """Compact JSON, with null for a number that is missing or infinite."""
    return json.dumps(_finite(data), separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def _finite(data: Any) -> Any:
    if isinstance(data, float):
        return data if isfinite(data) else None
    if isinstance(data, list | tuple):
        return [_finite(item) for item in data]
    return {key: _finite(value) for key, value in data.items()} if isinstance(data, dict) else data


@cache
def _import_map(folders: tuple[str, ...]) -> str:
    """Each module under the name by which the others import it, so that they need neither a server nor a bundler."""
    files = (file.relative_to(PAGE).as_posix() for folder in folders for file in sorted((PAGE / folder).glob("*.js")))
    imports = {f"viewer/{name}": f"data:text/javascript;charset=utf-8,{quote(_read(name))}" for name in files}
    return json.dumps({"imports": imports}, indent=0)


def _read(name: str) -> str:
    return (PAGE / name).read_text("utf-8")
