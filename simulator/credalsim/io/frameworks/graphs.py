"""GraphML, through networkx."""

from pathlib import Path
from typing import Any

import networkx as nx

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.frameworks.contents import Contents, read_relation
from credalsim.io.limits import FILE_SIZE
from credalsim.words import counted

RELATION_KEYS = ("relation", "type", "kind")
# Gephi and yEd keep a node's or an edge's words under `label`.
TEXT_KEYS, LABEL = ("text", "label", "name"), "label"


def read_graphml(path: Path) -> Contents:
    """Read a directed graph. An edge is an attack unless its data says otherwise."""
    FILE_SIZE.check_file(path)
    try:
        with path.open("rb") as file:
            graph = nx.read_graphml(file, force_multigraph=True)
    except Exception as error:  # networkx lets a faulty file raise almost anything
        cause = error.strerror if isinstance(error, OSError) else f"{type(error).__name__}: {error}"
        raise InputError(Problem(str(path), f"cannot be read as GraphML: {cause}")) from None
    if not graph.is_directed():
        raise InputError(Problem(str(path), 'attacks have a direction, so the graph needs edgedefault="directed"'))
    contents, names = Contents(str(path)), {}
    try:
        for node, data in graph.nodes(data=True):
            names[node] = values.identifier(node)
            text = str(_first(data, TEXT_KEYS) or "")
            contents.texts[names[node]] = "" if text == node and "text" not in data else text
    except ValueError as error:
        raise InputError(Problem(str(path), str(error))) from None
    unlabelled = 0
    for source, target, own in graph.edges(data=True):
        data = {**graph.graph.get("edge_default", {}), **own}
        label = _first(data, (*RELATION_KEYS, LABEL))
        unlabelled += label is None
        try:
            weight = _first(data, ("weight",))
            weight = 1.0 if weight is None else values.probability(weight)
            contents.link(read_relation(label or "attack"), names[source], names[target], weight=weight)
        except ValueError as error:
            contents.faults.append((0, f"the edge {source} -> {target}: {error}"))
    if unlabelled:
        contents.report.assumed.append(f"an edge with no `relation` is an attack ({counted(unlabelled, 'edge')})")
    return contents


def _first(data: dict[str, Any], keys: tuple[str, ...]) -> Any:
    by_case = {str(key).lower(): value for key, value in data.items() if value != ""}
    return next((by_case[key] for key in keys if key in by_case), None)
