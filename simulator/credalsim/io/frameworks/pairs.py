"""Tables of links: labelled pairs and matrices."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from credalsim.errors import InputError, Problem, unknown
from credalsim.io import values
from credalsim.io.files import WORKBOOKS
from credalsim.io.frameworks.contents import Contents
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.labels import (
    LABELS,
    label,
    own_meanings,
    refuse_assumed_attacks,
    unknown_labels,
    unlabelled_relation,
)
from credalsim.io.frameworks.links import BLANK, CODES, LIKELY_TITLES, SURE_TITLES, add_coded, add_links
from credalsim.io.frameworks.statements import STATEMENT_TITLES, holds_statements, read_statements
from credalsim.io.sheets import read_table
from credalsim.io.table import Table, folded
from credalsim.words import counted, listed

END_TITLES = {
    "source": ("source", "from", "attacker", "argument1", "argument-1", "arg1", "src", "fromnodeid", "srcnid"),
    "target": ("target", "to", "attacked", "argument2", "argument-2", "arg2", "dst", "tonodeid", "dstnid"),
}
LINK_TITLES = (*END_TITLES["source"], *END_TITLES["target"], *SURE_TITLES, *LIKELY_TITLES, "weight", *STATEMENT_TITLES)
# Longer than this, a cell is the argument's text, and no good as its id.
LONGEST_ID = 60
NO_HEADER = "the file has no header, so its first row is a link too"
SUPPORTING_TITLE = re.compile(r"support|premise|reason|evidence", re.IGNORECASE)


def header_titles(keys: FrameworkFile) -> list[str]:
    """The titles by which a table's header is known."""
    return [*filter(None, (keys.source, keys.target, keys.relation, keys.weight)), *LINK_TITLES]


def names_both_ends(titles: list[str]) -> bool:
    """Whether there are usual titles for a link's source and for its target."""
    return all(set(map(folded, titles)).intersection(own) for own in END_TITLES.values())


def holds_links(table: Table) -> bool:
    """Whether a table holds a framework, and not opinions."""
    return names_both_ends(table.header) or holds_statements(table) or table.as_pairs("relation") is not None


def read_pairs(path: Path, keys: FrameworkFile) -> Contents:
    """Read a table with a header as a framework."""
    table = read_table(path, titles=header_titles(keys), sheet=keys.sheet)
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
        if path.suffix.lower() in WORKBOOKS and keys.numbers_the_ends:
            table = _without_header(table)
            contents.report.assumed.append(NO_HEADER)
        if (ends := end_columns(table, keys)) is None:
            _read_matrix(table, keys, contents)
        else:
            read_rows(table, ends, keys, contents)
    return contents


def _without_header(table: Table) -> Table:
    """The table with its header as one more row, under the columns' numbers."""
    cells = pd.DataFrame(np.vstack([np.array(table.header, object), table.cells.to_numpy(object)]), dtype=object)
    header = [str(number) for number in range(1, len(table.header) + 1)]
    lines = None if table.lines is None else [table.lines[0], *table.lines]
    return Table(table.source, header, cells, lines)


def end_columns(table: Table, keys: FrameworkFile) -> tuple[int, int] | None:
    """The columns of the links' sources and targets, if there are two such."""
    source, target = (table.find(titles, getattr(keys, key), key) for key, titles in END_TITLES.items())
    return None if source is None or target is None or source == target else (source, target)


def read_rows(table: Table, at: tuple[int, int], keys: FrameworkFile, contents: Contents) -> None:
    """Add a link for each row, and the arguments that the two columns `at` name."""
    codes, names = _number_ends(table, at)
    if max(map(len, names), default=0) > LONGEST_ID:
        contents.texts = {f"a{number}": text for number, text in enumerate(names, 1)}
        sentence = "the cells are the arguments' texts, so their ids are a1, a2 and so on, in order"
        contents.report.assumed.append(sentence)
    else:
        contents.texts = dict.fromkeys(names, "")
        contents.report.note_look_alikes(names)
    titles = [table.header[position] for position in at]
    source, target = (f"column {title}" if title.isdecimal() else title for title in titles)
    contents.report.read.append(f"{counted(len(table), 'row')}, in which {source} attacks or supports {target}")
    add_links(table, np.array(list(contents.texts), object)[codes], at, keys, contents, is_graph=False)
    for title in filter(SUPPORTING_TITLE.search, (source, target)):
        refuse_assumed_attacks(contents, f"a column is called {title}")


def _number_ends(table: Table, at: tuple[int, int]) -> tuple[NDArray[np.intp], list[str]]:
    """Each row's two ends as places among the names, which come in the order of their first mention."""
    (sources, source_texts), (targets, target_texts) = map(table.distinct, at)
    texts = table.read_distinct(at[0], sources, source_texts, values.identifier)
    texts += table.read_distinct(at[1], targets, target_texts, values.identifier)
    merged, names = pd.factorize(np.array(texts, object))
    codes, order = pd.factorize(merged[np.column_stack([sources, targets + len(source_texts)])].ravel())
    return codes.reshape(-1, 2), names[order].tolist()


def _read_matrix(table: Table, keys: FrameworkFile, contents: Contents) -> None:
    if (pairs := table.as_pairs("relation")) is None:
        cause = f"it is not clear which of the columns {listed(table.header)} hold the two ends of a link"
        raise InputError(Problem(table.place(), f"{cause}; name them as `source` and `target`"))
    meanings = LABELS | own_meanings(keys.labels)

    def cell(text: str) -> tuple[int, float]:
        if label(text) in meanings:
            return CODES[meanings[label(text)]], 1.0
        if values.NUMBER.fullmatch(text) and not text.startswith("-"):
            return BLANK, values.probability(text)
        raise ValueError(unknown_labels([text]))

    cells = pairs.read(2, cell)
    codes = np.array([code for code, _ in cells], int)
    if cells:
        unlabelled, has_attacks = int((codes == BLANK).sum()), bool((codes == CODES["attack"]).any())
        codes[codes == BLANK] = CODES[unlabelled_relation(keys.links, unlabelled, has_attacks, contents, table.source)]
    contents.texts = dict.fromkeys(table.read(0, values.identifier), "")
    ends = np.array([pairs.read(end, values.identifier) for end in (0, 1)], object).T
    add_coded(contents, pairs, ends, codes, [weight for _, weight in cells])
    contents.report.read.append("a matrix, in which a row's argument attacks or supports a column's")
