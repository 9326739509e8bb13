"""The solvers' formats as programs write them: plain ids, and all the arguments before the attacks.

Such a file is checked by one pattern and split in bulk, which is several times quicker than reading it by lines.
Anything else, and any mistake, is left to the parsers in `text`, which can say where it is.
"""

import re
from collections.abc import Callable
from itertools import count

from credalsim.argumentation.digraph import ArrayDigraph, Digraph
from credalsim.io.frameworks.lookup import find_words
from credalsim.io.limits import DECLARED

# The ids, and a text with the attacker and the target of each attack in turn.
Words = tuple[list[str], str]
# From this length of text on, NumPy is quicker than a dict.
LONG_TEXT = 2000

# Every line ends in \n by then. A choice of endings would double the patterns' time.
ID, SPACES = r"[A-Za-z0-9_.-]++", r"[ \n]*+"
APX = re.compile(rf"((?:arg\({ID}\)\.{SPACES})++)((?:att\({ID}, ?+{ID}\)\.{SPACES})*+)")
PAIRS = rf"((?:{ID} {ID}\n)*+){SPACES}"
TGF = re.compile(rf"((?:{ID}\n)++)#\n{PAIRS}")
AF = re.compile(rf"p af ([0-9]{{1,9}})\n(?:#[^\n]*+\n)*+{PAIRS}")


def _apx_words(text: str) -> Words | None:
    if not (found := APX.fullmatch(text)):
        return None
    ids = found[1].replace("arg(", " ").replace(").", " ").split()
    return ids, found[2].replace("att(", " ").replace(").", " ").replace(",", " ")


def _tgf_words(text: str) -> Words | None:
    found = TGF.fullmatch(text)
    return (found[1].split(), found[2]) if found else None


def _af_words(text: str) -> Words | None:
    found = AF.fullmatch(text)
    if not found or DECLARED.fault(int(found[1]), "the file declares"):
        return None
    return list(map(str, range(1, int(found[1]) + 1))), found[2]


SPLITTERS: dict[str, Callable[[str], Words | None]] = {".apx": _apx_words, ".tgf": _tgf_words, ".af": _af_words}


def read_plain(text: str, ending: str) -> tuple[dict[str, str], Digraph] | None:
    """The ids with their empty texts, and the attacks. None unless the text is plain and sound."""
    if ending not in SPLITTERS:
        return None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (words := SPLITTERS[ending](text if text.endswith("\n") else f"{text}\n")) is None:
        return None
    ids, ends = words
    texts = dict.fromkeys(ids, "")
    attacks = _attacks(ids, ends) if 0 < len(texts) == len(ids) else None
    return None if attacks is None else (texts, attacks)


def _attacks(ids: list[str], ends: str) -> Digraph | None:
    """None if an attack names an unknown argument."""
    if len(ends) >= LONG_TEXT and (found := find_words(ends, ids)) is not None:
        return ArrayDigraph(len(ids), found)
    places = map(dict(zip(ids, count())).__getitem__, ends.split())
    try:
        return Digraph(len(ids), dict.fromkeys(zip(places, places, strict=True)))
    except KeyError:
        return None
