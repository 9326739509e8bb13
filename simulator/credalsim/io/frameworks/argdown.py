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
    title: str = ""
    text: str | None = None
    role: str = ""


class Entry(BaseModel):
    """A statement or an argument. Only an argument has a `pcs`, its premises and conclusions."""

    members: list[Member] = []
    pcs: list[Member] = []

    @property
    def text(self) -> str:
        return next((member.text for member in reversed(self.members) if member.text and member.text.strip()), "")


class Relation(BaseModel):
    kind: Literal["attack", "support", "entails", "contrary", "contradictory", "undercut"] = Field(alias="relationType")
    source: str = Field(alias="from")
    source_type: str = Field(alias="fromType")
    target: str = Field(alias="to")
    target_type: str = Field(alias="toType")


class Export(BaseModel):
    statements: dict[str, Entry]
    arguments: dict[str, Entry] = {}
    relations: list[Relation] = []


def read_argdown(data: Any, contents: Contents) -> None:
    export = Export.model_validate(data)
    used_in: dict[str, dict[str, None]] = defaultdict(dict)
    for title, argument in export.arguments.items():
        for line in argument.pcs:
            used_in[_known(line.title, "statement", export.statements)][title] = None
    standing = _standing_alone(export, used_in)

    arguments = {title: contents.add(title, _described(own, export)) for title, own in export.arguments.items()}
    statements = {title: contents.add(title, export.statements[title].text) for title in standing}
    for title, argument in export.arguments.items():
        concluded = {line.title for line in argument.pcs if line.role != PREMISE}
        for line in (line for line in argument.pcs if line.title in statements):
            ends = arguments[title], statements[line.title]
            contents.link("support", *(ends if line.title in concluded else ends[::-1]))

    def holder(title: str, kind: str) -> str:
        if kind != STATEMENT:
            return arguments[_known(title, "argument", arguments)]
        return statements.get(_known(title, "statement", export.statements)) or arguments[next(iter(used_in[title]))]

    for relation in export.relations:
        source, target = holder(relation.source, relation.source_type), holder(relation.target, relation.target_type)
        contents.link("support" if relation.kind in SUPPORTING else "attack", source, target)
        if relation.kind in MUTUAL:
            contents.link("attack", target, source)
    _give_account(export, statements, used_in, contents)


def _standing_alone(export: Export, used_in: dict[str, dict[str, None]]) -> list[str]:
    """The statements that are more than a line inside one argument, and more than prose."""
    ends = [((own.source, own.source_type), (own.target, own.target_type)) for own in export.relations]
    related = {title for pair in ends for title, kind in pair if kind == STATEMENT}
    # Another reason for a conclusion is no support for the argument that also reaches it.
    supported = {own.target for own in export.relations if own.kind in SUPPORTING and own.target_type == STATEMENT}
    concluded = {line.title for own in export.arguments.values() for line in own.pcs if line.role == "main-conclusion"}

    def stands(title: str, entry: Entry) -> bool:
        if title not in used_in:
            return title in related or not re.fullmatch(r"Untitled \d+", title)
        is_thesis = any(member.role == "top-level-statement" for member in entry.members)
        return len(used_in[title]) > 1 or is_thesis or (title in supported and title in concluded)

    return [title for title, entry in export.statements.items() if stands(title, entry)]


def _described(argument: Entry, export: Export) -> str:
    lines = ((line.role, export.statements[line.title].text) for line in argument.pcs)
    return argument.text or " ".join(text if role == PREMISE else f"So: {text}" for role, text in lines)


def _known(title: str, kind: str, titles: Iterable[str]) -> str:
    if title not in titles:
        raise ValueError(unknown(kind, title, titles))
    return title


def _give_account(export: Export, standing: Iterable[str], used_in: Iterable[str], contents: Contents) -> None:
    account, kinds = contents.account, {relation.kind for relation in export.relations}
    sizes = (export.arguments, "argument"), (export.statements, "statement"), (export.relations, "relation")
    account.read.append(f"an Argdown map of {', '.join(counted(len(items), noun) for items, noun in sizes)}")
    rest = [title for title in export.statements if title not in standing]
    if inside := sum(title in used_in for title in rest):
        account.assumed.append(f"a statement that is only a line of one argument is part of it ({inside:,} are)")
    if kinds.intersection(MUTUAL):
        account.assumed.append("contrary and contradictory statements attack each other")
    if "undercut" in kinds:
        account.assumed.append("an undercut attacks the argument whose inference it doubts")
    if prose := [title for title in rest if title not in used_in]:
        account.left_out.append(f"{counted(len(prose), 'statement')} with no title and no relation: {listed(prose)}")
