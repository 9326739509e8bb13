"""What the survey platforms put around the answers: their own columns, and further header rows."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from credalsim.io.addresses import EMAIL, without_addresses, without_emails
from credalsim.io.table import Table, tidy

# Titles are compared by their letters and digits alone, so that SPSS's Duration__in_seconds_ is known too.
QUALTRICS = {
    *("startdate", "enddate", "status", "responsetype", "ipaddress", "progress", "durationinseconds", "finished"),
    *("recordeddate", "responseid", "responseset", "recipientlastname", "recipientfirstname", "recipientemail"),
    *("externalreference", "externaldatareference", "locationlatitude", "locationlongitude", "locationaccuracy"),
    *("distributionchannel", "userlanguage"),
}
LIMESURVEY = {
    *("submitdate", "lastpage", "startlanguage", "seed", "token", "startdate", "datestamp", "ipaddr", "refurl"),
    *("datesubmitted", "accesscode", "datestarted", "datelastaction", "referrerurl", "interviewtime", "totaltime"),
}
SURVEYMONKEY = {"collectorid", "datecreated", "datemodified", "customdata", "customdata1", "custom1"}
PLATFORM_TITLES = QUALTRICS | LIMESURVEY | SURVEYMONKEY
# Other tables have these too, so they alone do not show that a table is an export.
EVERYDAY = {"status", "progress", "finished", "seed", "token", "datecreated", "datemodified"}
# LimeSurvey's heading with both the code and the text: `Q1[SQ001]. Your view [The tram will pay]`.
CODE_AND_TEXT = re.compile(r"(\w+(?:\[[^\]]*\])*)\.(?: (.*))?")


def bare(title: str) -> str:
    """A title's letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", title.casefold())


def is_export(titles: Iterable[str]) -> bool:
    """Whether a header has some of a platform's own columns."""
    known = PLATFORM_TITLES.intersection(bare(title.partition(".")[0]) for title in titles)
    return len(known) >= 2 and not known <= EVERYDAY


def with_one_header(table: Table, expected: Collection[str]) -> Table:
    """The table with a short title for each column, and the questions that an export gives as its `texts`.

    A title loses its e-mail addresses, unless the scenario already has it among the `expected` names.
    """
    if table.lines is not None:
        table = _without_question_rows(table)
        if is_export(table.header):
            table = _with_codes_as_titles(table)
    texts = {without_emails(title): without_addresses(text) for title, text in table.texts.items() if text != title}
    # A title that is just an address names someone, as in a matrix of ties, and gets a pseudonym there.
    header = [title if title in expected or EMAIL.fullmatch(title) else without_emails(title) for title in table.header]
    return replace(table, header=header, texts=texts)


def _without_question_rows(table: Table) -> Table:
    """Qualtrics has the questions in a second row, and, except in a workbook, its own ids in a third."""
    first = [list(map(tidy, row)) for row in table.cells.iloc[:2].to_numpy(object).tolist()]
    ids = [row for row, cells in enumerate(first) if any(re.match(r"""\{['"]+ImportId""", cell) for cell in cells)]
    has_questions = ids == [1] or (bool(first) and _are_questions(table.header, first))
    if not (ids or has_questions):
        return table
    texts = {title: text for title, text in zip(table.header, first[0], strict=True) if text and has_questions}
    return replace(table.rows(np.arange(len(table)) > max(ids, default=0)), texts=texts)


def _are_questions(header: list[str], first: list[list[str]]) -> bool:
    """Whether the first row spells the platform's titles out, in English or else in place of a response's id."""
    cells = {
        bare(title): own for title, *own in zip(header, *first, strict=True) if bare(title) in QUALTRICS - EVERYDAY
    }
    is_id = [cell.startswith("R_") for cell in cells.get("responseid", ()) if cell]
    return any(bare(own[0]) == title for title, own in cells.items()) or is_id == [False, True]


def _with_codes_as_titles(table: Table) -> Table:
    parts = [CODE_AND_TEXT.fullmatch(title) for title in table.header]
    if not any(part and bare(part[1]) in LIMESURVEY for part in parts):
        return table
    header = [part[1] if part else title for part, title in zip(parts, table.header, strict=True)]
    return replace(table, header=header, texts={part[1]: part[2] for part in parts if part and part[2]})
