"""The page as one HTML document that holds its own scripts, styles and data."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import jinja2
from pydantic_core import to_json

PAGE = Path(__file__).parent / "page"
# The folders of modules that each kind of page needs. The last holds its `main.js`.
FOLDERS = {"run": (".", "runs"), "live": (".", "runs", "live"), "sweep": (".", "sweeps")}


def as_document(kind: Literal["run", "live", "sweep"], data: Mapping[str, Any]) -> bytes:
    """The page, with `data` for its scripts to show."""
    text = as_json(data).decode().replace("<", "\\u003c")
    # Only scripts that carry this may run. No text in the data can hold the data's own hash.
    nonce = hashlib.sha256(text.encode()).hexdigest()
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
    return page.encode()


def as_json(data: Any) -> bytes:
    """Compact JSON, with null for a number that is missing or infinite."""
    return to_json(data, inf_nan_mode="null")


@cache
def _import_map(folders: tuple[str, ...]) -> str:
    """Each module under the name by which the others import it, so that they need neither a server nor a bundler."""
    files = (file.relative_to(PAGE).as_posix() for folder in folders for file in sorted((PAGE / folder).glob("*.js")))
    imports = {f"viewer/{name}": f"data:text/javascript;charset=utf-8,{quote(_read(name))}" for name in files}
    return json.dumps({"imports": imports}, indent=0)


def _read(name: str) -> str:
    return (PAGE / name).read_text("utf-8")
