"""How each of the scenario's groups votes, and the arguments on which they lean opposite ways."""

from collections.abc import Mapping, Sequence

from credalsim.credal.explanation.verdicts import Votes
from credalsim.viewer.privacy import SMALLEST_GROUP
from credalsim.viewer.runs.steps import Step

Breakdown = Sequence[tuple[str, Votes]]


def votes_by_group(step: Step) -> Mapping[str, Breakdown]:
    """For each argument, the votes of each group that has an opinion on it."""
    found: dict[str, list[tuple[str, Votes]]] = {}
    columns = ["argument", "group", "holders", "believing", "doubting"]
    for row in step.tables["group_arguments"].select(columns).to_pylist():
        if row["believing"] is not None and row["holders"]:
            found.setdefault(row["argument"], []).append((row["group"], Votes.of(row)))
    return found


def pooled(breakdown: Breakdown, fewest: int) -> Breakdown:
    """With the smallest groups joined until each has the `fewest` holders. Empty if that leaves just one.

    Leaving a small group out would not hide it, since its votes would follow from the others' and the totals.

    >>> votes = [("a", Votes(9, 0, 0)), ("b", Votes(0, 6, 0)), ("c", Votes(1, 0, 0))]
    >>> [f"{group}: {own}" for group, own in pooled(votes, 5)]
    ['a: 9 for, 0 against', 'b and c: 1 for, 6 against']
    """
    groups = dict(breakdown)
    while len(groups) > 1 and min(map(sum, groups.values())) < fewest:
        smallest, other = sorted(groups, key=lambda group: sum(groups[group]))[:2]
        counts = zip(groups.pop(smallest), groups.pop(other), strict=True)
        groups[f"{other} and {smallest}"] = Votes(*map(sum, counts))
    return list(groups.items()) if len(groups) > 1 else []


def opposed(breakdowns: Mapping[str, Breakdown]) -> dict[str, Breakdown]:
    """The arguments on which one group leans for and another against, the clearest first. A few votes make no group."""
    found = {}
    for argument, breakdown in breakdowns.items():
        groups = pooled(breakdown, SMALLEST_GROUP)
        leads = [votes.believers - votes.doubters for _, votes in groups]
        if leads and min(leads) < 0 < max(leads):
            found[argument] = groups
    return dict(sorted(found.items(), key=lambda item: -separation(item[1])))


def separation(breakdown: Breakdown) -> float:
    """The sum of squares between the groups, with a vote as 1, 0 or -1. It grows with the gap and with the votes."""
    leads, sizes = zip(*((votes.believers - votes.doubters, sum(votes)) for _, votes in breakdown), strict=True)
    between = sum(lead**2 / size for lead, size in zip(leads, sizes, strict=True)) - sum(leads) ** 2 / sum(sizes)
    return round(float(between), 9)
