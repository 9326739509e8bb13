"""The solvers' formats as programs write them: plain ids, and all the arguments before the attacks.

Such a file is checked by one pattern and split in bulk, which is several times quicker than reading it by lines.
Anything else, and any mistake, is left to the parsers in `text`, which can say where it is.
"""

import re
from collections.abc import Callable

from credalsim.io.limits import DECLARED

# The ids, and then the attacker and the target of each attack in turn.
Words = tuple[list[str], list[str]]

ID, LINE_END, SPACES = r"[A-Za-z0-9_.-]++", r"(?:\r?\n|\Z)", r"[ \r\n]*+"
APX = re.compile(rf"((?:arg\({ID}\)\.{SPACES})++)((?:att\({ID}, ?+{ID}\)\.{SPACES})*+)")
PAIRS = rf"((?:{ID} {ID}{LINE_END})*+){SPACES}"
TGF = re.compile(rf"((?:{ID}\r?\n)++)#{LINE_END}{PAIRS}")
AF = re.compile(rf"p af ([0-9]{{1,9}}){LINE_END}(?:#[^\r\n]*+{LINE_END})*+{PAIRS}")


def _apx_words(text: str) -> Words | None:
    if not (found := APX.fullmatch(text)):
        return None
    ids = found[1].replace("arg(", " ").replace(").", " ").split()
    return ids, found[2].replace("att(", " ").replace(").", " ").replace(",", " ").split()


def _tgf_words(text: str) -> Words | None:
    found = TGF.fullmatch(text)
    return (found[1].split(), found[2].split()) if found else None


def _af_words(text: str) -> Words | None:
    found = AF.fullmatch(text)
    if not found or DECLARED.fault(int(found[1]), "the file declares"):
        return None
    return list(map(str, range(1, int(found[1]) + 1))), found[2].split()


SPLITTERS: dict[str, Callable[[str], Words | None]] = {".apx": _apx_words, ".tgf": _tgf_words, ".af": _af_words}


def read_plain(text: str, ending: str) -> tuple[list[str], list[tuple[int, int]]] | None:
    """The ids, and the attacks as pairs of places among them. None unless the text is plain and sound."""
    words = SPLITTERS[ending](text) if ending in SPLITTERS else None
    if words is None:
        return None
    ids, ends = words
    place = dict(zip(ids, range(len(ids)), strict=True))
    if not ids or len(place) < len(ids):
        return None
    try:
        places = list(map(place.__getitem__, ends))
    except KeyError:
        return None
    return ids, list(zip(places[::2], places[1::2], strict=True))
