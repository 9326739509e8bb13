"""Argdown's JSON export."""

import re
from collections.abc import Iterable
from itertools import product
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from credalsim.argumentation.framework import Relation
from credalsim.errors import unknown
from credalsim.io.frameworks.contents import Contents
from credalsim.io.import_report import ImportReport
from credalsim.io.limits import DECLARED
from credalsim.words import counted, listed

STATEMENT = "equivalence-class"
PREMISE, CONCLUSION, STEP = ROLES = "premise", "main-conclusion", "intermediary-conclusion"
SUPPORTING, MUTUAL = ("support", "entails"), ("contrary", "contradictory")


class End(NamedTuple):
    """A statement or an argument, which may share a title."""

    title: str
    is_statement: bool


class Member(BaseModel, defer_build=True):
    """One place where a statement or an argument is written."""

    title: str = ""
    text: str | None = None
    role: str = ""


class Element(BaseModel, defer_build=True):
    """A statement or an argument. Only an argument has a `pcs`, its premises and conclusions."""

    members: list[Member] = []
    pcs: list[Member] = []
    data: Any = None

    @property
    def is_in_map(self) -> bool:
        """Whether its author asked for a node of its own."""
        return isinstance(self.data, dict) and self.data.get("isInMap") is True

    @property
    def text(self) -> str:
        """The last wording that it was given."""
        return next((member.text for member in reversed(self.members) if member.text and member.text.strip()), "")


class ArgdownRelation(BaseModel, defer_build=True):
    """A relation between two statements or arguments, by their titles."""

    kind: Literal["attack", "support", "entails", "contrary", "contradictory", "undercut"] = Field(alias="relationType")
    source: str = Field(alias="from")
    source_type: str = Field(alias="fromType")
    target: str = Field(alias="to")
    target_type: str = Field(alias="toType")

    @property
    def directions(self) -> list[tuple[End, End]]:
        """Its source and target, and then the reverse if it is mutual."""
        source, target = (
            End(self.source, self.source_type == STATEMENT),
            End(self.target, self.target_type == STATEMENT),
        )
        return [(source, target), (target, source)] if self.kind in MUTUAL else [(source, target)]


class ArgdownMap(BaseModel, defer_build=True):
    """A whole export."""

    statements: dict[str, Element]
    arguments: dict[str, Element] = {}
    relations: list[ArgdownRelation] = []


class Placement:
    """Where a relation's ends lie in the map, by Argdown's rules, given the statements that stand alone.

    Any other statement lies inside arguments. Links leave from those that conclude it, and arrive at those that have
    it as a premise.
    """

    def __init__(self, argdown: ArgdownMap) -> None:
        self.standing: set[str] = set()
        self.users: dict[str, dict[str, dict[End, None]]] = {role: {} for role in ROLES}
        for title, argument in argdown.arguments.items():
            for line in argument.pcs:
                statement = _known(line.title, "statement", argdown.statements)
                self.users.setdefault(line.role, {}).setdefault(statement, {})[End(title, False)] = None

    def arguments(self, statement: str, role: str) -> list[End]:
        """Those in which a statement has a role."""
        return list(self.users[role].get(statement, ()))

    def nodes(self, end: End, role: str) -> list[End]:
        """What stands for one end of a relation."""
        return self.arguments(end.title, role) if end.is_statement and end.title not in self.standing else [end]

    def is_drawn(self, relation: ArgdownRelation) -> bool:
        """Whether a relation gives any link."""
        return any(self.nodes(a, CONCLUSION) and self.nodes(b, PREMISE) for a, b in relation.directions)


def read_argdown(data: Any, contents: Contents) -> None:
    """Add an Argdown map's arguments and links to `contents`."""
    argdown = ArgdownMap.model_validate(data)
    for relation in argdown.relations:
        for end in relation.directions[0]:
            if end.is_statement:
                _known(end.title, "statement", argdown.statements)
            else:
                _known(end.title, "argument", argdown.arguments)
    placement = Placement(argdown)
    _choose_standing(argdown, placement)

    ids = {End(title, False): contents.add(title, _described(own, argdown)) for title, own in argdown.arguments.items()}
    standing = (title for title in argdown.statements if title in placement.standing)
    ids |= {End(title, True): contents.add(title, argdown.statements[title].text) for title in standing}

    def link(relation: Relation, sources: list[End], targets: list[End]) -> None:
        DECLARED.check(len(contents.links[relation]) + len(sources) * len(targets), contents.source, "the map has")
        for source, target in product(sources, targets):
            contents.link(relation, ids[source], ids[target])

    for title in argdown.statements:
        concluding, assuming = (placement.arguments(title, role) for role in (CONCLUSION, PREMISE))
        if title in placement.standing:
            link("support", concluding, [End(title, True)])
            link("support", [End(title, True)], assuming)
        else:
            link("support", concluding, assuming)
    for relation in argdown.relations:
        kind: Relation = "support" if relation.kind in SUPPORTING else "attack"
        for source, target in relation.directions:
            link(kind, placement.nodes(source, CONCLUSION), placement.nodes(target, PREMISE))
    _fill_report(argdown, placement, contents.report)


def _choose_standing(argdown: ArgdownMap, placement: Placement) -> None:
    """Choose by the map's structure alone, so that it does not matter where in the file a statement is written."""
    related = {end.title for relation in argdown.relations for end in relation.directions[0] if end.is_statement}
    premises, conclusions, steps = (placement.users[role] for role in ROLES)
    for title, element in argdown.statements.items():
        is_named = title not in steps and not re.fullmatch(r"Untitled \d+", title)
        is_free = title not in premises and title not in conclusions and (title in related or is_named)
        if is_free or element.is_in_map:
            placement.standing.add(title)

    # An attack on a conclusion would have nowhere to arrive. What a mere premise says of others is no link.
    needed = {title for title, own in conclusions.items() if len(own) > 1 and title not in premises}
    for relation in argdown.relations:
        if placement.is_drawn(relation):
            continue
        source, target = relation.directions[0]
        if relation.kind in MUTUAL:
            needed |= {end.title for end in (source, target) if end.is_statement}
        elif placement.nodes(source, CONCLUSION):
            needed.add(target.title)
    placement.standing |= needed


def _described(argument: Element, argdown: ArgdownMap) -> str:
    lines = ((line.role, argdown.statements[line.title].text) for line in argument.pcs)
    return argument.text or " ".join(text if role == PREMISE else f"So: {text}" for role, text in lines)


def _known(title: str, kind: str, titles: Iterable[str]) -> str:
    if title not in titles:
        raise ValueError(unknown(kind, title, titles))
    return title


def _fill_report(argdown: ArgdownMap, placement: Placement, report: ImportReport) -> None:
    sizes = (argdown.arguments, "argument"), (argdown.statements, "statement"), (argdown.relations, "relation")
    report.read.append(f"an Argdown map of {', '.join(counted(len(items), noun) for items, noun in sizes)}")
    used = {title for own in placement.users.values() for title in own}
    if inside := len(used - placement.standing):
        report.assumed.append(f"a premise or a conclusion is part of the arguments that have it ({inside:,} are)")
    kinds = {relation.kind for relation in argdown.relations}
    if kinds.intersection(MUTUAL):
        report.assumed.append("contrary statements attack each other, but inside an argument only a conclusion attacks")
    if "undercut" in kinds:
        report.assumed.append("an undercut attacks the argument whose inference it doubts")
    if steps := [title for title in placement.users[STEP] if title in placement.standing]:
        report.assumed.append(
            f"an intermediate conclusion has no link with the argument that draws it: {listed(steps)}"
        )
    if lost := [f"{own.source} -> {own.target}" for own in argdown.relations if not placement.is_drawn(own)]:
        count = counted(len(lost), "relation")
        report.left_out.append(f"{count} from a premise, since an argument acts only by its conclusion: {listed(lost)}")
    if prose := [title for title in argdown.statements if title not in used and title not in placement.standing]:
        report.left_out.append(f"{counted(len(prose), 'statement')} with no title and no relation: {listed(prose)}")
