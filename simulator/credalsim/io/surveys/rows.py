"""Which of a survey's rows are responses: not its footer, not a preview, and those that the user asks for."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from credalsim.errors import InputError, Problem, unknown
from credalsim.io.addresses import has_address, without_addresses
from credalsim.io.import_report import ImportReport
from credalsim.io.surveys.answers import agreement, is_no_opinion
from credalsim.io.surveys.columns import MOMENT, titled_person_column
from credalsim.io.surveys.platforms import bare
from credalsim.io.table import Table, tidy
from credalsim.io.values import NUMBER, without_exponent
from credalsim.words import counted, listed

SUMMARY = re.compile(
    r"\s*((grand|column|overall|group|sub)[ -]?)?(totals?|sum|averages?|avg|means?|median)"
    r"( score| rating)?( ?\(.*\))?[.:]?\s*",
    re.IGNORECASE,
)
# These could be names too, so they count only beside a summary.
STATISTIC = re.compile(r"n|count|sd|std|stdev|stddev|standarddeviation|variance|mode|min|max|minimum|maximum")
REMARK = re.compile(
    r"[*#©†(].*|\W+|.*\w ?[:=] ?.*|(source|notes?|exported|generated|printed|page|end of)\b.+", re.IGNORECASE
)
# Qualtrics' Status, as a word and as a code.
NOT_RESPONSES = {"surveypreview", "surveytest", "spam", "surveypreviewspam", "importedspam", "1", "2", "8", "9", "12"}
LONGEST_FOOTER = 12


def responses(table: Table, where: Mapping[str, Sequence[str]], report: ImportReport) -> Table:
    """The rows that are responses, and have one of the listed values in each column of `where`."""
    table = _without_previews(_without_summaries(table, report), report)
    return _only_where(table, where, report) if where else table


def _only_where(table: Table, where: Mapping[str, Sequence[str]], report: ImportReport) -> Table:
    kept = np.ones(len(table), bool)
    for title, wanted in where.items():
        position = table.find((), title, "where")
        assert position is not None
        codes, texts = table.distinct(position)
        if any(map(has_address, wanted)):
            raise InputError(Problem(table.source, "an address in `where` would be kept; choose by another column"))
        labels = table.labels_of(position)
        spellings = [{text.casefold(), labels.get(text, text).casefold(), without_exponent(text)} for text in texts]
        is_wanted = np.zeros(len(texts), bool)
        for value in wanted:
            fits = np.array([tidy(value).casefold() in own for own in spellings], bool)
            if not fits.any():
                known = [without_addresses(labels.get(text, text)) for text in texts]
                raise InputError(Problem(f"{table.source}, column {title}", unknown("value", value, known)))
            is_wanted |= fits
        kept &= is_wanted[codes]
    conditions = " and ".join(f"{title} is {' or '.join(wanted)}" for title, wanted in where.items())
    if not kept.any():
        raise InputError(Problem(table.source, f"there is no row where {conditions}"))
    report.stated.append(f"only the {kept.sum():,} of {len(table):,} rows where {conditions} are read")
    return table.rows(kept)


def _without_previews(table: Table, report: ImportReport) -> Table:
    titles = list(map(bare, table.header))
    if not ({"startdate", "status", "responseid"} <= set(titles)):
        return table
    codes, texts = table.distinct(titles.index("status"))
    dropped = np.array([bare(text) in NOT_RESPONSES for text in texts], bool)[codes]
    if len(table) and dropped.all():
        cause = "Qualtrics marks every response as a preview, a test or spam; to read them, remove the column Status"
        raise InputError(Problem(table.source, cause))
    if dropped.any():
        report.left_out.append(
            f"{counted(int(dropped.sum()), 'response')} that Qualtrics marks as preview, test or spam"
        )
    return table.rows(~dropped)


def _without_summaries(table: Table, report: ImportReport) -> Table:
    """Totals and averages in the column of names, and those and remarks under the last response."""
    if table.lines is None or len(table) < 2:
        return table
    names_at = titled_person_column(table)
    dropped = np.zeros(len(table), bool)
    dropped[_footer_start(table, names_at or 0) :] = True
    if names_at is not None:
        codes, names = table.distinct(names_at)
        if summaries := [code for code, name in enumerate(names) if SUMMARY.fullmatch(name)]:
            dropped |= np.isin(codes, summaries)
    if not dropped.any():
        return table
    lines = [str(table.lines[row + 1]) for row in np.flatnonzero(dropped).tolist()]
    report.left_out.append(f"a summary or a footer, on {'line' if len(lines) == 1 else 'lines'} {listed(lines)}")
    return table.rows(~dropped)


def _footer_start(table: Table, key: int) -> int:
    """The first row of the footer, or the table's length. `key` is the column in which a row's heading would be."""
    assert table.lines is not None
    start = max(len(table) - LONGEST_FOOTER, 1)
    first, *last = (list(map(tidy, row)) for row in table.cells.iloc[[0, *range(start, len(table))]].to_numpy(object))
    has_summary = any(SUMMARY.fullmatch(_heading(row)) for row in last)
    for at in reversed(range(start, len(table))):
        row = last[at - start]
        is_set_apart = table.lines[at + 1] - table.lines[at] > 1
        is_statistic = (has_summary or is_set_apart) and STATISTIC.fullmatch(bare(_heading(row)))
        if not (is_statistic or _is_summary(row, first, key) or _is_remark(row, first, key, is_set_apart)):
            return at + 1
        # What an earlier row has in the same column is an answer, such as Average, or a name.
        if not NUMBER.fullmatch(_heading(row)) and _heading(row) in table.head(at).words(row.index(_heading(row))):
            return at + 1
    return start


def _heading(row: list[str]) -> str:
    return next(filter(None, row), "")


def _is_summary(row: list[str], first: list[str], key: int) -> bool:
    """It says so, or it has fractions alone where a response has whole numbers and the time at which it was sent."""
    heading, *others = list(filter(None, row)) or [""]
    if SUMMARY.fullmatch(heading):
        return (row.index(heading) <= key or not row[key]) and (not others or any(map(NUMBER.fullmatch, others)))
    if not MOMENT.fullmatch(first[0]) or row[0] or row[key] or not all(map(NUMBER.fullmatch, [heading, *others])):
        return False
    return any(cell and not cell.isdecimal() and above.isdecimal() for cell, above in zip(row, first, strict=True))


def _is_remark(row: list[str], first: list[str], key: int, is_set_apart: bool) -> bool:
    """A line of text, and unlike the name of someone who answered nothing."""
    text, filled = _heading(row), sum(map(bool, row))
    above = first[row.index(text)]
    if not text or filled > 2 or filled >= sum(map(bool, first)) or row.index(text) > key:
        return False
    if NUMBER.fullmatch(text) or MOMENT.fullmatch(text) or agreement(text) is not None or is_no_opinion(text):
        return False
    if REMARK.fullmatch(text) and (MOMENT.fullmatch(above) or not (REMARK.fullmatch(above) or has_address(above))):
        return True
    is_wordier = len(text.split()) > len(above.split()) + 3
    is_id, was_id = (bool(re.fullmatch(r"\S*[\d_@]\S*", own)) for own in (text, above))
    is_out_of_place = bool(MOMENT.fullmatch(above)) or (was_id and " " in text) or (is_set_apart and not is_id)
    return filled == 1 and (is_wordier or is_out_of_place)
