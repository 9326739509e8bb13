"""A table of opinions that comes without a framework, and so has to name its own arguments."""

import re
from collections.abc import Mapping
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.addresses import has_address, without_emails
from credalsim.io.blocks import checked
from credalsim.io.import_report import ImportReport
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.opinions.names import long_name_column
from credalsim.io.surveys.columns import bookkeeping_columns, chosen_columns, person_column, rating_columns
from credalsim.io.surveys.rows import responses
from credalsim.io.surveys.scales import choose_ratings
from credalsim.io.table import Table
from credalsim.words import counted, cut, listed, quoted

MOST_LISTED = 50


def opinion_keys(
    table: Table, options: Mapping[str, Any], report: ImportReport, has_framework: bool
) -> tuple[list[str] | dict[str, str], int, dict[str, Any]]:
    """The arguments, with their texts if the table has any; the number of agents; and the keys that read the table."""
    keys, found = checked(OpinionsFile, options, ""), {"missing": "abstain", **options}
    # The rows that are left out are noted whenever the scenario is read.
    table = responses(table, keys.where, ImportReport())
    if not len(table):
        raise InputError(Problem(table.place(), "the table has no agents"))
    if long := keys.long_columns(table):
        labels = table.labels_of(long[0])
        texts = {name: labels.get(name, "") for name in _long_arguments(table, long[0], keys, report)}
        columns, agents = [long[1]], len(table.distinct(long_name_column(table, keys, long))[1])
    else:
        chosen, of_columns = _wide_arguments(table, keys, report, has_framework)
        texts = {
            name: table.texts.get(table.header[at], _renamed(table.header[at], name)) for at, name in chosen.items()
        }
        columns, agents, found = list(chosen), len(table), found | of_columns
    ratings = choose_ratings(table, columns, keys, report)
    found |= {key: getattr(ratings, key) for key in ("values", "blank") if getattr(ratings, key) != getattr(keys, key)}
    if ratings.scale:
        low, high = (int(end) if end.is_integer() else end for end in ratings.scale)
        found["scale"] = [low, high] if low else high
    if not has_framework:
        taken = [cut(quoted(name, text, 60)) for name, text in texts.items()]
        noun = "argument" if len(taken) == 1 else "arguments"
        report.read.append(f"the {noun} {listed(taken, MOST_LISTED)}")
        report.chosen.append("the arguments have no attacks or supports")
    return texts if any(texts.values()) else list(texts), agents, found


def _renamed(title: str, name: str) -> str:
    """A title that is a question stays on as the text of the argument that it becomes."""
    return title if name != title and " " in title else ""


def _long_arguments(table: Table, position: int, keys: OpinionsFile, report: ImportReport) -> list[str]:
    def argument(text: str) -> str:
        if without_emails(text) != text:
            raise ValueError("an argument's id cannot hold an e-mail address; remove it, or correct `argument`")
        return values.identifier(text)

    arguments = table.read_distinct(position, *table.distinct(position), argument)
    arguments = [name for name in arguments if name not in keys.ignore]
    report.note_look_alikes(arguments)
    return arguments


def _wide_arguments(
    table: Table, keys: OpinionsFile, report: ImportReport, has_framework: bool
) -> tuple[dict[int, str], dict[str, Any]]:
    """The argument of each column that is one, and the keys that say so."""
    header = table.header
    _check_header(table)
    set_apart = {at for at, title in enumerate(table.columns_for(keys.set_apart)) if title}
    wanted = chosen_columns(table, keys.columns) if keys.columns else {}
    names_at = table.find((), keys.agent, "agent") if keys.agent else person_column(table, {*set_apart, *wanted}, keys)
    found: dict[str, Any] = {}
    if names_at is not None:
        report.read.append(f"the agents' names from the column {header[names_at] or names_at + 1}")
        if header[names_at]:
            found["agent"] = header[names_at]
    rest = [at for at in wanted or range(len(header)) if at != names_at and at not in set_apart]
    if untitled := [at for at in rest if not header[at]]:
        raise InputError(Problem(f"{table.place()}, column {untitled[0] + 1}", "the column has no title; give it one"))
    if wanted:
        chosen = {at: wanted[at] for at in rest}
        is_renamed = any(name != header[at] for at, name in chosen.items())
        found["columns"] = {header[at]: name for at, name in chosen.items()} if is_renamed else list(chosen.values())
    else:
        rated, ignored = (rest, []) if has_framework else _rated(table, rest, keys, report)
        chosen = {at: header[at] for at in rated}
        if ignored:
            found["ignore"] = [*keys.ignore, *ignored]
    if not chosen:
        raise InputError(Problem(table.place(), "there is no column of opinions; name some as `columns`"))
    return chosen, found


def _check_header(table: Table) -> None:
    numbers = list(filter(values.NUMBER.fullmatch, table.header))
    has_shares = len(numbers) >= len(table.header) - 1 and any(re.match(r"0?[.,]\d|.*%", title) for title in numbers)
    if has_shares or any(has_address(title) and " " not in title and "@" in title for title in table.header):
        raise InputError(Problem(table.place(), "this looks like data; add a header above it that names the arguments"))


def _rated(table: Table, columns: list[int], keys: OpinionsFile, report: ImportReport) -> tuple[list[int], list[str]]:
    """The columns that hold ratings, and the titles of the others. Bookkeeping needs no mention in the scenario."""
    bookkeeping = bookkeeping_columns(table)
    questions = [at for at in columns if at not in bookkeeping]
    # If none holds a rating, reading them all will say what is wrong with their cells.
    rated = rating_columns(table, questions, keys) or questions
    others = sorted(set(questions) - set(rated))
    if passed_over := [cut(table.header[at], 40) for at in columns if at in bookkeeping]:
        kind = f"{counted(len(passed_over), 'column')} of bookkeeping or personal details"
        report.left_out.append(f"{kind}: {listed(passed_over, MOST_LISTED)}")
    if others:
        titles = listed([cut(table.header[at], 60) for at in others], MOST_LISTED)
        report.left_out.append(f"columns that hold no opinion: {titles}")
        cure = "" if keys.scale or not any(map(table.has_numbers, others)) else ", and `scale` reads numbers"
        report.chosen.append(f"no other column holds opinions; `columns` chooses others{cure}")
    return rated, [table.header[at] for at in others]
