"""People's answers over rounds of discussion, read from a table of any layout into one long frame."""

import re
import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from credalsim._kernels.arrays import Floats, Ints
from credalsim.errors import CredalsimWarning, InputError, Problem, raise_if_any, unknown
from credalsim.experiments.fitting.consistency import check_answers
from credalsim.experiments.fitting.keys import AnswerKeys, Scales, read_scales
from credalsim.experiments.fitting.layout import USUAL_TITLES, Layout, find_layout
from credalsim.experiments.fitting.rounds import in_order
from credalsim.io import values
from credalsim.io.addresses import has_address, without_emails
from credalsim.io.blocks import checked
from credalsim.io.import_report import ImportReport
from credalsim.io.ratings import BLANKS, Ratings
from credalsim.io.sheets import read_table
from credalsim.io.surveys.columns import person_names
from credalsim.io.surveys.faults import cell_problems
from credalsim.io.surveys.rows import responses
from credalsim.io.surveys.scales import choose_ratings
from credalsim.io.table import NAME_TITLES, Table, frame_table
from credalsim.words import listed

ONLY_PANEL = "all"

type Labels = pd.Categorical[Any]


class Answers(NamedTuple):
    """What was read."""

    frame: pd.DataFrame
    """A row per answer: the categories `panel`, `person`, `item` and `round`, and `value`, `truth` and `row`."""
    texts: dict[str, str]
    """The questions, for the items that have one."""
    blanks: int
    report: ImportReport
    name: str


def read_answers(source: pd.DataFrame | str | PathLike[str], keys: AnswerKeys, scales: Scales | None) -> Answers:
    """Read a table or its file, with the same scales and the same care as `import`."""
    report, (survey_title, scale_of) = ImportReport(), (None, None) if scales is None else read_scales(scales)
    keys = keys.model_copy(update={"survey": keys.survey or survey_title})
    if scale_of is not None and (keys.scale or not keys.survey):
        raise InputError(
            Problem("", "`scales` takes the place of `scale`, and needs the column of surveys as `survey`")
        )
    table = responses(_open(source, keys), keys.where, report)
    if not len(table):
        raise InputError(Problem(table.source, "there are no rows under the header"))
    layout = find_layout(table, keys, report)
    table = _in_rounds(table, layout, keys.rounds)
    surveys = _labels(table, layout.roles.get("survey"), "")
    shares = _shares(table, list(layout.answers), keys, surveys, scale_of, report)
    rows, columns = np.nonzero(~np.isnan(shares))
    if not len(rows):
        raise InputError(Problem(table.source, "every answer is blank"))

    frame = pd.DataFrame({"value": shares[rows, columns], "row": rows})
    by_title = dict(zip(("item", "round"), zip(*layout.answers.values(), strict=True), strict=True))
    for role in ("panel", "item", "round"):
        parts = [pd.Categorical(by_title[role])[columns]] if all(by_title.get(role, [None])) else []
        if role in layout.roles or not parts:
            labels = _labels(table, layout.roles.get(role), ONLY_PANEL)
            parts.insert(0, (_as_panels(labels) if role == "panel" else labels)[rows])
        frame[role] = _joined(table, role, parts, rows)
    frame["person"] = _joined(table, "person", [own[rows] for own in _people(table, layout, report)], rows)
    if "survey" in layout.roles:
        _tell_surveys_apart(frame, _joined(table, "survey", [surveys[rows]], rows), table)
    frame["round"] = frame["round"].cat.set_categories(_order(frame["round"], keys.rounds, table, layout))
    frame["truth"] = _truths(table, layout.roles["truth"], rows) if "truth" in layout.roles else np.nan
    check_answers(frame, table, layout)

    items = frame["item"].cat.categories.tolist()
    report.read.append(f"the item{'s' * (len(items) > 1)} {listed(items, 12)}")
    for role in ("person", "panel", "item"):
        report.note_look_alikes(frame[role].cat.categories)
    sizes = frame.groupby("panel", observed=True)["person"].nunique()
    if alone := sizes.index[sizes == 1].tolist():
        report.assumed.append(f"these panels have one member, who hears nobody: {listed(alone)}")
    texts = {own.item: table.texts.get(table.header[at]) for at, own in reversed(layout.answers.items())}
    name = "panels" if isinstance(source, pd.DataFrame) else Path(source).stem
    texts_of_items = {item: text for item in items if (text := texts.get(item))}
    return Answers(frame, texts_of_items, _count_blanks(shares, surveys), report, name)


def _open(source: pd.DataFrame | str | PathLike[str], keys: AnswerKeys) -> Table:
    if isinstance(source, pd.DataFrame):
        has_named_index = all(name is not None and name not in source.columns for name in source.index.names)
        return frame_table(source.reset_index() if has_named_index else source, "the table")
    expected = [*filter(None, (getattr(keys, role) for role in USUAL_TITLES)), *keys.where]
    # A number would make a row of data look like the header.
    expected += [name for name in keys.rounds or () if not values.NUMBER.fullmatch(name)]
    usual = [*NAME_TITLES, *(title for titles in USUAL_TITLES.values() for title in titles)]
    return read_table(Path(source).expanduser(), expected, titles=[*usual, *expected], sheet=keys.sheet)


def _labels(table: Table, position: int | None, otherwise: str) -> Labels:
    """Each row's text in a column, or its label where the file has one for it."""
    if position is None:
        return pd.Categorical.from_codes(np.zeros(len(table), np.int64), pd.Index([otherwise]))
    codes, texts = table.distinct(position)
    return pd.Categorical([table.labels_of(position).get(text) or text for text in texts])[codes]


def _as_panels(labels: Labels) -> Labels:
    """Those marked NA did not sit together, and 1, 01, 1.0 and 1E+00 are one table."""

    def name(text: str) -> str:
        whole = re.fullmatch(r"(\d{1,18})([.,]0)?", values.without_exponent(text))
        return "" if text.casefold() in BLANKS else str(int(whole[1])) if whole else text

    return pd.Categorical(list(map(name, labels.categories)))[labels.codes]


def _in_rounds(table: Table, layout: Layout, rounds: Sequence[str] | None) -> Table:
    """Without the rows of other rounds, whose cells need not be sound."""
    if rounds is None or "round" not in layout.roles:
        return table
    return responses(table, {table.header[layout.roles["round"]]: rounds}, ImportReport())


def _shares(
    table: Table,
    columns: list[int],
    keys: AnswerKeys,
    surveys: Labels,
    scale_of: Mapping[str, Any] | None,
    report: ImportReport,
) -> Floats:
    """Rows x columns, as probabilities. Each survey has its own scale."""
    shares = np.empty((len(table), len(columns)))
    for survey in surveys.categories:
        rows, given = np.asarray(surveys == survey), keys
        if scale_of is not None:
            if survey not in scale_of:
                cause = f"the survey {survey!r} has no scale; add it to `scales`, or leave it out with --where"
                raise InputError(Problem(table.place(rows.argmax()), cause))
            given = keys.model_copy(update={"scale": checked(Ratings, {"scale": scale_of[survey]}, survey).scale})
        own = table if rows.all() else table.rows(rows)
        ratings = choose_ratings(own, columns, given, report)
        shares[rows], faulty = ratings.read(own, columns)
        raise_if_any(cell_problems(own, columns, faulty, ratings))
        low, high = given.scale or (0, 1)
        if low == 0 and high >= 10 and 0 < np.nanmax(shares[rows], initial=0) * high <= 1:
            warnings.warn(f"no value is above 1, though the scale is {high:g}", CredalsimWarning, stacklevel=4)
        if ratings.values != given.values:
            report.chosen.append(", ".join(f"{word} is {share:.3g}" for word, share in ratings.values.items()))
    return shares


def _people(table: Table, layout: Layout, report: ImportReport) -> list[Labels]:
    if not layout.person:
        return [pd.Categorical([f"person-{row + 1}" for row in range(len(table))])]
    columns = (person_names(table, position, report) for position in layout.person)
    return [pd.Categorical.from_codes(codes, pd.Index(names)) for codes, names in columns]


def _joined(table: Table, role: str, parts: Sequence[Labels], rows: Ints) -> Labels:
    """Names from one part or several, in an order that the table's own does not affect."""
    for part in parts:
        if "" in part.categories and (blank := np.flatnonzero(part == "")).size:
            cause = f"the {role} is blank, or has a mark such as NA; fill it in, or leave such rows out with --where"
            raise InputError(Problem(table.place(rows[blank[0]]), cause))
    combined = np.ravel_multi_index([part.codes for part in parts], [len(part.categories) for part in parts])
    _, firsts, codes = np.unique(combined, return_index=True, return_inverse=True)
    names = list(map(" ".join, zip(*(part[firsts] for part in parts), strict=True)))
    is_private = (lambda name: without_emails(name) != name) if role == "item" else has_address
    if (
        role != "person"
        and (private := next((at for at, name in enumerate(names) if is_private(name)), None)) is not None
    ):
        cause = f"an e-mail or IP address cannot name the {role}; give another column as --{role}"
        raise InputError(Problem(table.place(rows[firsts[private]]), cause))
    return pd.Categorical(names, sorted(set(names), key=_naturally))[codes]


def _naturally(name: str) -> tuple[list[tuple[int, str]], str]:
    """C2 comes before C10."""
    return [(len(part), part) if part.isdecimal() else (0, part) for part in re.split(r"(\d+)", name)], name


def _tell_surveys_apart(frame: pd.DataFrame, surveys: Labels, table: Table) -> None:
    """Where a name recurs in another survey, it stands for something else, and so each gets its survey's in front."""
    for role in ("panel", "person", "item"):
        own = pd.Categorical(frame[role])
        qualified = _joined(table, role, [surveys, own], frame["row"].to_numpy())
        if len(qualified.categories) > len(own.categories):
            frame[role] = qualified


def _order(rounds: pd.Series[str], stated: Sequence[str] | None, table: Table, layout: Layout) -> list[str]:
    """Rounds with labels go by their codes, and can be stated by either."""
    present = list(rounds.unique())
    labels = table.labels_of(layout.roles["round"]) if "round" in layout.roles else {}
    code_of = {label: code for code, label in labels.items()}
    by_code = {code_of.get(name, name): name for name in present}
    if stated is None:
        try:
            return [by_code[code] for code in in_order(list(by_code))]
        except ValueError as error:
            raise InputError(Problem(table.source, str(error))) from None
    spelling = {values.without_exponent(code): name for code, name in by_code.items()}
    spelling |= {own.casefold(): name for code, name in by_code.items() for own in (code, name)}
    for name in stated:
        if name.casefold() not in spelling:
            raise InputError(Problem(table.source, f"--rounds: {unknown('round', name, present)}"))
    return list(dict.fromkeys(spelling[name.casefold()] for name in stated))


def _truths(table: Table, position: int, rows: Ints) -> Floats:
    answered = table.rows(np.isin(np.arange(len(table)), rows))
    truths = answered.read(position, lambda text: values.probability(values.TRUTH_WORDS.get(text.lower(), text)))
    return np.array(truths)[np.unique(rows, return_inverse=True)[1]]


def _count_blanks(shares: Floats, surveys: Labels) -> int:
    """A column that is blank throughout a survey was not asked there."""
    blanks = (np.isnan(shares[surveys == survey]) for survey in surveys.categories)
    return sum(int(own[:, ~own.all(axis=0)].sum()) for own in blanks)
