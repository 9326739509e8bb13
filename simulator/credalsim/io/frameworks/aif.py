"""The Argument Interchange Format, as AIFdb and OVA write it. A link there is a node, between premises and target."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Annotated, Any, NamedTuple

import networkx as nx
from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, StringConstraints

from credalsim.argumentation.framework import Relation, natural_key
from credalsim.io.frameworks.contents import RELATIONS, Contents
from credalsim.io.import_report import ImportReport
from credalsim.words import counted, listed

CLAIM = "I"
SCHEMES: dict[str, Relation] = {"RA": "support", "CA": "attack"}


class Node(BaseModel, defer_build=True):
    """A claim, an inference, a conflict, or something else that is left out."""

    model_config = ConfigDict(coerce_numbers_to_str=True)
    name: str = Field(validation_alias=AliasChoices("nodeID", "id"))
    type: Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True)]
    text: str | None = None


class Edge(BaseModel, defer_build=True):
    """From a premise to a link, or from a link to its target. OVA2 repeats the whole node at each end."""

    model_config = ConfigDict(coerce_numbers_to_str=True)
    source: str = Field(validation_alias=AliasChoices("fromID", AliasPath("from", "id")))
    target: str = Field(validation_alias=AliasChoices("toID", AliasPath("to", "id")))


class Graph(BaseModel, defer_build=True):
    """A whole AIF file."""

    nodes: list[Node]
    edges: list[Edge]


class PremiseGroup(NamedTuple):
    """What makes an argument: premises that act together, and the link itself if it is disputed."""

    premises: tuple[str, ...]
    disputed_link: str | None = None


def read_aif(data: Any, contents: Contents, labels: Mapping[Any, str]) -> None:
    """Add an AIF map's arguments and links to `contents`. `labels` says what other types of node mean."""
    own_schemes = {str(kind).strip().upper(): RELATIONS.get(meaning) for kind, meaning in labels.items()}
    schemes = {kind: relation for kind, relation in (SCHEMES | own_schemes).items() if relation and kind != CLAIM}
    graph = Graph.model_validate(data)
    nodes = {node.name: node for node in graph.nodes}
    if any(nodes[node.name] != node for node in graph.nodes):
        raise ValueError(f"two nodes have the id {next(n.name for n in graph.nodes if nodes[n.name] != n)}")
    premises, targets = _links(graph, nodes, schemes)
    disputed = {target for own in targets.values() for target in own}
    groups = {link: PremiseGroup(premises[link], link if link in disputed else None) for link in targets}
    groups_of = defaultdict(list)
    for group in dict.fromkeys(groups.values()):
        for premise in group.premises:
            groups_of[premise].append(group)

    # A claim that acts in just one group is part of it. Any other is an argument itself, and supports its groups.
    names: dict[PremiseGroup, str] = {}
    claims = [name for name, node in nodes.items() if node.type == CLAIM]
    for claim in claims:
        own_groups = groups_of[claim]
        if len(own_groups) != 1:
            own_groups = [PremiseGroup((claim,)), *own_groups]
        for group in own_groups:
            if group not in names:
                is_link = group.disputed_link is not None and len(group.premises) == 1 and len(groups_of[claim]) > 1
                text = " ".join(nodes[premise].text or "" for premise in group.premises)
                name = f"{claim} via {group.disputed_link}" if is_link else "+".join(group.premises)
                names[group] = contents.add(name, text)
    alone = {claim: names[PremiseGroup((claim,))] for claim in claims if PremiseGroup((claim,)) in names}
    for claim, name in alone.items():
        for group in groups_of[claim]:
            if names[group] != name:
                contents.link("support", name, names[group])

    for link, own in targets.items():
        relation = schemes[nodes[link].type]
        for target in own:
            arguments = [names[groups[target]]] if target in groups else [names[group] for group in groups_of[target]]
            # An attack on a premise is one on all that rest on it.
            if target in alone:
                arguments = [alone[target], *arguments] if relation == "attack" else [alone[target]]
            for argument in arguments:
                contents.link(relation, names[groups[link]], argument)
    _fill_report(contents.report, nodes, groups, names)
    direct = [f"{e.source} -> {e.target}" for e in graph.edges if nodes[e.source].type == nodes[e.target].type == CLAIM]
    if direct:
        contents.report.left_out.append(f"edges between claims, with no node to say what they mean: {listed(direct)}")


def _links(
    graph: Graph, nodes: dict[str, Node], schemes: Collection[str]
) -> tuple[dict[str, tuple[str, ...]], dict[str, list[str]]]:
    """The premises and the targets of each inference and conflict that has both."""
    into, out_of = defaultdict(set), defaultdict(list)
    for edge in graph.edges:
        if absent := [end for end in (edge.source, edge.target) if end not in nodes]:
            raise ValueError(f"an edge names the node {absent[0]}, which is not there")
        if nodes[edge.source].type == CLAIM:
            into[edge.target].add(edge.source)
        out_of[edge.source].append(edge.target)
    links = [name for name, node in nodes.items() if node.type in schemes and into[name]]
    premises = {link: tuple(sorted(into[link], key=natural_key)) for link in links}
    # A link counts if it leads to a claim, at once or through other links.
    claims = [name for name, node in nodes.items() if node.type == CLAIM]
    backward = nx.DiGraph([(target, link) for link in premises for target in out_of[link]])
    backward.add_nodes_from(claims)
    reached = {name for layer in nx.bfs_layers(backward, claims) for name in layer}
    return premises, {link: [t for t in out_of[link] if t in reached] for link in premises if link in reached}


def _fill_report(
    report: ImportReport, nodes: dict[str, Node], links: Collection[str], names: dict[PremiseGroup, str]
) -> None:
    claims = [node for node in nodes.values() if node.type == CLAIM]
    report.read.append(f"an AIF map of {counted(len(claims), 'claim')} and {counted(len(links), 'link')}")
    if joint := [name for group, name in names.items() if len(group.premises) > 1]:
        report.assumed.append(f"premises that act together are one argument: {listed(joint)}")
    if disputed := [name for group, name in names.items() if group.disputed_link is not None]:
        sentence = f"what is said against or for a link goes to the argument that makes it: {listed(disputed)}"
        report.assumed.append(sentence)
    others = Counter(node.type for name, node in nodes.items() if node.type != CLAIM and name not in links)
    if others:
        kinds = listed([f"{count:,} {kind}" for kind, count in others.items()])
        report.left_out.append(f"nodes that are no claim, and no inference or conflict between claims: {kinds}")
