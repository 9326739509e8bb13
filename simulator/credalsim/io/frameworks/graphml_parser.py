"""GraphML's nodes and edges with their attributes, read as a stream. What yEd draws becomes attributes too."""

import html
import re
from array import array
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any, NoReturn
from xml.parsers import expat

from credalsim.errors import InputError, Problem
from credalsim.io.frameworks.graphml_runs import PLAIN_EDGE, run_after
from credalsim.io.limits import CELLS, FILE_SIZE

CHUNK = 1 << 20
# The attributes that stand for what is drawn.
LABEL, COLOUR, FILL, STYLE = "label", "colour", "fill", "style"
LINE, WIDTH, HEAD, TAIL = "line", "width", "arrow", "tail"
Attributes = dict[str, str]


@dataclass
class Graph:
    """A file's nodes and edges, at any depth of nesting."""

    nodes: dict[str, Attributes] = field(default_factory=dict)
    boxes: set[str] = field(default_factory=set)
    """The nodes that hold a graph."""
    ends: list[str] = field(default_factory=list)
    """Each edge's source and target in turn."""
    lines: array[int] = field(default_factory=lambda: array("q"))
    columns: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Each attribute's value for the edges, up to the last that has it."""
    defaults: dict[str, Attributes] = field(default_factory=lambda: defaultdict(dict))
    """For `node` and for `edge`."""


def parse_graphml(path: Path) -> Graph:
    """Read a file, or raise InputError with the line and the cause."""
    FILE_SIZE.check_file(path)
    reader = _Reader(path)
    try:
        with path.open("rb") as file:
            while chunk := file.read(CHUNK):
                reader.feed(chunk)
        reader.parser.Parse(b"", True)
    except OSError as error:
        raise InputError(Problem(str(path), f"cannot be read: {error.strerror}")) from None
    except expat.ExpatError as error:
        reader.refuse(f"cannot be read as GraphML: {expat.ErrorString(error.code)}")
    except KeyError as error:
        reader.refuse(f"this element needs the attribute {error}")
    except LookupError, ValueError:
        reader.refuse("the file's encoding cannot be read; save it as UTF-8")
    finally:
        # Otherwise the parser and the reader would keep each other, and all that was read.
        reader.parser.StartElementHandler = reader.parser.EndElementHandler = reader.parser.EntityDeclHandler = None
    return reader.graph


class _Reader:
    """Expat's handlers. They keep no tree, so that memory grows only with what the framework needs."""

    def __init__(self, path: Path) -> None:
        self.path, self.graph = path, Graph()
        self.names: dict[str, str] = {}
        """Each key's attribute."""
        self.shared: dict[str, str] = {}
        """One copy of each id and value."""
        self.open: list[tuple[str, Any]] = [("file", None)]
        """The elements around this place: a node with its id, an edge with its row, or a graph with its direction."""
        self.attribute: str | None = None
        """That of the data which is being read."""
        self.depth = 0
        """Of the markup inside that data."""
        self.is_drawn = self.has_graph = False
        self.text: list[str] = []
        self.bytes_given = 0
        self.starts: dict[str, Callable[[Attributes], Any]] = {
            "key": self.start_key,
            "graph": self.start_graph,
            "node": self.start_node,
            "edge": self.start_edge,
            "hyperedge": lambda _: self.refuse("a link joins two arguments, so the file can have no hyperedge"),
        }
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.CharacterDataHandler = self.text.append
        self.parser.EntityDeclHandler = lambda *_: self.refuse("entities can expand without end; remove the DOCTYPE")

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(Problem(f"{self.path}:{self.parser.CurrentLineNumber}", cause)) from None

    def feed(self, chunk: bytes) -> None:
        """Read the next part of the file, and in bulk the run of edges that its first plain one begins."""
        if (edge := PLAIN_EDGE.search(chunk.decode("latin-1"))) is None:
            self.parse(chunk)
            return
        graph, rest = self.graph, edge.end()
        is_between_tags = self.parse(chunk[: edge.start()])
        row = len(graph.lines)
        if self.parse(chunk[edge.start() : rest]) and is_between_tags and len(graph.lines) == row + 1:
            rest, ends, data = run_after(edge)
            graph.ends += ends
            for key, values in data:
                column = graph.columns[self.names.get(key, key)]
                column[row + 1 :] = map(self.shared.setdefault, values, values, strict=True)
            size, height = len(ends) // 2, edge[0].count("\n")
            graph.lines.extend(islice(count(graph.lines[row] + height, height), size))
            # The parser gets their line breaks, so that it can still say where a mistake is.
            self.parse(b"\n" * (size * height))
        self.parse(chunk[rest:])

    def parse(self, data: bytes) -> bool:
        """Give expat some text, and say whether it has dealt with all of it."""
        self.parser.Parse(data)
        self.bytes_given += len(data)
        return self.parser.CurrentByteIndex == self.bytes_given

    def start(self, tag: str, given: Attributes) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if self.attribute is not None:
            self.depth += 1
            self.start_drawing(tag, given)
            return
        self.text.clear()
        if tag == "data":
            self.attribute, self.is_drawn = self.names.get(given["key"], given["key"]), False
        elif tag == "default":
            kind, key = self.open[-1]
            self.attribute = key[0] if kind == "key" else ""
            self.is_drawn = False
        else:
            self.open.append((tag, self.starts[tag](given) if tag in self.starts else None))

    def end(self, tag: str) -> None:
        if self.attribute is None:
            self.open.pop()
        elif self.depth:
            self.depth -= 1
            if tag.endswith(("NodeLabel", "EdgeLabel", "Label.Text")):
                self.add_label("".join(self.text))
                self.text.clear()
        else:
            if not self.is_drawn:
                self.set(self.attribute, "".join(self.text).strip())
            self.attribute = None

    def start_key(self, given: Attributes) -> tuple[str, str]:
        self.names[given["id"]] = given.get("attr.name", given["id"])
        return self.names[given["id"]], given.get("for", "all")

    def start_graph(self, given: Attributes) -> bool:
        kind, name = self.open[-1]
        if kind == "node":
            self.graph.boxes.add(name)
        elif kind == "graphml" and self.has_graph:
            self.refuse("the file has a second graph; save each in a file of its own")
        self.has_graph = True
        return given.get("edgedefault", "directed").lower() == "directed"

    def start_node(self, given: Attributes) -> str:
        name = self.shared.setdefault(given["id"], given["id"])
        self.graph.nodes.setdefault(name, {})
        return name

    def start_edge(self, given: Attributes) -> int:
        if not (given["directed"].lower() in ("true", "1") if "directed" in given else self.open[-1][1]):
            self.refuse('a link has a direction, so the graph needs edgedefault="directed", and no directed="false"')
        graph = self.graph
        graph.ends += given["source"], given["target"]
        graph.lines.append(self.parser.CurrentLineNumber)
        return len(graph.lines) - 1

    def start_drawing(self, tag: str, given: Attributes) -> None:
        self.is_drawn, kind = True, self.open[-1][0]
        if tag.endswith(("Label", "Label.Text")):
            self.text.clear()
            self.add_label(given.get("Text", ""))
        elif kind == "node" and tag == "Fill":
            self.set(FILL, given.get("color", ""))
        elif kind == "edge" and tag == "LineStyle":
            self.set(COLOUR, given.get("color", ""))
            self.set(LINE, given.get("type", ""))
            self.set(WIDTH, given.get("width", ""))
        elif kind == "edge" and tag == "Arrows":
            self.set(TAIL, given.get("source", "none"))
            self.set(HEAD, given.get("target", "none"))
        elif kind == "edge" and self.attribute == "EdgeStyle" and given:
            # yEd Live's styles are not read, but they may be what tells the links apart.
            self.append(STYLE, " ".join(given.values()), " ")

    def add_label(self, text: str) -> None:
        if text.lstrip().lower().startswith("<html"):
            text = html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<(br|p|div)\b[^<>]*>", " ", text)))
        self.append(LABEL, " ".join(text.split()), ": ")

    def append(self, attribute: str, text: str, separator: str) -> None:
        kind, at = self.open[-1]
        if not text or kind not in ("node", "edge"):
            return
        before = self.graph.nodes[at].get(attribute) if kind == "node" else "".join(self.graph.columns[attribute][at:])
        self.set(attribute, f"{before}{separator}{text}" if before and before != text else text)

    def set(self, attribute: str, value: str) -> None:
        kind, at = self.open[-1]
        if not value:
            return
        if kind == "edge":
            column = self.graph.columns[attribute]
            if len(column) == at:
                column.append(self.shared.setdefault(value, value))
                return
            if not column:
                CELLS.check(len(self.graph.columns) * len(self.graph.lines), self.path, "the edges' attributes have")
            column += [""] * (at + 1 - len(column))
            column[at] = self.shared.setdefault(value, value)
        elif kind == "node":
            self.graph.nodes[at][attribute] = value
        elif kind == "key":
            _, domain = at
            owners = ("node", "edge") if domain == "all" else (domain,)
            for owner in owners:
                self.graph.defaults[owner][attribute] = value
