"""Disputes in words: which sides there are, and how the agents divide among them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import isnan
from operator import itemgetter
from typing import Any

from credalsim.argumentation.framework import natural_key
from credalsim.credal.explanation.records import Reason
from credalsim.words import counted, cut, listed, told_apart

MOST_SIDES, MOST_DISPUTES = 3, 5
MEANING = (
    "In a dispute, arguments attack each other so that logic alone cannot choose. A side is a set of them that can "
    "be held together. Each agent with an opinion there takes the side that fits it best, however slightly, and "
    "splits in a tie."
)
Row = Mapping[str, Any]
Members = Mapping[str, frozenset[str]]
_dispute = itemgetter("semantics", "dispute")


def named_by_members(sides: Sequence[Row], members: Members, most: int = 6) -> dict[str, str]:
    """By label, such as "{s4, s33}", or "none of them" for the position that accepts nothing.

    A side with over `most` members is named by what tells it from the others.
    """
    sets = {row["extension"]: sorted(members[row["extension"]], key=natural_key) for row in sides}
    names = {name: cut(name, 40) for own in sets.values() for name in own}
    if len(set(names.values())) == len(names):
        sets = {label: [names[name] for name in own] for label, own in sets.items()}
    phrases = told_apart(sets, most)
    return {label: f"{{{phrases[label]}}}" if own else "none of them" for label, own in sets.items()}


def percent(share: float) -> str:
    """Rounded, but never to all or to none unless it is so."""
    if isnan(share):
        return "-"
    if 1e-9 < share < 0.005 or 0.995 <= share < 1 - 1e-9:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"


def disputes_of(rows: Sequence[Row]) -> list[list[Row]]:
    """One step's rows of the positions table by dispute, each with its leading side first, and the most divided first.

    A dispute with one position is left out, as is one that an earlier semantics has with the same positions.
    """
    found: dict[tuple[str, ...], list[Row]] = {}
    for _, same in groupby(rows, key=_dispute):
        sides = list(same)
        if len(sides) > 1:
            found.setdefault(tuple(row["extension"] for row in sides), sorted(sides, key=_by_share))
    return sorted(found.values(), key=lambda sides: -_by_share(sides[0]))


def _by_share(row: Row) -> float:
    """A key that sorts the greatest share first."""
    return -2.0 if isnan(row["share"]) else -round(float(row["share"]), 12)


def division(sides: Sequence[Row], members: Members) -> str:
    """How one dispute's voters divide, as a clause."""
    if not sides[0]["voters"]:
        return f"in the dispute {sides[0]['dispute']} nobody has an opinion"
    names = named_by_members(sides, members)
    shares = [f"{percent(row['share'])} take {names[row['extension']]}" for row in sides[:MOST_SIDES]]
    rest = f", and there are {counted(len(sides) - MOST_SIDES, 'more side')}" if len(sides) > MOST_SIDES else ""
    voters = counted(int(sides[0]["voters"]), "agent")
    return f"of {voters} in the dispute {sides[0]['dispute']}, {'; '.join(shares)}{rest}"


def on_argument(argument: str, rows: Sequence[Row], members: Members) -> Iterator[str]:
    """The dispute in which an argument is on some sides, if there is one."""
    for sides in disputes_of(rows):
        if any(argument in members[row["extension"]] for row in sides):
            yield f"{argument} is disputed: {division(sides, members)}."
            return


def on_position(label: str, rows: Sequence[Row], members: Members) -> Iterator[str]:
    """A position's share, and its rivals'."""
    own = next(row for row in rows if row["extension"] == label)
    rivals = [row for row in rows if _dispute(row) == _dispute(own)]
    yield (
        f"{label} is the position {named_by_members(rivals, members)[label]}, with a share of {percent(own['share'])}: "
        f"{division(sorted(rivals, key=_by_share), members)}."
    )


def on_extension(label: str, semantics: str, rows: Sequence[Row], members: Members) -> Iterator[str]:
    """The side that a whole extension takes in each dispute, the least popular first."""
    taken = []
    names: dict[str, str] = {}
    for sides in disputes_of([row for row in rows if row["semantics"] == semantics]):
        inside = [row for row in sides if members[row["extension"]] <= members[label]]
        taken.append(max(inside, key=lambda row: len(members[row["extension"]])))
        names |= named_by_members(sides, members)
    if taken:
        taken.sort(key=_by_share, reverse=True)
        sides_taken = [f"{names[row['extension']]} ({percent(row['share'])})" for row in taken]
        yield (
            f"{label} takes a side in {counted(len(taken), 'dispute')}, each shown with the share of agents who take "
            f"it: {listed(sides_taken, MOST_DISPUTES)}."
        )


def under_one_semantics(labels: Sequence[str], rows: Sequence[Row]) -> Sequence[Row]:
    """The rows of the first semantics that has all these positions, or else all the rows.

    A share depends on the position's rivals, and so on the semantics.
    """
    for _, same in groupby(rows, key=itemgetter("semantics")):
        own = list(same)
        if {row["extension"] for row in own}.issuperset(labels):
            return own
    return rows


def contrast(one: Row | None, other: Row | None) -> list[Reason]:
    """Why one position is ahead of another. There is no reason unless both are in one dispute."""
    if one is None or other is None or _dispute(one) != _dispute(other):
        return []
    ahead, behind = sorted((one, other), key=_by_share)
    predicate = "tied" if _by_share(one) == _by_share(other) else "taken_by_more"
    return [Reason(predicate, ahead["extension"], behind["extension"])]
