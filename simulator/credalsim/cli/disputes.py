"""A run's disputes on the terminal: the sides, and who takes which."""

from collections.abc import Sequence

from credalsim.argumentation.framework import natural_key
from credalsim.cli.terminal import say, show_columns
from credalsim.credal.explanation.positions import MEANING, Row, disputes_of, percent
from credalsim.credal.explanation.wording import from_logarithm
from credalsim.io.values import CONTROL
from credalsim.results.remarks import rows_at
from credalsim.results.run import Run
from credalsim.words import counted, listed, quoted, told_apart

MOST_GROUPS, MOST_SIDES, MOST_QUOTED, MEMBERS_SHOWN = 4, 4, 3, 12


def show_disputes(run: Run, rows: int, when: str) -> bool:
    """Print the last step's disputes, the most divided first, in about `rows` rows. Return whether there are any."""
    disputes = disputes_of(rows_at(run, "positions", run.last_step))
    if not disputes:
        return False
    sides: list[Row] = []
    members: list[str] = []
    for dispute in disputes:
        if len(sides) < rows:
            shown = dispute[: max(MOST_SIDES, rows // len(disputes))]
            sides += shown
            members += _members(run, shown)
    names = [f"{row['dispute']} ({row['semantics']})" if _has_several(disputes) else row["dispute"] for row in sides]
    columns = {
        "Dispute": [name if name not in names[:place] else "" for place, name in enumerate(names)],
        "Side": [row["extension"] for row in sides],
        **_shares(run, sides),
        "Chance": [_bounds(row) for row in sides],
        "Members": members,
    }
    count = len({dispute[0]["dispute"] for dispute in disputes})
    show_columns(f"{counted(count, 'dispute')}{when}, the most divided first", columns, sum(map(len, disputes)))
    extent = (
        f"with {run.bounding.label}"
        if run.bounding.label
        else "from the agent who gives it least to the one who gives it most"
    )
    since = " An arrow goes from step 0 to now." if any("->" in cell for cell in columns["Taken by"]) else ""
    say(
        f"{MEANING}{since} Chance is that of all a side's arguments holding at once, {extent}; it is lower for a "
        "longer side.",
        "dim",
    )
    return True


def _has_several(disputes: Sequence[Sequence[Row]]) -> bool:
    return len({dispute[0]["semantics"] for dispute in disputes}) > 1


def _shares(run: Run, sides: Sequence[Row]) -> dict[str, list[str]]:
    """Of everyone, with the share at step 0 where there was one; and of each group, if they are few."""
    keys = [(row["semantics"], row["dispute"], row["extension"]) for row in sides]
    labels = [row["extension"] for row in sides]
    index = ["semantics", "dispute", "extension"]
    first = run.table("positions", [0], extension=labels).set_index(index)["share"].to_dict() if run.last_step else {}
    columns = {
        "Taken by": [
            f"{percent(first[key])} -> {percent(row['share'])}" if key in first else percent(row["share"])
            for key, row in zip(keys, sides, strict=True)
        ]
    }
    if len({row["voters"] for row in sides} | {run.summary["agents"].iloc[-1]}) > 1:
        columns["Of"] = [f"{row['voters']:,}" for row in sides]
    if run.resolved["by_group"]:
        groups = run.table("group_positions", [run.last_step], extension=labels).groupby("group", sort=False)
        for name, own in groups if 1 < len(groups) <= MOST_GROUPS else ():
            shares = own.set_index(index)["share"].to_dict()
            columns[f"In {CONTROL.sub(' ', str(name))}"] = [percent(shares[key]) for key in keys]
    return columns


def _bounds(row: Row) -> str:
    if not row["size"] or not row["holders"]:
        return "-"
    return f"[{from_logarithm(row['log_lower'])}, {from_logarithm(row['log_upper'])}]"


def _members(run: Run, sides: Sequence[Row]) -> list[str]:
    """Of the sides of one dispute."""
    sets = {row["extension"]: sorted(run.members[row["extension"]], key=natural_key) for row in sides}
    phrases = told_apart(sets, MEMBERS_SHOWN)

    def with_texts(members: Sequence[str]) -> str:
        return listed([quoted(name, run.framework.texts[name], 70) for name in members]) or "none of them"

    return [with_texts(own) if len(own) <= MOST_QUOTED else phrases[label] for label, own in sets.items()]
