"""Tables that may hold links or opinions. To guess would be to misread some, so the user is asked."""

from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.io.frameworks.contents import RELATIONS
from credalsim.io.frameworks.labels import label
from credalsim.io.import_report import ImportReport
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.surveys.platforms import is_export
from credalsim.io.surveys.scales import choose_ratings
from credalsim.io.table import NAME_TITLES, Table, folded
from credalsim.io.values import NUMBER

ROWS_SEARCHED, MOST_COLUMNS = 1000, 6
# These are given for links too.
SHARED_KEYS = {"sheet", "ignore"}


def says_opinions(of_opinions: Mapping[str, Any]) -> bool:
    """Whether the user gave a key that only a table of opinions takes."""
    return bool(of_opinions.keys() - SHARED_KEYS)


def question(path: Path, source: str, target: str, has_header: bool) -> InputError:
    """The error that asks which a file holds, and says how to answer."""
    as_links = f"If each row is a link, name its columns as `source` and `target`, such as {source} and {target}"
    as_opinions = "If it holds opinions, state the `scale`, or the `values` of its words"
    if has_header:
        as_links += ", or by their numbers if the first row is a link too"
    else:
        as_links += ", or by their titles if the first row is a header"
        as_opinions = "If it holds opinions, see that its first row names the arguments, and state the `scale`"
    return InputError(Problem(str(path), f"does this hold links or opinions? {as_links}. {as_opinions}"))


def ask_if_links(table: Table, path: Path) -> None:
    """Raise the question if two columns, whatever their titles, look like the ends of links."""
    is_survey = is_export(table.header) or table.texts or table.labels or OpinionsFile().long_columns(table)
    has_people = any(folded(title) in NAME_TITLES and folded(title) != "id" for title in table.header)
    if is_survey or has_people or len(table.header) > MOST_COLUMNS:
        return
    table = table.head(ROWS_SEARCHED)
    columns = {at: table.read(at, str) for at in range(len(table.header))}
    labelling = [at for at, cells in columns.items() if _holds_relations(cells)]
    for at in combinations((at for at in columns if at not in labelling), 2):
        if _look_like_ends(table, at, columns[at[0]], columns[at[1]], is_labelled=bool(labelling)):
            raise question(path, table.header[at[0]], table.header[at[1]], has_header=True)


def _holds_relations(cells: list[str]) -> bool:
    return any(label(cell) in (*RELATIONS, "pro", "con") for cell in set(cells))


def _look_like_ends(table: Table, at: tuple[int, int], first: list[str], second: list[str], is_labelled: bool) -> bool:
    """Links seldom repeat, and their ends are drawn from one set of ids."""
    ids = {*first, *second}
    if "" in ids or not all(table.header[own] for own in at):
        return False
    if len(set(zip(first, second, strict=True))) < 0.8 * len(first):
        return False
    if all(map(str.isdecimal, ids)):
        return is_labelled or (at == (0, 1) and len(table.header) <= 3 and not ids <= {"0", "1"})
    if any(map(NUMBER.fullmatch, ids)):
        return False
    are_answers = bool(choose_ratings(table, [at[1]], OpinionsFile(), ImportReport()).values)
    return not are_answers and (is_labelled or not set(first).isdisjoint(second) or len(table.header) == 2)
