"""GraphML's edges as programs write them: long runs that differ only in their ids and values.

One pattern reads such a run several times faster than the XML parser can hand over its elements. The parser still reads
the first edge, which shows that the text is sound and not, say, in a comment.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Nothing that XML would unescape or trim, or that depends on the encoding. Lengths are bounded, because an edge's text
# is compiled as a pattern.
VALUE = r"[A-Za-z0-9_.:#+-]{1,100}+"
GAP = r"(?:[ \t]|\r?\n){0,100}+"
DATA = rf'<data key="{VALUE}">{VALUE}</data>{GAP}'
PLAIN_EDGE = re.compile(rf'<edge(?: (?:id|source|target)="{VALUE}")++ ?(?:/>|>{GAP}(?:{DATA}){{0,20}}+</edge>){GAP}')
VARYING = re.compile(rf'(?:(?<= id=")|(?<= source=")|(?<= target=")|(?<=">)){VALUE}')
NAMES = re.compile(rf'(id|source|target)="|key="({VALUE})"')


class Run(NamedTuple):
    """The edges that follow one, and have its form."""

    stop: int
    """Where they end in the text."""
    ends: list[str]
    """Each one's source and target in turn."""
    data: list[tuple[str, Sequence[str]]]
    """Each key with its values."""


def run_after(edge: re.Match[str]) -> Run:
    """The run that follows a match of `PLAIN_EDGE`, which must have a source and a target. It may be empty."""
    fixed = list(map(re.escape, VARYING.split(edge[0])))
    run = re.compile(f"(?:{VALUE.join(fixed)})*+").match(edge.string, edge.end())
    assert run is not None
    # Splitting gives the empty text before each edge, and then its values.
    parts = re.split(f"({VALUE})".join(fixed), run[0])
    names = NAMES.findall(edge[0])
    columns = {name: parts[at :: len(fixed)] for at, name in enumerate(names, 1)}
    ends = [""] * (2 * len(columns["source", ""]))
    ends[::2], ends[1::2] = columns["source", ""], columns["target", ""]
    return Run(run.end(), ends, [(key, columns["", key]) for _, key in names if key])
