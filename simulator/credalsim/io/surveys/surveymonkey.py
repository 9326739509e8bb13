"""SurveyMonkey's two header rows: each question over its first column, and under it what each column holds."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from credalsim.errors import InputError, Problem
from credalsim.io.surveys.answers import agreement
from credalsim.io.surveys.platforms import PLATFORM_TITLES, bare
from credalsim.io.table import Table, tidy

# Under a question that has one column.
WHOLE_ANSWER = {"response", "openendedresponse"}
# How pandas saves a blank title.
UNNAMED = re.compile(r"Unnamed: \d+")


def with_subtitles_merged(table: Table) -> Table:
    """A table with one header row, if it had SurveyMonkey's two. Any other table is returned as it is.

    A row of a matrix is titled by its own words, and has its question in front only where two would be the same.
    """
    if table.lines is None or not len(table):
        return table
    subtitles, *later = (list(map(tidy, row)) for row in table.cells.iloc[:2].to_numpy(object))
    if not _are_subtitles(table.header, subtitles, later):
        return table
    table = table.rows(np.arange(len(table)) > 0)
    written = ["" if UNNAMED.fullmatch(title) else title for title in table.header]
    questions = written.copy()
    for position in range(1, len(questions)):
        questions[position] = questions[position] or questions[position - 1]
    parts = ["" if bare(subtitle) in WHOLE_ANSWER else subtitle for subtitle in subtitles]
    _refuse_expanded(table, questions, parts)
    # A column with nothing in either row belongs to no question.
    questions = [own if title or sub else "" for own, title, sub in zip(questions, written, subtitles, strict=True)]
    short = [part or question for question, part in zip(questions, parts, strict=True)]
    full = [" - ".join(filter(None, pair)) for pair in zip(questions, parts, strict=True)]
    uses = Counter(map(str.casefold, short))
    header = [own if uses[own.casefold()] == 1 else whole for own, whole in zip(short, full, strict=True)]
    return replace(table, header=header, texts=dict(zip(header, full, strict=True)))


def _are_subtitles(header: list[str], row: list[str], later: list[list[str]]) -> bool:
    """Whether a row is no response: it lacks the ids and dates, which the next row has unless they were cleared."""
    titles, cells = list(map(bare, header)), set(map(bare, row))
    own = [at for at, title in enumerate(titles) if title in PLATFORM_TITLES or title == "respondentid"]
    if any(row[at] for at in own):
        return False
    if "openendedresponse" in cells or (own and "response" in cells):
        return True
    is_laid_out = "collectorid" in titles or ("respondentid" in titles and "" in header[1:])
    return is_laid_out and any(response[at] for response in later for at in own)


def _refuse_expanded(table: Table, questions: list[str], parts: list[str]) -> None:
    """An expanded export has a column for each point of a scale, and each would pass for an argument."""

    def is_scale_point(position: int) -> bool:
        choice = parts[position].rpartition(" - ")[2]
        return agreement(choice) is not None or (choice.isdecimal() and {*table.distinct(position)[1]} <= {"", choice})

    points = Counter(question for position, question in enumerate(questions) if is_scale_point(position))
    if expanded := [question for question, count in points.items() if count > 1]:
        column = questions.index(expanded[0]) + 1
        cause = "each answer to this question has its own column; export from SurveyMonkey with condensed columns"
        raise InputError(Problem(f"{table.place()}, column {column}", cause))
