"""Relations and weights, from a table with a row for each link: a CSV file, an edge list, or a graph's edges.

A link is an attack by default only where nothing in the table could say otherwise.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from credalsim.argumentation.framework import Relation
from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.frameworks.contents import RELATIONS, Contents
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.labels import LABELS, Meanings, label, own_meanings, unknown_labels, unlabelled_relation
from credalsim.io.table import Table, folded
from credalsim.words import counted, listed

SIGN_TITLES, COLOUR_TITLES = ("sign", "polarity"), ("colour", "color")
# The first are for relations alone, and the others often hold something else.
SURE_TITLES, LIKELY_TITLES = ("relation", *SIGN_TITLES), ("type", "label", "kind", "stance", "edge-label")
WEIGHT_TITLES = ("weight", "edge-weight")
BOOKKEEPING = re.compile(r"((edge|link|pair)-?)?id|index|time(stamp|set)?|date")
# Argdown's, of which the purple is for an undercut.
COLOURS: Meanings = {"#ff0000": "attack", "#551a8b": "attack", "#00ff00": "support"}
COLOURS |= {"red": "attack", "green": "support"}
CODES: dict[Relation | None, int] = {None: 1, "attack": 2, "support": 3}
BLANK = 0


class Column(NamedTuple):
    """A column's different texts, which of them each row has, and what those that are understood mean."""

    position: int
    title: str
    codes: NDArray[np.intp]
    texts: list[str]
    meanings: Meanings

    @property
    def words(self) -> list[str]:
        """The texts that are not blank."""
        return [text for text in self.texts if text]

    def first_row(self, text: str) -> int:
        """The first row that has a text."""
        return int(np.argmax(self.codes == self.texts.index(text)))


def add_links(
    table: Table, ends: NDArray[Any], taken: Collection[int], keys: FrameworkFile, contents: Contents, is_graph: bool
) -> None:
    """Add a link for each row. `ends` has their sources and targets, and the columns in `taken` are read already.

    In a graph, it is usual for an edge to lack an attribute that others have. In a table, that may be a slip.
    """
    stated = None if keys.relation is None else table.find((), keys.relation, "relation")
    has_weights = keys.weight is None or label(keys.weight) != "none" or keys.weight in table.header
    weight_at = table.find(WEIGHT_TITLES, keys.weight if has_weights else None, "weight")
    weights = [1.0] * len(table)
    if weight_at is not None and has_weights:
        weights = _weights(table, weight_at, is_signed=weight_at == stated, may_be_blank=is_graph)

    passed_over = {*taken, weight_at, *(at for at in range(len(table.header)) if _is_bookkeeping(table, at))}
    positions = (at for at in range(len(table.header)) if at == stated or at not in passed_over)
    columns = [_column(table, at, keys, at == stated) for at in positions]
    _refuse_undirected(table, columns)
    telling = [column for column in columns if _may_tell_relations(column)]
    chosen = [column for column in columns if column.position == stated] or _labelling(telling, keys)
    others = [column for column in telling if all(column is not own for own in chosen)]
    codes = _relation_codes(table, chosen)

    blanks = np.flatnonzero(codes == BLANK)
    by_colour = bool(chosen) and stated is None and all(folded(own.title) in COLOUR_TITLES for own in chosen)
    if others and ((len(blanks) and keys.links is None) or (by_colour and not keys.labels)):
        raise InputError(Problem(table.place(), _unread(others, chosen, "attribute" if is_graph else "column")))
    if by_colour and not keys.labels:
        contents.report.assumed.append("as in Argdown's maps, a red or purple link attacks and a green one supports")
    if len(table):
        is_doubtful = bool((codes == CODES["attack"]).any() or (chosen and not is_graph))
        place = table.place(blanks[0] if len(blanks) else None)
        codes[blanks] = CODES[unlabelled_relation(keys.links, len(blanks), is_doubtful, contents, place)]
    add_coded(contents, table, ends, codes, weights)

    if chosen:
        contents.report.read.append(f"the relations from {listed([column.title for column in chosen])}")
    unused = [column.title for column in others]
    if weight_at is not None and weight_at != stated and not has_weights:
        unused.append(table.header[weight_at])
    if unused:
        contents.report.left_out.append(f"the {'attributes' if is_graph else 'columns'} {listed(unused)}")


def add_coded(
    contents: Contents, table: Table, ends: NDArray[Any], codes: NDArray[Any], weights: Sequence[float]
) -> None:
    """Add the rows' links, whose relations are given by their `CODES`."""
    lines = np.zeros(len(table), int) if table.lines is None else np.array(table.lines[1:], int)
    amounts = np.array(weights, object)
    for relation in contents.links:
        own = codes == CODES[relation]
        contents.links[relation] = list(zip(*ends[own].T.tolist(), amounts[own].tolist(), strict=True))
        contents.lines[relation] = lines[own].tolist()
    if unrelated := int((codes == CODES[None]).sum()):
        sentence = f"{counted(unrelated, 'pair')} with no relation, though their arguments are kept"
        contents.report.left_out.append(sentence)


def _column(table: Table, position: int, keys: FrameworkFile, is_stated: bool) -> Column:
    title = table.header[position]
    codes, texts = table.distinct(position)
    known = dict(LABELS)
    if folded(title) in COLOUR_TITLES:
        known |= COLOURS
    if is_stated or folded(title) in SIGN_TITLES:
        known |= _signs([text for text in texts if text], is_titled=folded(title) in SIGN_TITLES)
    known |= own_meanings(keys.labels)
    meanings = {text: known[word] for text in texts if (word := label(text)) in known}
    return Column(position, title or str(position + 1), codes, texts, meanings)


def _signs(words: list[str], is_titled: bool) -> Meanings:
    """Numbers are signs if one is negative. Otherwise they may be codes, as 0 and 1 or 1 and 2 often are."""
    try:
        numbers = {label(word): values.number(word) for word in words}
    except ValueError:
        return {}
    if min(numbers.values(), default=0) < 0 or (is_titled and set(numbers.values()) == {1}):
        return {word: "attack" if n < 0 else "support" if n > 0 else None for word, n in numbers.items()}
    return {}


def _refuse_undirected(table: Table, columns: list[Column]) -> None:
    """Gephi's tables give each link's direction under Type."""
    for column in columns:
        if word := next((word for word in column.words if word.casefold() == "undirected"), None):
            cause = f"a link has a direction, so {column.title} must be Directed; add a row for the other direction"
            raise InputError(Problem(table.place(column.first_row(word)), cause))


def _may_tell_relations(column: Column) -> bool:
    return any(word.casefold() != "directed" for word in column.words)


def _is_bookkeeping(table: Table, position: int) -> bool:
    """Ids and times. pandas and R give the rows' numbers no title."""
    if table.header[position] or position:
        return BOOKKEEPING.fullmatch(folded(table.header[position])) is not None
    numbers = table.distinct(position)[1]
    return len(numbers) == len(table) and all(map(str.isdecimal, numbers))


def _labelling(columns: list[Column], keys: FrameworkFile) -> list[Column]:
    """The columns that give relations, by their titles or their words."""
    if sure := [column for column in columns if folded(column.title) in SURE_TITLES]:
        return sure
    own = own_meanings(keys.labels)

    def is_labelling(column: Column) -> bool:
        if folded(column.title) in LIKELY_TITLES:
            return any(column.meanings.values()) or len(column.meanings) == len(column.words)
        is_understood = len(column.meanings) == len(column.words)
        # Under another title, pro and con may be an argument's own side, and not the link's.
        is_plain = any(label(word) in RELATIONS or label(word) in own for word in column.meanings)
        return is_plain or (is_understood and folded(column.title) in COLOUR_TITLES)

    return list(filter(is_labelling, columns))


def _relation_codes(table: Table, columns: list[Column]) -> NDArray[np.int8]:
    codes = np.full(len(table), BLANK, np.int8)
    for column in columns:
        if unknown := [word for word in column.words if word not in column.meanings]:
            place = f"{table.place(column.first_row(unknown[0]))}, {column.title}"
            raise InputError(Problem(place, f"{unknown_labels(unknown)}, or `relation` names another column"))
        by_text = [CODES[column.meanings[text]] if text else BLANK for text in column.texts]
        own = np.array(by_text, np.int8)[column.codes]
        if (clashes := (own != codes) & (own != BLANK) & (codes != BLANK)).any():
            cause = f"{listed([c.title for c in columns])} give this link different relations; name one as `relation`"
            raise InputError(Problem(table.place(np.argmax(clashes)), cause))
        codes = np.maximum(codes, own)
    return codes


def _unread(others: list[Column], chosen: list[Column], noun: str) -> str:
    """Why the links' meaning is in doubt."""
    fewest_first = sorted(others, key=lambda column: len(column.words))
    found = listed([f"{own.title} ({listed(list(map(values.describe, own.words)), 3)})" for own in fewest_first], 4)
    subject = noun if len(others) == 1 else f"{noun}s"
    doubt = f"the {subject} {found} may say which links attack and which support"
    cure = "name the one that does as `relation`, with `labels` for what its values mean"
    if any(folded(own.title) in COLOUR_TITLES for own in chosen):
        return f"{doubt}, and so may the {chosen[0].title}; {cure}"
    return f"{doubt}; {cure}, or say with `links` what the links are if it does not"


def _weights(table: Table, position: int, is_signed: bool, may_be_blank: bool) -> list[float]:
    numbers = np.array(table.read(position, lambda text: values.number(text or (1 if may_be_blank else text))), float)
    sizes = np.abs(numbers) if is_signed else numbers
    if (is_outside := (sizes < 0) | (sizes > 1)).any():
        row = int(np.argmin(sizes) if sizes.min() < 0 else np.argmax(is_outside))
        cure = "rescale the weights, or leave them out by giving `weight` as none"
        if sizes[row] < 0:
            cure = f"if the sign tells attacks from supports, name {table.header[position]} as `relation`"
        cause = f"the weight {numbers[row]:g} is outside [0, 1]; {cure}"
        raise InputError(Problem(f"{table.place(row)}, {table.header[position]}", cause))
    return sizes.tolist()  # type: ignore[no-any-return]
