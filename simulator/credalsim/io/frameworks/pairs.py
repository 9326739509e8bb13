"""Tables of links: edge lists, labelled pairs and matrices. Also the statements of a Pol.is export."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd

from credalsim.argumentation.framework import Relation, natural_key
from credalsim.errors import InputError, Problem, unknown
from credalsim.io import values
from credalsim.io.blocks import Block, Name, checked, one_of
from credalsim.io.frameworks.contents import RELATIONS, Contents
from credalsim.io.sheets import read_table
from credalsim.io.table import Table, folded
from credalsim.words import counted, listed

TITLES = {
    "source": ("source", "from", "attacker", "argument1", "argument-1", "arg1"),
    "target": ("target", "to", "attacked", "argument2", "argument-2", "arg2"),
    "relation": ("relation", "type", "label", "kind", "sign", "polarity"),
    "weight": ("weight",),
}
STATEMENT_TITLES = ("comment-id", "comment-body")
LINK_TITLES = (*(title for titles in TITLES.values() for title in titles), *STATEMENT_TITLES)
LABELS: dict[str, Relation | None] = {
    **RELATIONS,
    **dict.fromkeys(("conflict", "con", "against", "rebut", "rebuttal", "undercut", "-"), "attack"),
    **dict.fromkeys(("pro", "for", "+"), "support"),
    **dict.fromkeys(("no-relation", "none", "neutral", "unrelated", "neither", "no"), None),
}
# Longer than this, a cell is the argument's text, and no good as its id.
LONGEST_ID = 60
REJECTED = -1

Meaning = Annotated[str, one_of("relation", ("attack", "support", "none"))]


class FrameworkFile(Block):
    """All but `file` are for a table."""

    file: Any = None
    sheet: str | None = None
    source: str | None = None
    target: str | None = None
    relation: str | None = None
    weight: str | None = None
    links: Annotated[str, one_of("relation", ("attack", "support"))] | None = None
    """What every link is, where no column says."""
    labels: dict[Any, Meaning] = {}
    """What the table's own words for relations mean."""
    ignore: list[Name] = []
    """The statements of a Pol.is export to leave out."""

    @property
    def titles(self) -> list[str]:
        return [*filter(None, (getattr(self, key) for key in TITLES)), *LINK_TITLES]


def holds_links(table: Table) -> bool:
    """As opposed to opinions."""
    titles = set(map(folded, table.header))
    has_ends = all(titles.intersection(TITLES[end]) for end in ("source", "target"))
    return has_ends or holds_statements(table) or table.as_pairs("relation") is not None


def holds_statements(table: Table) -> bool:
    return set(STATEMENT_TITLES) <= set(map(folded, table.header))


def read_pairs(path: Path, given: Mapping[str, Any]) -> Contents:
    keys = checked(FrameworkFile, given, str(path))
    table = read_table(path, titles=keys.titles, sheet=keys.sheet)
    contents = Contents(table.source)
    if holds_statements(table):
        rejected = read_statements(table, contents)
        for name in (name for name in keys.ignore if name not in contents.texts and name not in rejected):
            raise InputError(Problem(table.source, f"`ignore` names an {unknown('statement', name, contents.texts)}"))
        contents.texts = {name: text for name, text in contents.texts.items() if name not in keys.ignore}
        return contents
    if keys.ignore:
        raise InputError(Problem(table.source, "`ignore` is for the statements of a Pol.is export"))
    at = {key: table.find(titles, getattr(keys, key), key) for key, titles in TITLES.items()}
    # A column that was named for one end may have the other's usual title.
    for key in (key for key in at if getattr(keys, key) is None and list(at.values()).count(at[key]) > 1):
        at[key] = None
    if at["source"] is None or at["target"] is None or at["source"] == at["target"]:
        _read_matrix(table, keys, contents)
        return contents

    ends = np.array([table.read(position, values.identifier) for position in (at["source"], at["target"])], object).T
    codes, names = pd.factorize(ends.ravel())
    if max(map(len, names), default=0) > LONGEST_ID:
        contents.texts = {f"a{number}": text for number, text in enumerate(names, 1)}
        contents.account.assumed.append(
            "the cells are the arguments' texts, so their ids are a1, a2 and so on, in order"
        )
    else:
        contents.texts = dict.fromkeys(names, "")
        contents.account.note_look_alikes(names)
    ends = np.array(list(contents.texts), object)[codes].reshape(-1, 2)
    default = _default(keys, at["relation"] is None, contents)
    meanings = _meanings(keys)
    relations = (
        [default] * len(table)
        if at["relation"] is None
        else table.read(at["relation"], lambda w: _meaning(w, meanings))
    )
    weights = [1.0] * len(table) if at["weight"] is None else table.read(at["weight"], _weight)
    _add(contents, table, ends, relations, weights)
    source, target = (table.header[position] for position in (at["source"], at["target"]))
    contents.account.read.append(f"{counted(len(table), 'row')}, in which {source} attacks or supports {target}")
    if unused := [title for position, title in enumerate(table.header) if position not in at.values()]:
        contents.account.left_out.append(f"the columns {listed(unused)}")
    return contents


def _read_matrix(table: Table, keys: FrameworkFile, contents: Contents) -> None:
    if (pairs := table.as_pairs("relation")) is None:
        cause = f"it is not clear which of the columns {listed(table.header)} hold the two ends of a link"
        raise InputError(Problem(table.place(), f"{cause}; name them as `source` and `target`"))
    meanings, default = _meanings(keys), keys.links or "attack"

    def cell(text: str) -> tuple[Any, float]:
        is_weight = _label(text) not in meanings and values.NUMBER.fullmatch(text)
        return (default, values.probability(text)) if is_weight else (_meaning(text, meanings), 1.0)

    cells = pairs.read(2, cell)
    _default(keys, any(_label(text) not in meanings for text in pairs.distinct(2)[1]), contents)
    contents.texts = dict.fromkeys(table.read(0, values.identifier), "")
    ends = np.array([pairs.read(end, values.identifier) for end in (0, 1)], object).T
    _add(contents, pairs, ends, [relation for relation, _ in cells], [weight for _, weight in cells])
    contents.account.read.append("a matrix, in which a row's argument attacks or supports a column's")


def _add(contents: Contents, table: Table, ends: Any, relations: list[Any], weights: list[float]) -> None:
    lines = np.zeros(len(table), int) if table.lines is None else np.array(table.lines[1:], int)
    kinds, weighed = np.array(relations, object), np.array(weights)
    for relation in contents.links:
        own = kinds == relation
        contents.links[relation] = list(zip(*ends[own].T.tolist(), weighed[own].tolist(), strict=True))
        contents.lines[relation] = lines[own].tolist()
    if unrelated := relations.count(None):
        contents.account.left_out.append(
            f"{counted(unrelated, 'pair')} with no relation, though their arguments are kept"
        )


def _default(keys: FrameworkFile, is_needed: bool, contents: Contents) -> str:
    if is_needed and keys.links is None:
        contents.account.assumed.append("links with no label are attacks; `links: support` makes them supports")
    if keys.links is not None and not is_needed:
        raise InputError(Problem(contents.source, "the table labels its links, so it takes no `links`"))
    return keys.links or "attack"


def _label(word: object) -> str:
    return folded(str(word)).replace("\N{MINUS SIGN}", "-")


def _meanings(keys: FrameworkFile) -> dict[str, Any]:
    return LABELS | {_label(word): RELATIONS.get(meaning) for word, meaning in keys.labels.items()}


def _meaning(word: str, meanings: dict[str, Any]) -> Any:
    if _label(word) not in meanings:
        found = unknown("relation", word, ["attack", "support", "none"]) if word else "the relation is blank"
        raise ValueError(f"{found} (`labels` says what other words mean)")
    return meanings[_label(word)]


def _weight(text: str) -> float:
    with suppress(ValueError):
        return values.probability(text)
    values.number(text)
    raise ValueError(f"the weight {text} is outside [0, 1]; rescale the column, or rename it to leave it out")


def read_statements(table: Table, contents: Contents) -> list[str]:
    """Of Pol.is's comments.csv. Returns the ids of those that a moderator rejected."""
    titles = list(map(folded, table.header))
    names, texts = (
        table.read(titles.index("comment-id"), values.identifier),
        table.read(titles.index("comment-body"), str),
    )
    verdicts = table.read(titles.index("moderated"), values.number) if "moderated" in titles else [0.0] * len(table)
    rejected: list[str] = []
    for row in sorted(range(len(table)), key=lambda row: natural_key(names[row])):
        if names[row] in contents.texts or names[row] in rejected[-1:]:
            raise InputError(Problem(table.place(row), f"the statement {names[row]} is repeated"))
        if verdicts[row] == REJECTED:
            rejected.append(names[row])
        else:
            contents.texts[names[row]] = texts[row]
    contents.account.read.append(f"{counted(len(table), 'statement')} of a Pol.is conversation, which has no links")
    if rejected:
        sentence = f"{counted(len(rejected), 'statement')} that a moderator rejected: {listed(rejected, 1000)}"
        contents.account.left_out.append(sentence)
    return rejected
