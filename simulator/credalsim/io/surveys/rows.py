"""Which of a survey's rows are responses: not its footer, not a preview, and those that the user asks for."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from credalsim.errors import InputError, Problem, unknown
from credalsim.io.addresses import has_address, without_addresses
from credalsim.io.import_report import ImportReport
from credalsim.io.surveys.columns import MOMENT, titled_person_column
from credalsim.io.surveys.platforms import bare, is_export
from credalsim.io.table import Table, tidy
from credalsim.io.values import NUMBER
from credalsim.words import counted, listed

SUMMARY = re.compile(r"(grand|column|overall|sub)?(totals?|sum|averages?|avg|means?|median)(score|rating|ofall)?")
# These could be names too, so they count only beside a summary.
STATISTIC = re.compile(r"n|count|sd|std|stdev|stddev|standarddeviation|variance|mode|min|max|minimum|maximum")
REMARK = re.compile(
    r"[*#©†(].*|.*\w ?[:=] ?.*|(source|notes?|exported|generated|printed|page|end of)\b.+", re.IGNORECASE
)
# Qualtrics' Status, as a word and as a code.
NOT_RESPONSES = {"surveypreview", "surveytest", "spam", "surveypreviewspam", "importedspam", "1", "2", "8", "9", "12"}
LONGEST_FOOTER = 12


def responses(table: Table, where: Mapping[str, Sequence[str]], report: ImportReport) -> Table:
    """The rows that are responses, and have one of the listed values in each column of `where`."""
    table = _without_previews(_without_footer(table, report), report)
    kept = np.ones(len(table), bool)
    for title, wanted in where.items():
        position = table.find((), title, "where")
        assert position is not None
        codes, texts = table.distinct(position)
        if any(map(has_address, wanted)):
            raise InputError(Problem(table.source, "an address in `where` would be kept; choose by another column"))
        labels = table.labels_of(position)
        spellings = [{text.casefold(), labels.get(text, text).casefold()} for text in texts]
        is_wanted = np.zeros(len(texts), bool)
        for value in wanted:
            fits = np.array([tidy(value).casefold() in own for own in spellings], bool)
            if not fits.any():
                known = [without_addresses(labels.get(text, text)) for text in texts]
                raise InputError(Problem(f"{table.source}, column {title}", unknown("value", value, known)))
            is_wanted |= fits
        kept &= is_wanted[codes]
    if where:
        conditions = " and ".join(f"{title} is {' or '.join(wanted)}" for title, wanted in where.items())
        if not kept.any():
            raise InputError(Problem(table.source, f"there is no row where {conditions}"))
        report.stated.append(f"only the {kept.sum():,} of {len(table):,} rows where {conditions} are read")
    return table if kept.all() else table.rows(kept)


def _without_previews(table: Table, report: ImportReport) -> Table:
    titles = list(map(bare, table.header))
    if not ({"status", "responseid"} <= set(titles) and is_export(table.header)):
        return table
    codes, texts = table.distinct(titles.index("status"))
    dropped = np.array([bare(text) in NOT_RESPONSES for text in texts], bool)[codes]
    if dropped.any():
        report.left_out.append(
            f"{counted(int(dropped.sum()), 'response')} that Qualtrics marks as preview, test or spam"
        )
    return table.rows(~dropped)


def _without_footer(table: Table, report: ImportReport) -> Table:
    """Totals, averages and remarks under the last response."""
    if table.lines is None or len(table) < 2:
        return table
    start = max(len(table) - LONGEST_FOOTER, 1)
    first, *last = (list(map(tidy, row)) for row in table.cells.iloc[[0, *range(start, len(table))]].to_numpy(object))
    key = titled_person_column(table) or 0
    has_summary = any(SUMMARY.fullmatch(bare(_heading(row))) for row in last)
    end = len(table)
    while end > start:
        row, is_set_apart = last[end - 1 - start], table.lines[end] - table.lines[end - 1] > 1
        is_statistic = has_summary and STATISTIC.fullmatch(bare(_heading(row)))
        if not (is_statistic or _is_summary(row, first, key) or _is_remark(row, first, key, is_set_apart)):
            break
        end -= 1
    if end == len(table):
        return table
    lines = [str(line) for line in table.lines[end + 1 :]]
    report.left_out.append(f"the footer, on line{'s' * (len(lines) > 1)} {listed(lines, LONGEST_FOOTER)}")
    return table.head(end)


def _heading(row: list[str]) -> str:
    return next(filter(None, row), "")


def _is_summary(row: list[str], first: list[str], key: int) -> bool:
    """It says so, or it has numbers alone where a response has the time at which it was sent."""
    if SUMMARY.fullmatch(bare(re.sub(r"\(.*\)", "", _heading(row)))):
        return row.index(_heading(row)) <= key or not row[key]
    is_undated = bool(MOMENT.fullmatch(first[0])) and not row[0] and not row[key]
    return is_undated and all(map(NUMBER.fullmatch, filter(None, row)))


def _is_remark(row: list[str], first: list[str], key: int, is_set_apart: bool) -> bool:
    """A line of text alone, and unlike the name of someone who answered nothing."""
    text, above = _heading(row), first[row.index(_heading(row))]
    if sum(map(bool, row)) > 1 or len(row) < 2 or row.index(text) > key:
        return False
    if NUMBER.fullmatch(text) or MOMENT.fullmatch(text) or has_address(text.split()[0]):
        return False
    is_wordier = len(text.split()) > len(above.split()) + (0 if is_set_apart else 3)
    is_out_of_place = bool(MOMENT.fullmatch(above)) or (bool(NUMBER.fullmatch(above)) and " " in text)
    return is_wordier or is_out_of_place or bool(REMARK.fullmatch(text) and not REMARK.fullmatch(above))
