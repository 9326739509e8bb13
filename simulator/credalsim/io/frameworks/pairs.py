"""Tables of links: edge lists, labelled pairs and matrices."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd

from credalsim.argumentation.framework import Relation
from credalsim.errors import InputError, Problem, unknown
from credalsim.io import values
from credalsim.io.blocks import Block, Name, checked, one_of
from credalsim.io.frameworks.contents import RELATIONS, Contents
from credalsim.io.frameworks.statements import STATEMENT_TITLES, holds_statements, read_statements
from credalsim.io.sheets import read_table
from credalsim.io.table import Table, folded
from credalsim.words import counted, listed

TITLES = {
    "source": ("source", "from", "attacker", "argument1", "argument-1", "arg1"),
    "target": ("target", "to", "attacked", "argument2", "argument-2", "arg2"),
    "relation": ("relation", "type", "label", "kind", "sign", "polarity"),
    "weight": ("weight",),
}
LINK_TITLES = (*(title for titles in TITLES.values() for title in titles), *STATEMENT_TITLES)
LABELS: dict[str, Relation | None] = {
    **RELATIONS,
    **dict.fromkeys(("conflict", "con", "against", "rebut", "rebuttal", "undercut", "-"), "attack"),
    **dict.fromkeys(("pro", "for", "+"), "support"),
    **dict.fromkeys(("no-relation", "none", "neutral", "unrelated", "neither", "no"), None),
}
# Longer than this, a cell is the argument's text, and no good as its id.
LONGEST_ID = 60

Meaning = Annotated[str, one_of("relation", ("attack", "support", "none"))]


class FrameworkFile(Block):
    """The keys of a scenario's `framework`. All but `file` are for a table."""

    file: Any = None
    sheet: str | None = None
    """The workbook's sheet."""
    source: str | None = None
    """The title of the column with each link's source."""
    target: str | None = None
    """The title of the column with each link's target."""
    relation: str | None = None
    """The title of the column that says whether a link attacks or supports."""
    weight: str | None = None
    """The title of the column with each link's weight."""
    links: Annotated[str, one_of("relation", ("attack", "support"))] | None = None
    """What every link is, where no column says."""
    labels: dict[Any, Meaning] = {}
    """What the table's own words for relations mean."""
    ignore: list[Name] = []
    """The statements of a Pol.is export to leave out."""

    @property
    def titles(self) -> list[str]:
        """The titles by which the table's header is known."""
        return [*filter(None, (getattr(self, key) for key in TITLES)), *LINK_TITLES]


def holds_links(table: Table) -> bool:
    """Whether a table holds a framework, and not opinions."""
    titles = set(map(folded, table.header))
    has_ends = all(titles.intersection(TITLES[end]) for end in ("source", "target"))
    return has_ends or holds_statements(table) or table.as_pairs("relation") is not None


def read_pairs(path: Path, given: Mapping[str, Any]) -> Contents:
    """Read a table as a framework, with the `given` keys of `FrameworkFile`."""
    keys = checked(FrameworkFile, given, str(path))
    table = read_table(path, titles=keys.titles, sheet=keys.sheet)
    contents = Contents(table.source)
    if holds_statements(table):
        rejected = read_statements(table, contents)
        if absent := [name for name in keys.ignore if name not in contents.texts and name not in rejected]:
            cause = f"`ignore` names an {unknown('statement', absent[0], contents.texts)}"
            raise InputError(Problem(table.source, cause))
        contents.texts = {name: text for name, text in contents.texts.items() if name not in keys.ignore}
    elif keys.ignore:
        raise InputError(Problem(table.source, "`ignore` is for the statements of a Pol.is export"))
    else:
        _read_links(table, keys, contents)
    return contents


def _read_links(table: Table, keys: FrameworkFile, contents: Contents) -> None:
    """A row for each link; or a matrix, if no two columns hold a link's ends."""
    at = {key: table.find(titles, getattr(keys, key), key) for key, titles in TITLES.items()}
    # A column that was named for one end may have the other's usual title.
    for key in at:
        if getattr(keys, key) is None and list(at.values()).count(at[key]) > 1:
            at[key] = None
    if at["source"] is None or at["target"] is None or at["source"] == at["target"]:
        _read_matrix(table, keys, contents)
        return

    ends = np.array([table.read(position, values.identifier) for position in (at["source"], at["target"])], object).T
    codes, names = pd.factorize(ends.ravel())
    if max(map(len, names), default=0) > LONGEST_ID:
        contents.texts = {f"a{number}": text for number, text in enumerate(names, 1)}
        sentence = "the cells are the arguments' texts, so their ids are a1, a2 and so on, in order"
        contents.report.assumed.append(sentence)
    else:
        contents.texts = dict.fromkeys(names, "")
        contents.report.note_look_alikes(names)
    ends = np.array(list(contents.texts), object)[codes].reshape(-1, 2)
    _check_default(keys, at["relation"] is None, contents)
    if at["relation"] is None:
        relations = [keys.links or "attack"] * len(table)
    else:
        relations = table.read(at["relation"], partial(_meaning, meanings=_meanings(keys)))
    weights = [1.0] * len(table) if at["weight"] is None else table.read(at["weight"], _weight)
    _add(contents, table, ends, relations, weights)
    source, target = (table.header[position] for position in (at["source"], at["target"]))
    contents.report.read.append(f"{counted(len(table), 'row')}, in which {source} attacks or supports {target}")
    if unused := [title for position, title in enumerate(table.header) if position not in at.values()]:
        contents.report.left_out.append(f"the columns {listed(unused)}")


def _read_matrix(table: Table, keys: FrameworkFile, contents: Contents) -> None:
    if (pairs := table.as_pairs("relation")) is None:
        cause = f"it is not clear which of the columns {listed(table.header)} hold the two ends of a link"
        raise InputError(Problem(table.place(), f"{cause}; name them as `source` and `target`"))
    meanings, default = _meanings(keys), keys.links or "attack"

    def cell(text: str) -> tuple[Any, float]:
        is_weight = _label(text) not in meanings and values.NUMBER.fullmatch(text)
        return (default, values.probability(text)) if is_weight else (_meaning(text, meanings), 1.0)

    cells = pairs.read(2, cell)
    _check_default(keys, any(_label(text) not in meanings for text in pairs.distinct(2)[1]), contents)
    contents.texts = dict.fromkeys(table.read(0, values.identifier), "")
    ends = np.array([pairs.read(end, values.identifier) for end in (0, 1)], object).T
    _add(contents, pairs, ends, [relation for relation, _ in cells], [weight for _, weight in cells])
    contents.report.read.append("a matrix, in which a row's argument attacks or supports a column's")


def _add(contents: Contents, table: Table, ends: Any, relations: list[Any], weights: list[float]) -> None:
    lines = np.zeros(len(table), int) if table.lines is None else np.array(table.lines[1:], int)
    kinds, amounts = np.array(relations, object), np.array(weights)
    for relation in contents.links:
        own = kinds == relation
        contents.links[relation] = list(zip(*ends[own].T.tolist(), amounts[own].tolist(), strict=True))
        contents.lines[relation] = lines[own].tolist()
    if unrelated := relations.count(None):
        sentence = f"{counted(unrelated, 'pair')} with no relation, though their arguments are kept"
        contents.report.left_out.append(sentence)


def _check_default(keys: FrameworkFile, is_needed: bool, contents: Contents) -> None:
    if is_needed and keys.links is None:
        contents.report.assumed.append("links with no label are attacks; `links: support` makes them supports")
    if keys.links is not None and not is_needed:
        raise InputError(Problem(contents.source, "the table labels its links, so it takes no `links`"))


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
