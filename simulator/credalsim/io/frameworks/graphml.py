"""GraphML as a framework, whether a library, Gephi, yEd or Argdown wrote it."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.frameworks.contents import Contents
from credalsim.io.frameworks.graphml_parser import (
    COLOUR,
    FILL,
    HEAD,
    LINE,
    TAIL,
    WIDTH,
    Attributes,
    Graph,
    parse_graphml,
)
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.labels import LABELS, label, refuse_assumed_attacks
from credalsim.io.frameworks.links import add_links
from credalsim.io.limits import CELLS
from credalsim.io.table import Table
from credalsim.words import counted, listed

TEXT_KEYS = ("text", "label", "name")
# A node with one of these takes a side, or stands for a link as in AIF.
SIDES = {"ra", "ca", *(word for word, relation in LABELS.items() if relation and len(word) > 1)}
GREY = re.compile(r"#(..)\1\1|black|gr[ae]y|")
Columns = dict[str, NDArray[Any]]


def read_graphml(path: Path, keys: FrameworkFile) -> Contents:
    """Read a directed graph. Its edges' attributes are read as a table's columns are."""
    graph, contents = parse_graphml(path), Contents(str(path))
    codes, linked = pd.factorize(np.array(graph.ends, object))
    graph.ends.clear()
    names = _add_arguments(graph, linked.tolist(), contents)
    ends = np.array([names[node] for node in linked], object)[codes].reshape(-1, 2)

    columns, lines = _columns(graph, path), np.array(graph.lines)
    if HEAD in columns and TAIL in columns:
        rows, ends = _follow_arrows(columns, ends, contents)
        columns, lines = {name: column[rows] for name, column in columns.items()}, lines[rows]
    _drop_plain_styles(columns, keys)
    cells = pd.DataFrame(dict(enumerate(columns.values())), index=range(len(ends)), dtype=object)
    table = Table(str(path), list(columns), cells, [*(lines[:1].tolist() or [1]), *lines.tolist()])
    add_links(table, ends, (), keys, contents, is_graph=True)
    if sign := _side_on_nodes(graph):
        refuse_assumed_attacks(contents, f"the nodes have {sign}")
    return contents


def _add_arguments(graph: Graph, linked: list[str], contents: Contents) -> dict[str, str]:
    """Add the nodes but for the boxes that only group others, and return the id that each is given."""
    boxes = graph.boxes.difference(linked)
    undeclared = [node for node in linked if node not in graph.nodes]
    names = {}
    for node in (*graph.nodes, *undeclared):
        if node in boxes:
            continue
        try:
            names[node] = values.identifier(node)
        except ValueError as error:
            raise InputError(Problem(contents.source, str(error))) from None
        contents.texts[names[node]] = _text(node, graph.defaults["node"] | graph.nodes.get(node, {}))
    if boxes:
        contents.report.read.append(f"the members of {counted(len(boxes), 'group')}, without the boxes around them")
    if with_links := sorted(graph.boxes - boxes):
        contents.report.assumed.append(f"a group with links of its own is an argument too: {listed(with_links)}")
    if undeclared:
        contents.report.assumed.append(f"ids that only edges name are arguments: {listed(undeclared)}")
    return names


def _text(node: str, attributes: Attributes) -> str:
    by_case = {name.lower(): value for name, value in attributes.items()}
    text = next((by_case[key] for key in TEXT_KEYS if key in by_case), "")
    return "" if text == node and "text" not in by_case else text


def _columns(graph: Graph, path: Path) -> Columns:
    """Each attribute's value for every edge, with Gephi's r, g and b as one colour."""
    size, defaults, columns = len(graph.lines), graph.defaults["edge"], {}
    CELLS.check(size * len(graph.columns.keys() | defaults), path, "the edges' attributes have")
    for name in {**graph.columns, **defaults}:
        own = graph.columns.pop(name, [])
        columns[name] = np.array(own + [""] * (size - len(own)), object)
        columns[name][columns[name] == ""] = defaults.get(name, "")
    if set("rgb") <= columns.keys() and COLOUR not in columns:
        codes, triples = pd.factorize(columns.pop("r") + " " + columns.pop("g") + " " + columns.pop("b"))
        columns[COLOUR] = np.array(list(map(_hexadecimal, triples)), object)[codes]
    return columns


def _hexadecimal(triple: str) -> str:
    is_colour = re.fullmatch(r"[0-9]{1,3} [0-9]{1,3} [0-9]{1,3}", triple)
    return "#" + "".join(f"{int(part):02x}" for part in triple.split()) if is_colour else triple.strip()


def _follow_arrows(columns: Columns, ends: NDArray[Any], contents: Contents) -> tuple[NDArray[Any], NDArray[Any]]:
    """The links as they are drawn, and the edge that each comes from. A link points to where its arrowhead is."""
    heads, tails = columns[HEAD], columns.pop(TAIL)
    has_head, has_tail = ((marks != "none") & (marks != "") for marks in (heads, tails))
    # Argdown gives a contradiction diamonds at both ends, which say no more than that it is mutual.
    columns[HEAD] = np.where(has_head & has_tail & (heads == tails), "", np.where(has_tail, tails, heads))
    forward, backward = np.flatnonzero(has_head | ~has_tail), np.flatnonzero(has_tail)
    if headless := int((heads == "none").sum() - (~has_head & has_tail).sum()):
        contents.report.assumed.append(f"an edge with no arrowhead runs as it was drawn ({counted(headless, 'edge')})")
    if len(backward):
        contents.report.read.append(f"{counted(len(backward), 'edge')} with an arrowhead at the start, as links to it")
    return np.concatenate([forward, backward]), np.concatenate([ends[forward], ends[backward, ::-1]])


def _drop_plain_styles(columns: Columns, keys: FrameworkFile) -> None:
    """A style that all edges share says nothing, unless it is a colour."""
    for name in {COLOUR, "color", LINE, WIDTH, HEAD}.intersection(columns) - {keys.relation}:
        styles = set(columns[name]) - ({""} if name == HEAD else set())
        is_neutral = all(GREY.fullmatch(style.lower()) or style == "standard" for style in styles)
        is_plain = is_neutral or name in (LINE, WIDTH)
        if len(styles) <= 1 and is_plain and not styles.intersection(map(str, keys.labels)):
            del columns[name]


def _side_on_nodes(graph: Graph) -> str | None:
    """Some maps leave their edges plain, and say on the nodes which side each takes."""
    nodes = [attributes for node, attributes in graph.nodes.items() if node not in graph.boxes]
    marks = (f"{name} {value!r}" for own in nodes for name, value in own.items() if label(value[:20]) in SIDES)
    fills = {own[FILL] for own in nodes if FILL in own}
    return next(marks, "several colours" if len(fills) > 1 else None)
