"""Whether people's answers can be followed from one round to the next."""

from itertools import pairwise

import pandas as pd

from credalsim.errors import InputError, Problem
from credalsim.experiments.fitting.layout import Layout
from credalsim.io.table import Table
from credalsim.words import counted, listed


def check_answers(frame: pd.DataFrame, table: Table, layout: Layout) -> None:
    """Raise InputError for the first fault, with its place and its cure."""
    _check_panels(frame, table, layout)
    _check_repeats(frame, table, layout)
    _check_rounds(frame, table)
    for item in frame.groupby("item", observed=True)["truth"].nunique().loc[lambda count: count > 1].index:
        raise InputError(Problem(table.source, f"the item {item} has more than one truth"))


def _check_panels(frame: pd.DataFrame, table: Table, layout: Layout) -> None:
    seats = frame.drop_duplicates(["person", "panel"])
    again = seats[seats.duplicated("person")]
    if again.empty:
        return
    person, panel, row = again.iloc[0][["person", "panel", "row"]]
    first = seats[seats["person"] == person].iloc[0]
    cause = f"{person} is in the panel {panel} here, but in {first['panel']} at {table.place(first['row'])}"
    if (people := again["person"].nunique()) > 1:
        cause += f", and {people:,} people in all are in two"
    titles = ",".join(table.header[position] for position in (layout.roles["panel"], *layout.person))
    cure = f"correct it, or give --person {titles} if a name stands for someone else in each panel"
    raise InputError(Problem(table.place(row), f"{cause}; {cure}"))


def _check_repeats(frame: pd.DataFrame, table: Table, layout: Layout) -> None:
    repeats = frame[frame.duplicated(["person", "item", "round"])]
    if repeats.empty:
        return
    person, item, round_, row = repeats.iloc[0][["person", "item", "round", "row"]]
    cause = f"{person} already has a value on {item} in round {round_}"
    if len(repeats) > 1:
        cause += f", and {counted(len(repeats), 'value')} in all repeat one"
    cure = "remove the repeat, or keep one kind of answer with --where COLUMN=VALUE"
    if unnamed := [f"--{role}" for role in ("item", "panel") if role not in layout.roles]:
        cure += f", or name the {' or '.join(unnamed)} column"
    raise InputError(Problem(table.place(row), f"{cause}; {cure}"))


def _check_rounds(frame: pd.DataFrame, table: Table) -> None:
    rounds = frame["round"].cat.categories.tolist()
    if len(rounds) < 2:
        raise InputError(Problem(table.source, f"a fit needs two rounds or more, and this has only {rounds[0]}"))
    for earlier, later in pairwise(rounds):
        before, after = frame[frame["round"] == earlier], frame[frame["round"] == later]
        if not before.merge(after, on=["person", "item"]).empty:
            continue
        if after["person"].isin(before["person"]).any():
            cause, role = f"nobody answered the same item in the rounds {earlier} and {later}", "item"
        else:
            cause, role = f"the rounds {earlier} and {later} have nobody in common", "person"
        names = (listed(list(own[role].unique()), 3) for own in (before, after))
        cause += ": one has {}, and the other {}".format(*names)
        cure = f"give as --{role} a column that is the same in every round, or choose other --rounds"
        raise InputError(Problem(table.place(after["row"].iloc[0]), f"{cause}; {cure}"))
