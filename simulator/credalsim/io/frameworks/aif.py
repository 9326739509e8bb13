"""The Argument Interchange Format, as AIFdb's JSON. A link there is a node, between its premises and its target."""

from collections import Counter, defaultdict
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from credalsim.argumentation.framework import Relation, natural_key
from credalsim.io.frameworks.contents import Contents
from credalsim.words import counted, listed

CLAIM = "I"
SCHEMES: dict[str, Relation] = {"RA": "support", "CA": "attack"}


class Node(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    name: str = Field(alias="nodeID")
    type: Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True)]
    text: str | None = None


class Edge(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    source: str = Field(alias="fromID")
    target: str = Field(alias="toID")


class Graph(BaseModel):
    nodes: list[Node]
    edges: list[Edge]


# What makes an argument: premises that act together, and the link itself if it is disputed.
Team = tuple[tuple[str, ...], str | None]


def read_aif(data: Any, contents: Contents) -> None:
    graph = Graph.model_validate(data)
    nodes = {node.name: node for node in graph.nodes}
    if any(nodes[node.name] != node for node in graph.nodes):
        raise ValueError(f"two nodes have the id {next(n.name for n in graph.nodes if nodes[n.name] != n)}")
    premises, targets = _links(graph, nodes)
    disputed = {target for own in targets.values() for target in own}
    teams: dict[str, Team] = {link: (premises[link], link if link in disputed else None) for link in targets}
    teams_of = defaultdict(list)
    for team in dict.fromkeys(teams.values()):
        for premise in team[0]:
            teams_of[premise].append(team)

    # A claim that acts in just one team is part of it. Any other is an argument itself, and supports its teams.
    names: dict[Team, str] = {}
    claims = [name for name, node in nodes.items() if node.type == CLAIM]
    for claim in claims:
        for team in teams_of[claim] if len(teams_of[claim]) == 1 else [((claim,), None), *teams_of[claim]]:
            if team not in names:
                is_link = team[1] is not None and len(team[0]) == 1 and len(teams_of[claim]) > 1
                text = " ".join(nodes[premise].text or "" for premise in team[0])
                names[team] = contents.add(f"{claim} via {team[1]}" if is_link else "+".join(team[0]), text)
    alone = {claim: names[(claim,), None] for claim in claims if ((claim,), None) in names}
    for claim, name in alone.items():
        for team in (team for team in teams_of[claim] if names[team] != name):
            contents.link("support", name, names[team])

    for link, own in targets.items():
        relation = SCHEMES[nodes[link].type]
        for target in own:
            holders = [names[teams[target]]] if target in teams else [names[team] for team in teams_of[target]]
            # An attack on a premise is one on all that rest on it.
            if target in alone:
                holders = [alone[target], *holders * (relation == "attack")]
            for holder in holders:
                contents.link(relation, names[teams[link]], holder)
    _give_account(nodes, claims, teams, names, contents)


def _links(graph: Graph, nodes: dict[str, Node]) -> tuple[dict[str, tuple[str, ...]], dict[str, list[str]]]:
    """The premises and the targets of each inference and conflict that has both."""
    into, out_of = defaultdict(set), defaultdict(list)
    for edge in graph.edges:
        for end in (end for end in (edge.source, edge.target) if end not in nodes):
            raise ValueError(f"an edge names the node {end}, which is not there")
        if nodes[edge.source].type == CLAIM:
            into[edge.target].add(edge.source)
        out_of[edge.source].append(edge.target)
    premises = {
        n: tuple(sorted(into[n], key=natural_key)) for n, node in nodes.items() if node.type in SCHEMES and into[n]
    }
    # A link counts if it leads to a claim, at once or through other links.
    aimed_at = defaultdict(list)
    for link in premises:
        for target in out_of[link]:
            aimed_at[target].append(link)
    reached = {name for name, node in nodes.items() if node.type == CLAIM}
    waiting = list(reached)
    while waiting:
        new = set(aimed_at[waiting.pop()]) - reached
        reached |= new
        waiting += new
    return premises, {link: [t for t in out_of[link] if t in reached] for link in premises if link in reached}


def _give_account(
    nodes: dict[str, Node], claims: list[str], teams: dict[str, Team], names: dict[Team, str], contents: Contents
) -> None:
    account = contents.account
    account.read.append(f"an AIF map of {counted(len(claims), 'claim')} and {counted(len(teams), 'link')}")
    if joint := [name for team, name in names.items() if len(team[0]) > 1]:
        account.assumed.append(f"premises that act together are one argument: {listed(joint)}")
    if disputed := [name for team, name in names.items() if team[1] is not None]:
        account.assumed.append(
            f"what is said against or for a link goes to the argument that makes it: {listed(disputed)}"
        )
    others = Counter(node.type for name, node in nodes.items() if node.type != CLAIM and name not in teams)
    if others:
        kinds = listed([f"{count:,} {kind}" for kind, count in others.items()])
        account.left_out.append(f"nodes that are no claim, and no inference or conflict between claims: {kinds}")
