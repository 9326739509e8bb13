"""The solvers' formats as programs write them: plain ids, and all the arguments before the attacks.

Such a file is checked by one pattern and split in bulk, which is several times quicker than reading it by lines.
Anything else, and any mistake, is left to the parsers in `text`, which can say where it is.
"""

import re
from collections.abc import Callable

from credalsim.io.limits import DECLARED

# The ids, and a text with the attacker and the target of each attack in turn.
Words = tuple[list[str], str]
# From this length of text on, Arrow's compact table of ids repays the time to import it.
LONG_TEXT = 4_000_000

ID, LINE_END, SPACES = r"[A-Za-z0-9_.-]++", r"(?:\r?\n|\Z)", r"[ \r\n]*+"
APX = re.compile(rf"((?:arg\({ID}\)\.{SPACES})++)((?:att\({ID}, ?+{ID}\)\.{SPACES})*+)")
PAIRS = rf"((?:{ID} {ID}{LINE_END})*+){SPACES}"
TGF = re.compile(rf"((?:{ID}\r?\n)++)#{LINE_END}{PAIRS}")
AF = re.compile(rf"p af ([0-9]{{1,9}}){LINE_END}(?:#[^\r\n]*+{LINE_END})*+{PAIRS}")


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


def read_plain(text: str, ending: str) -> tuple[list[str], list[tuple[int, int]]] | None:
    """The ids, and the attacks as pairs of places among them. None unless the text is plain and sound."""
    words = SPLITTERS[ending](text) if ending in SPLITTERS else None
    if words is None:
        return None
    ids, ends = words
    places = _places(ids, ends) if ids and len(set(ids)) == len(ids) else None
    return None if places is None else (ids, list(zip(places[::2], places[1::2], strict=True)))


def _places(ids: list[str], ends: str) -> list[int] | None:
    """The place among the ids of each word, or None if one is not there."""
    if len(ends) < LONG_TEXT:
        place = dict(zip(ids, range(len(ids)), strict=True))
        try:
            return list(map(place.__getitem__, ends.split()))
        except KeyError:
            return None
    import pyarrow as pa
    import pyarrow.compute as pc

    words = pc.ascii_split_whitespace(pa.array([ends.strip()], pa.large_string())).flatten()
    places = pc.index_in(words, pa.array(ids, pa.large_string()))
    return None if places.null_count else places.to_numpy().tolist()
