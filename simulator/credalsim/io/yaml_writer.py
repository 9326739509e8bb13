"""Writing a scenario's keys as YAML that a person would edit."""

import io
import sys
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.emitter import Emitter


class _Emitter(Emitter):
    """The library's own wraps a key of several words, and what it writes then is not YAML."""

    def write_plain(self, text: Any, split: Any = True) -> None:
        width = self.best_width
        self.best_width = width if split else sys.maxsize
        super().write_plain(text, split)
        self.best_width = width


def as_yaml(key: str, value: Any, *, one_per_line: bool = False, packed: bool = False) -> str:
    """One key of a scenario. Only its innermost lists and mappings are on one line, unless it is `packed`."""
    writer: Any = YAML(typ="safe", pure=True)
    writer.Emitter = _Emitter
    writer.sort_base_mapping_type_on_output = False
    writer.width = 10_000 if one_per_line else 110
    is_nested = isinstance(value, dict | list) and not one_per_line
    writer.default_flow_style = None if is_nested and not packed else packed  # None is for the innermost only
    writer.dump(value if packed else {key: value}, stream := io.StringIO())
    text = stream.getvalue().rstrip("\n")
    return f"{key}: {text}" if packed else text
