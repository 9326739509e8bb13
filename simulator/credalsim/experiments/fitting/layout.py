"""Which of a table's columns say who answered, on what and when, and which hold the answers."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from credalsim.errors import InputError, Problem, raise_if_any, unknown
from credalsim.experiments.fitting.keys import AnswerKeys
from credalsim.experiments.fitting.rounds import split_titles
from credalsim.io.import_report import ImportReport
from credalsim.io.opinions.keys import ARGUMENT_TITLES, VALUE_TITLES
from credalsim.io.surveys.columns import chosen_columns, person_column, rating_columns, titled_person_column
from credalsim.io.surveys.platforms import is_export
from credalsim.io.table import Table, folded
from credalsim.words import cut, listed

# The first that a table has is taken.
USUAL_TITLES = {
    "person": ("person",),
    "panel": ("panel", "panel-id", "group", "group-id", "table"),
    "survey": (),
    "item": ("item", *ARGUMENT_TITLES),
    "round": ("round", "wave", "stage-id", "stage", "phase", "timepoint", "time-point", "time"),
    "value": ("value", *VALUE_TITLES),
    "truth": (),
}
# With no column of items, one with another usual title, such as `score`, may be one item among several.
SOLE_VALUE_TITLES = ("value", "opinion", "probability", "belief")
ONLY_ITEM = "item"


class AnswerColumn(NamedTuple):
    """What a column's title says of its answers. The rows give the rest."""

    item: str | None
    round: str | None


class Layout(NamedTuple):
    """Columns by position. Several may together name a person, and with none, each row is one."""

    person: list[int]
    roles: dict[str, int]
    answers: dict[int, AnswerColumn]


def find_layout(table: Table, keys: AnswerKeys, report: ImportReport) -> Layout:
    """The columns that the user named, and the others by their usual titles."""
    ignored = set(chosen_columns(table, dict.fromkeys(keys.ignore))) if keys.ignore else set()
    stated = {role: _named(table, title, role) for role in USUAL_TITLES if (title := getattr(keys, role))}
    person = stated.pop("person", [])
    roles = {role: positions[0] for role, positions in stated.items()}
    for role, titles in USUAL_TITLES.items():
        # In a platform's export, a column called `question` or `response` is one of the questions.
        if role in roles or (role in ("item", "value") and is_export(table.header)):
            continue
        # The panel may be part of a person's name.
        taken = {*ignored, *roles.values(), *(() if role == "panel" and len(person) > 1 else person)}
        if (found := _usual(table, titles, taken)) is not None:
            roles[role] = found
    if (usual := roles.pop("person", None)) is not None and not person:
        person = [usual]
    if not keys.value and "value" in roles and not _is_long(table, keys, roles):
        del roles["value"]

    taken = {
        *ignored,
        *roles.values(),
        *(position for position, own in enumerate(table.columns_for(keys.where)) if own),
    }
    person = person or _person_by_title(table, keys, taken, has_one_row=not roles.keys() & {"item", "round"})
    free = [position for position in range(len(table.header)) if position not in {*taken, *person}]
    if "round" not in roles:
        answers = _by_round(table, keys, roles, free, report)
    elif "value" in roles:
        answers = {roles["value"]: AnswerColumn(None if "item" in roles else table.header[roles["value"]], None)}
    elif "item" in roles:
        raise InputError(_missing(table, "value"))
    else:
        answers = _by_item(table, keys, free, report)
    if "truth" in roles and len({column.item for column in answers.values()}) > 1:
        raise InputError(Problem(table.place(), "a row has several items, so one column cannot give their truths"))
    _note_columns(table, person, roles, report)
    return Layout(person, roles, answers)


def _named(table: Table, title: str, role: str) -> list[int]:
    titles = [title]
    if role == "person" and not any(table.columns_for(titles)):
        titles = [part.strip() for part in title.split(",")]
    found = table.columns_for(titles)
    raise_if_any(_missing(table, role, own) for own in titles if own not in found)
    raise_if_any(Problem(table.place(), f"two columns are called {own}") for own in titles if found.count(own) > 1)
    return list(map(found.index, titles))


def _missing(table: Table, role: str, title: str | None = None) -> Problem:
    return Problem(table.place(), f"{unknown('column', title or role, table.header)}; name the right one with --{role}")


def _usual(table: Table, titles: Sequence[str], taken: Collection[int]) -> int | None:
    for title in titles:
        found = [at for at, own in enumerate(table.header) if folded(own) == title and at not in taken]
        if len(found) > 1:
            raise InputError(Problem(table.place(), f"two columns are called {title}"))
        if found:
            return found[0]
    return None


def _is_long(table: Table, keys: AnswerKeys, roles: dict[str, int]) -> bool:
    """Whether a column with a usual title for values holds them all."""
    if "round" not in roles:
        return False
    if "item" in roles and keys.columns:
        cause = "--columns is for a wide table; choose a long one's items with --where"
        raise InputError(Problem(table.place(), f"{cause} {table.header[roles['item']]}=ITEM"))
    return "item" in roles or (not keys.columns and folded(table.header[roles["value"]]) in SOLE_VALUE_TITLES)


def _person_by_title(table: Table, keys: AnswerKeys, taken: Collection[int], has_one_row: bool) -> list[int]:
    found = person_column(table, taken, keys) if has_one_row else titled_person_column(table, taken)
    if found is None and not has_one_row:
        raise InputError(_missing(table, "person"))
    return [] if found is None else [found]


def _by_item(table: Table, keys: AnswerKeys, free: list[int], report: ImportReport) -> dict[int, AnswerColumn]:
    """A row per person and round, and a column per item."""
    if keys.columns:
        names = {at: name for at, name in chosen_columns(table, keys.columns).items() if at in free}
    else:
        names = {at: table.header[at] for at in rating_columns(table, free, keys)}
        _note_left_out(table, [at for at in free if at not in names], "that hold no opinion", report)
    if not names:
        raise InputError(Problem(table.place(), "there is no column of opinions; name some with --columns"))
    return {at: AnswerColumn(name, None) for at, name in names.items()}


def _by_round(
    table: Table, keys: AnswerKeys, roles: dict[str, int], free: list[int], report: ImportReport
) -> dict[int, AnswerColumn]:
    """A column per round, or per item and round."""
    if "item" in roles and (title := table.header[roles["item"]]) in split_titles(table.header, keys.rounds):
        raise InputError(
            Problem(table.place(), f"{title} holds answers; to fit that item alone, give --columns {title}")
        )
    answers = _chosen_pairs(table, keys, free) if keys.columns else _paired(table, keys, free)
    if not keys.columns:
        rated = rating_columns(table, free, keys)
        items = {column.item for at, column in answers.items() if at in rated or keys.rounds}
        answers = {at: column for at, column in answers.items() if column.item in items}
        _note_left_out(table, [at for at in rated if at not in answers], "with only one round", report)
        _note_left_out(table, [at for at in free if at not in {*rated, *answers}], "that hold no opinion", report)
    if not answers:
        marks = listed(keys.rounds) if keys.rounds else "pre and post, or T1 and T2"
        cause = f"no column is called round, and no two titles differ only by marks such as {marks}"
        cure = "name the column of rounds with --round, or list the rounds' own columns or marks with --rounds"
        raise InputError(Problem(table.place(), f"{cause}; {cure}"))
    unnamed = None if "item" in roles else ONLY_ITEM
    return {at: column._replace(item=column.item or unnamed) for at, column in answers.items()}


def _paired(table: Table, keys: AnswerKeys, columns: Collection[int]) -> dict[int, AnswerColumn]:
    pairs = split_titles([table.header[at] for at in columns], keys.rounds)
    return {at: AnswerColumn(*pairs[table.header[at]]) for at in columns if table.header[at] in pairs}


def _chosen_pairs(table: Table, keys: AnswerKeys, free: list[int]) -> dict[int, AnswerColumn]:
    """The choice is of columns that pair up under their new names, or else of items, each with all its rounds."""
    with suppress(InputError):
        names = chosen_columns(table, keys.columns)
        renamed = replace(table, header=[names.get(at, title) for at, title in enumerate(table.header)])
        if len(answers := _paired(renamed, keys, names)) == len(names):
            return answers
    answers = _paired(table, keys, free)
    if not answers:
        return answers
    item_of = {str(own.item): own.item for own in answers.values()}
    item_of |= {table.header[at]: own.item for at, own in answers.items()}
    choices = list(item_of)
    chosen = chosen_columns(replace(table, header=choices), keys.columns)
    new_names = {item_of[choices[at]]: item_of[name] if name == choices[at] else name for at, name in chosen.items()}
    return {at: own._replace(item=new_names[own.item]) for at, own in answers.items() if own.item in new_names}


def _note_left_out(table: Table, columns: list[int], why: str, report: ImportReport) -> None:
    if columns:
        report.left_out.append(f"columns {why}: {listed([cut(table.header[at], 40) for at in columns], 20)}")


def _note_columns(table: Table, person: list[int], roles: dict[str, int], report: ImportReport) -> None:
    titles = {"person": " and ".join(table.header[at] for at in person) or "the row"}
    titles |= {role: table.header[roles[role]] for role in USUAL_TITLES if role in roles}
    report.read.append(", ".join(f"the {role} from {title}" for role, title in titles.items()))
    if "panel" not in roles:
        report.assumed.append("everyone is in one panel; --panel names a column that says who discussed with whom")
