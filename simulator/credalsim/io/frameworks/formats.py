"""Which reader a file needs, and which keys that reader takes."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.io.blocks import checked
from credalsim.io.files import EDGE_ENDINGS, TABLE_ENDINGS
from credalsim.io.frameworks.contents import Contents
from credalsim.io.frameworks.edge_layout import find_layout
from credalsim.io.frameworks.edge_lists import read_edge_list
from credalsim.io.frameworks.graphml import read_graphml
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.kialo import is_kialo, read_kialo
from credalsim.io.frameworks.labels import refuse_assumed_attacks
from credalsim.io.frameworks.maps import read_map
from credalsim.io.frameworks.pairs import read_pairs
from credalsim.io.frameworks.text import PARSERS, read_lines
from credalsim.io.text import read_text
from credalsim.words import listed

TEXT_ENDINGS = (".csv", ".tsv", ".txt")
LETTERS_SEARCHED = 100_000
OF_LABELS = ("labels", "links")
OF_EDGES = ("relation", "weight", *OF_LABELS)


def is_edge_file(path: Path) -> bool:
    """Whether its name alone makes a file an edge list. KONECT's are called out.NETWORK."""
    is_konect = re.fullmatch(r"out\.(?!(ya?ml|json|graphml|argdown)$).+", path.name.lower()) is not None
    ending = path.suffix.lower()
    return ending in EDGE_ENDINGS or (is_konect and ending not in (*PARSERS, *TABLE_ENDINGS))


def start_of(path: Path) -> str:
    """The first whole lines of a text file that may be an edge list or Kialo's export, and nothing of any other."""
    return _start(read_text(path)) if path.suffix.lower() in TEXT_ENDINGS or is_edge_file(path) else ""


def holds_kialo(path: Path, start: str) -> bool:
    """Whether a file that starts so is Kialo's export."""
    return path.suffix.lower() == ".txt" and is_kialo(start)


def read_with_keys(path: Path, ending: str, given: Mapping[str, Any]) -> Contents:
    """What a file declares, in the format of this ending and with the `given` keys of `FrameworkFile`."""
    contents = _read(path, ending, given)
    if "support" in path.stem.lower():
        refuse_assumed_attacks(contents, "the file's name speaks of support")
    return contents


def _read(path: Path, ending: str, given: Mapping[str, Any]) -> Contents:
    keys = checked(FrameworkFile, given, str(path))

    def allow(kind: str, *allowed: str) -> None:
        if stray := sorted(given.keys() - allowed):
            takes = f"; it takes only {listed(allowed)}" if allowed else ""
            raise InputError(Problem(str(path), f"{kind} takes no {stray[0]}{takes}"))

    if ending in PARSERS:
        allow(f"a {ending} file", *(OF_LABELS if ending == ".tgf" else ()))
        return read_lines(path, ending, labels=keys.labels, links=keys.links)
    if ending == ".graphml":
        allow("GraphML", *OF_EDGES)
        return read_graphml(path, keys)
    if ending in (".json", ".argdown"):
        allow("an argument map", "labels")
        return read_map(path, keys)
    if ending in TEXT_ENDINGS or is_edge_file(path):
        text = read_text(path)
        if holds_kialo(path, _start(text)):
            allow("Kialo's export", "labels")
            return read_kialo(text, str(path), keys)
        if layout := find_layout(_start(text), keys, is_known=is_edge_file(path)):
            allow("an edge list", "source", "target", *OF_EDGES)
            return read_edge_list(text, str(path), layout, keys)
        del text
    elif ending not in TABLE_ENDINGS:
        endings = ", ".join([*PARSERS, ".graphml", ".json", *EDGE_ENDINGS, *TEXT_ENDINGS, ".xlsx"])
        raise InputError(Problem(str(path), f"a framework file's name must end in {endings}"))
    return read_pairs(path, keys)


def _start(text: str) -> str:
    start = text[:LETTERS_SEARCHED]
    return start if len(text) <= LETTERS_SEARCHED else start[: max(start.rfind("\n"), start.rfind("\r"), 0)]
