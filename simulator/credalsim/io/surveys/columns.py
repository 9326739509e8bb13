"""Which of a survey's columns are bookkeeping, which names the people, and which hold ratings."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from credalsim.errors import InputError, Problem, raise_if_any, unknown
from credalsim.io.addresses import Pseudonyms, has_address
from credalsim.io.import_report import ImportReport
from credalsim.io.ratings import BLANKS, Ratings
from credalsim.io.surveys.answers import PLAIN, agreement, are_a_scale, is_no_opinion
from credalsim.io.surveys.platforms import PLATFORM_TITLES, bare, is_export
from credalsim.io.table import FEW, NAME_TITLES, Table, folded, merged
from credalsim.io.values import NUMBER

ID_TITLES = (
    *("responseid", "respondentid", "participantid", "personid", "subjectid", "userid", "caseid", "respid"),
    *("pnum", "idno"),
)
BOOKKEEPING = re.compile(
    r"timestamp|(start|end|completion|lastmodified)time|(your)?emailaddress|(your)?email|ip|username|totalscore"
    r"|(first|last|sur)name|(tele)?phone(number)?|latitude|longitude|prolificpid|(worker|assignment|hit|collector)id"
    r"|duration(in)?(seconds|secs?|s|minutes|mins?)?|timetaken|responsetime"
)
# Timers, display orders, fraud scores, quiz scores and the participant's attributes.
IN_AN_EXPORT = re.compile(
    r".*[_ ](first.?click|last.?click|page.?submit|click.?count|nps.group)|(?-i:.*_TEXT|.*_DO(_.*)?|SC\d+)"
    r"|q[_ ]?(recaptcha|relevant.?id|total.?duration|ballot|terminate|straightlining|unanswered|duplicate).*"
    r"|group.?time\d+|(group|question) time:.*|attribute_\d+|.*\[(other|comment)\]",
    re.IGNORECASE,
)
BACKGROUND = re.compile(
    r"(whatis)?(your)?(age|gender|sex|yearofbirth|birthyear|zipcode|zip|postcode|postalcode)(inyears)?|howoldareyou"
    r"|(group|panel|wave|round|stage|session|study)(id|no|number)?|(survey|sample|sampling)weight|weight"
)
CONSENT = re.compile(r"consent|to (take part|participate)", re.IGNORECASE)
SHARE = re.compile(r"0?[.,]\d+|[01]([.,]0+)?|\d\d?([.,]\d+)? ?%|100 ?%")
MOMENT = re.compile(r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){1,2})([ T,]+\d\d?[:.]\d\d.*)?")
# What a column holds is judged by its first rows.
ROWS_SAMPLED = 200


def bookkeeping_columns(table: Table) -> set[int]:
    """Those that a platform keeps for itself, and those of times, addresses and other personal details."""
    exported, has_timers = is_export(table.header), "interviewtime" in map(bare, table.header)
    top = table.head(ROWS_SAMPLED)

    def is_bookkeeping(position: int, title: str) -> bool:
        is_own = bool(BOOKKEEPING.fullmatch(bare(title))) or bare(title) in PLATFORM_TITLES
        # LimeSurvey times a question Q1 in a column Q1Time.
        is_timer = has_timers and bare(title).endswith("time")
        if exported and (is_own or is_timer or IN_AN_EXPORT.fullmatch(title)):
            return True
        if is_own:
            return not _is_plainly_rated(top, position)
        if not (marked := sum(has_address(word) or bool(MOMENT.fullmatch(word)) for word in top.words(position))):
            return False
        return 2 * marked > sum(cell.casefold() not in BLANKS for cell in top.distinct(position)[1])

    return {position for position, title in enumerate(table.header) if is_bookkeeping(position, title)}


def titled_person_column(table: Table, taken: Collection[int] = ()) -> int | None:
    """The column whose title says that it names the people. In an export, a platform's id comes before a name."""
    free = [position for position in range(len(table.header)) if position not in taken]
    named = [position for position in free if folded(table.header[position]) in NAME_TITLES]
    numbered = [position for position in free if bare(table.header[position]) in ID_TITLES]
    return next(iter([*numbered, *named] if is_export(table.header) else [*named, *numbered]), None)


def person_column(table: Table, taken: Collection[int] = (), given: Ratings | None = None) -> int | None:
    """One with a usual title. Or else the first, unless it holds ratings or is bookkeeping. It is none of `taken`."""
    if (titled := titled_person_column(table, taken)) is not None:
        return titled
    bookkeeping = bookkeeping_columns(table)
    if not table.header or 0 in taken or 0 in bookkeeping or BACKGROUND.fullmatch(bare(table.header[0])):
        return None
    # In a form, a text that some people leave out is a comment.
    if bookkeeping and "" in table.distinct(0)[1]:
        return None
    if not table.header[0]:
        return 0
    given = given or Ratings()
    texts = [text for text in table.distinct(0)[1] if not (given.is_blank(text) or is_no_opinion(text))]
    numbers = list(filter(NUMBER.fullmatch, texts))
    if table.labels_of(0) or not all(map(str.isdecimal, numbers)):
        return None
    if len(numbers) == len(texts):
        counts_rows = len(texts) == len(table) > 2 and all(len(text) < 19 for text in texts)
        return 0 if counts_rows and (np.diff(list(map(int, texts))) == 1).all() else None
    return None if (numbers and len(texts) < len(table) - 1) or _is_in_words(table, 0, given) else 0


def person_names(
    table: Table, position: int, report: ImportReport, pseudonyms: Pseudonyms | None = None
) -> tuple[NDArray[np.intp], list[str]]:
    """As `Table.distinct`, but with a number, such as `person-1`, in place of a name that holds an address."""
    codes, names = table.distinct(position)
    return merged(codes, safe_names(names, pseudonyms or Pseudonyms(), report))


def safe_names(names: list[str], pseudonyms: Pseudonyms, report: ImportReport) -> list[str]:
    """The names without their addresses, and a note if there were any."""
    safe = pseudonyms.of(names)
    if safe is not names:
        report.left_out.append("the e-mail and IP addresses that name people, who are numbered person-1 and so on")
    return safe


def rating_columns(table: Table, among: Iterable[int], given: Ratings) -> list[int]:
    """Those of some columns that hold ratings, and are neither bookkeeping nor background such as age.

    A column with even one number counts, so that a slip in it is reported, unless it is mostly free text. But where
    some columns are in words of agreement and no `scale` is given, only they and plain probabilities count.
    """
    bookkeeping = bookkeeping_columns(table)
    columns = [at for at in among if at not in bookkeeping and not _is_background(table, at)]
    in_words = {at for at in columns if _is_in_words(table, at, given)}
    has_values = are_a_scale(given.values)
    if not given.scale and (in_words or has_values):
        return [at for at in columns if at in in_words or (not has_values and _has_shares(table, at))]
    return [at for at in columns if at in in_words or _is_in_numbers(table, at, given)]


def _is_background(table: Table, position: int) -> bool:
    titles = (table.header[position], table.texts.get(table.header[position], ""))
    if any(map(CONSENT.search, titles)):
        answers = list(table.labels_of(position).values()) or table.words(position)
        if answers and all(agreement(answer) in (PLAIN, -PLAIN, None) for answer in answers):
            return True
    is_titled = any(BACKGROUND.fullmatch(own) or own in ID_TITLES for own in map(bare, titles))
    return is_titled and not _is_plainly_rated(table, position)


def _is_plainly_rated(table: Table, position: int) -> bool:
    """So plainly that a title such as Progress or Weight must be an argument's."""
    return _has_shares(table, position) or _is_in_words(table, position, Ratings())


def _has_shares(table: Table, position: int) -> bool:
    """Whether its numbers are all from 0 to 1, and not just those two."""
    numbers = set(filter(NUMBER.fullmatch, table.distinct(position)[1]))
    return all(map(SHARE.fullmatch, numbers)) and not numbers <= {"0", "1"}


def _is_in_words(table: Table, position: int, given: Ratings) -> bool:
    """Whether it has one of the user's `values`, or else is on an agreement scale, as free text is not."""
    labels = list(table.labels_of(position).values())
    if are_a_scale(given.values):
        return any(map(given.has_value, [*labels, *table.distinct(position)[1]]))
    words = [word for word in labels or table.words(position) if not (given.is_blank(word) or is_no_opinion(word))]
    return 2 * sum(agreement(word) is not None for word in words) >= max(len(words), 1)


def _is_in_numbers(table: Table, position: int, given: Ratings) -> bool:
    """Codes that all have labels, but do not reach across the scale, are categories."""
    labels = table.labels_of(position)
    if labels and given.scale and not {f"{end:g}" for end in given.scale} <= labels.keys():
        rated = {code for code, label in labels.items() if not (given.names(code, label) or is_no_opinion(label))}
        codes = {code for code in table.distinct(position)[1] if not given.is_blank(code)}
        if rated and codes <= labels.keys():
            return False
    prose = [word for word in table.words(position) if not (given.is_blank(word) or is_no_opinion(word))]
    if len(prose) > FEW and 2 * sum(not NUMBER.match(word) for word in prose) > len(table.distinct(position)[1]):
        return False
    return table.has_numbers(position)


def chosen_columns(table: Table, wanted: Mapping[str, str | None]) -> dict[int, str]:
    """The columns that the user chose, each with its new name or else its title.

    A choice is a title, a pattern such as `Q1_*`, a run such as `C1..C20`, or several of those with commas between.
    """
    chosen: dict[int, str] = {}
    problems = []
    for choice, name in wanted.items():
        parts = [choice] if _matching(table, choice) else [part.strip() for part in choice.split(",")]
        for part in parts:
            found = _matching(table, part)
            new_name = name if part == parts[-1] else None
            if not found:
                problems.append(Problem(table.place(), unknown("column", part, table.header)))
            elif new_name and len(found) > 1:
                problems.append(Problem(table.place(), f"{part} is {len(found)} columns, so it cannot be {new_name}"))
            chosen |= {at: new_name or chosen.get(at, table.header[at]) for at in found}
    raise_if_any(problems)
    if not chosen:
        raise InputError(Problem(table.place(), "`columns` names no column"))
    return chosen


def _matching(table: Table, choice: str) -> Sequence[int]:
    titles = table.header
    if found := [at for at, title in enumerate(titles) if title == choice]:
        return found
    pattern = re.compile(".*".join(map(re.escape, " ".join(choice.split()).split("*"))), re.IGNORECASE)
    if found := [at for at, title in enumerate(titles) if pattern.fullmatch(title)]:
        return found
    ends = [_matching(table, end.strip()) for end in choice.split("..")] if choice.count("..") == 1 else []
    return range(ends[0][0], ends[1][-1] + 1) if ends and all(ends) else []
