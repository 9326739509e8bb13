"""A table of conditionals, read into the keys that would be typed for them."""

import re
from collections.abc import Iterator
from math import isnan
from typing import Any

from credalsim.argumentation.framework import Framework
from credalsim.errors import InputError, Problem, raise_if_any
from credalsim.io import values
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.forms import FilePath
from credalsim.io.import_report import ImportReport
from credalsim.io.opinions.keys import RatingsFile
from credalsim.io.sheets import read_table
from credalsim.io.table import NAME_TITLES, Table, matched

KEYS = ("likelihood", "marginal", "otherwise")
# As in `A likelihood`, `A.likelihood` or `likelihood_A`.
WIDE_TITLE = re.compile(rf"(?:(.+?)[ ._:-]+)?({'|'.join(KEYS)})(?:[ ._:-]+(.+))?", re.IGNORECASE)


class ConditionalsFile(RatingsFile):
    """A table of conditionals."""

    file: FilePath
    """The table's path."""


def read_conditional_table(
    keys: ConditionalsFile, framework: Framework, path: KeyPath, checker: Checker
) -> dict[str, Any]:
    """Long, with an `argument` column, or wide, with the argument in each title. A blank is a value not given."""
    file = checker.file(keys.file, (*path, "file"))
    table = read_table(file, titles=(*KEYS, *NAME_TITLES, "argument", "group"), sheet=keys.sheet)
    if not len(table):
        raise InputError(Problem(table.place(), "there are no rows under the header"))
    found: dict[str, dict[str, dict[str | None, float]]] = {}

    def problems() -> Iterator[Problem]:
        for row, named, argument, key, share in _entries(table, keys, framework, checker.report):
            holder = named and checker.pseudonyms.given_to(named)
            shares = found.setdefault(argument, {}).setdefault(key, {})
            if holder in shares:
                whose = f" for {holder}" if holder else ""
                yield Problem(table.place(row), f"the {key} of {argument}{whose} is repeated; remove one")
            shares[holder] = share

    raise_if_any(problems())
    return {name: {key: given.get(None, given) for key, given in entry.items()} for name, entry in found.items()}


def _entries(
    table: Table, keys: RatingsFile, framework: Framework, report: ImportReport
) -> Iterator[tuple[int, str | None, str, str, float]]:
    """Each value given, after its row, its agent or group if it has one, its argument and its key."""
    holders_at = table.find((*NAME_TITLES, "group"), None, "agent")
    arguments_at = table.find(["argument"], None, "argument")
    holders: list[Any] = [None] * len(table) if holders_at is None else table.read(holders_at, values.identifier)
    for position, title in enumerate(table.header):
        if position in (holders_at, arguments_at):
            continue
        match = WIDE_TITLE.fullmatch(title)
        if match is None and not any(map(values.NUMBER.fullmatch, table.distinct(position)[1])):
            report.left_out.append(f"the column {title} of {table.source}")
            continue
        if match is None or bool(match[1] or match[3]) == (arguments_at is not None):
            example = "likelihood" if arguments_at is not None else "A likelihood"
            cause = f"{title!r} gives no {', '.join(KEYS[:-1])} or {KEYS[-1]}; title it like `{example}`, or remove it"
            raise InputError(Problem(f"{table.place()}, column {position + 1}", cause))
        titled = match[1] or match[3]
        named = table.read(arguments_at, values.identifier) if arguments_at is not None else [titled] * len(table)
        distinct = list(dict.fromkeys(named))
        arguments = dict(zip(distinct, matched(distinct, framework.index), strict=True))
        for row, share in enumerate(table.read(position, keys.probability)):
            if not isnan(share):
                yield row, holders[row], arguments[named[row]] or named[row], match[2].lower(), share
