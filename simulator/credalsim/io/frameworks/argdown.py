"""Argdown's JSON export."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, Field

from credalsim.errors import unknown
from credalsim.io.frameworks.contents import Contents
from credalsim.words import counted, listed

STATEMENT, PREMISE = "equivalence-class", "premise"
SUPPORTING, MUTUAL = ("support", "entails"), ("contrary", "contradictory")


class Member(BaseModel):
    """One place where a statement or an argument is written."""

    title: str = ""
    text: str | None = None
    role: str = ""


class Element(BaseModel):
    """A statement or an argument. Only an argument has a `pcs`, its premises and conclusions."""

    members: list[Member] = []
    pcs: list[Member] = []

    @property
    def text(self) -> str:
        """The last wording that it was given."""
        return next((member.text for member in reversed(self.members) if member.text and member.text.strip()), "")


class ArgdownRelation(BaseModel):
    """A relation between two statements or arguments, by their titles."""

    kind: Literal["attack", "support", "entails", "contrary", "contradictory", "undercut"] = Field(alias="relationType")
    source: str = Field(alias="from")
    source_type: str = Field(alias="fromType")
    target: str = Field(alias="to")
    target_type: str = Field(alias="toType")


class ArgdownMap(BaseModel):
    """A whole export."""

    statements: dict[str, Element]
    arguments: dict[str, Element] = {}
    relations: list[ArgdownRelation] = []


def read_argdown(data: Any, contents: Contents) -> None:
    """Add an Argdown map's arguments and links to `contents`."""
    argdown = ArgdownMap.model_validate(data)
    used_in: dict[str, dict[str, None]] = defaultdict(dict)
    for title, argument in argdown.arguments.items():
        for line in argument.pcs:
            used_in[_known(line.title, "statement", argdown.statements)][title] = None
    standing = _standing_alone(argdown, used_in)

    arguments = {title: contents.add(title, _described(own, argdown)) for title, own in argdown.arguments.items()}
    statements = {title: contents.add(title, argdown.statements[title].text) for title in standing}
    for title, argument in argdown.arguments.items():
        concluded = {line.title for line in argument.pcs if line.role != PREMISE}
        for line in (line for line in argument.pcs if line.title in statements):
            if line.title in concluded:
                contents.link("support", arguments[title], statements[line.title])
            else:
                contents.link("support", statements[line.title], arguments[title])

    def argument_for(title: str, kind: str) -> str:
        if kind != STATEMENT:
            return arguments[_known(title, "argument", arguments)]
        return statements.get(_known(title, "statement", argdown.statements)) or arguments[next(iter(used_in[title]))]

    for relation in argdown.relations:
        source = argument_for(relation.source, relation.source_type)
        target = argument_for(relation.target, relation.target_type)
        contents.link("support" if relation.kind in SUPPORTING else "attack", source, target)
        if relation.kind in MUTUAL:
            contents.link("attack", target, source)
    _fill_report(argdown, statements, used_in, contents)


def _standing_alone(argdown: ArgdownMap, used_in: dict[str, dict[str, None]]) -> list[str]:
    """The statements that are more than a line inside one argument, and more than prose."""
    ends = [((own.source, own.source_type), (own.target, own.target_type)) for own in argdown.relations]
    related = {title for pair in ends for title, kind in pair if kind == STATEMENT}
    # Another reason for a conclusion is no support for the argument that also reaches it.
    supported = {own.target for own in argdown.relations if own.kind in SUPPORTING and own.target_type == STATEMENT}
    concluded = {line.title for own in argdown.arguments.values() for line in own.pcs if line.role == "main-conclusion"}

    def stands(title: str, element: Element) -> bool:
        if title not in used_in:
            return title in related or not re.fullmatch(r"Untitled \d+", title)
        is_thesis = any(member.role == "top-level-statement" for member in element.members)
        return len(used_in[title]) > 1 or is_thesis or (title in supported and title in concluded)

    return [title for title, element in argdown.statements.items() if stands(title, element)]


def _described(argument: Element, argdown: ArgdownMap) -> str:
    lines = ((line.role, argdown.statements[line.title].text) for line in argument.pcs)
    return argument.text or " ".join(text if role == PREMISE else f"So: {text}" for role, text in lines)


def _known(title: str, kind: str, titles: Iterable[str]) -> str:
    if title not in titles:
        raise ValueError(unknown(kind, title, titles))
    return title


def _fill_report(argdown: ArgdownMap, standing: Iterable[str], used_in: Iterable[str], contents: Contents) -> None:
    report, kinds = contents.report, {relation.kind for relation in argdown.relations}
    sizes = (argdown.arguments, "argument"), (argdown.statements, "statement"), (argdown.relations, "relation")
    report.read.append(f"an Argdown map of {', '.join(counted(len(items), noun) for items, noun in sizes)}")
    rest = [title for title in argdown.statements if title not in standing]
    if inside := sum(title in used_in for title in rest):
        report.assumed.append(f"a statement that is only a line of one argument is part of it ({inside:,} are)")
    if kinds.intersection(MUTUAL):
        report.assumed.append("contrary and contradictory statements attack each other")
    if "undercut" in kinds:
        report.assumed.append("an undercut attacks the argument whose inference it doubts")
    if prose := [title for title in rest if title not in used_in]:
        report.left_out.append(f"{counted(len(prose), 'statement')} with no title and no relation: {listed(prose)}")
