"""The few sentences that open the page. Each sets a step beside the start, so that no simulated outcome is taken for
the agents' own opinions.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from credalsim.argumentation.framework import natural_key
from credalsim.credal.explanation import verdicts
from credalsim.credal.explanation.positions import Members, Row, disputes_of, percent
from credalsim.credal.explanation.verdicts import Votes
from credalsim.credal.explanation.wording import Remark
from credalsim.viewer.runs import groups
from credalsim.viewer.runs.steps import Step
from credalsim.words import counted

NOTICEABLE = 0.01


@dataclass(frozen=True)
class Moment:
    """What the sentences need of one step."""

    step: int
    agents: int
    spread: float
    """The standard deviation of the opinions, as a mean over the arguments."""
    rows: Sequence[Row]
    disputes: list[list[Row]]
    members: Members
    by_group: Mapping[str, groups.Breakdown]
    """By argument. Empty if there is one group, or if their figures are not to be shown."""

    @classmethod
    def of(cls, step: Step, rows: Sequence[Row], by_group: Mapping[str, groups.Breakdown]) -> Moment:
        """From a step and its rows of `arguments`."""
        (summary,), disputes = step.rows("summary"), disputes_of(step.rows("positions"))
        return cls(step.number, summary["agents"], summary["spread"], rows, disputes, step.members, by_group)

    @cached_property
    def by_argument(self) -> dict[str, Row]:
        """The same rows."""
        return {row["argument"]: row for row in self.rows}

    @cached_property
    def lists(self) -> dict[str, list[Row]]:
        """The arguments with each verdict, and those that divide the group."""
        found = {verdict: verdicts.with_verdict(verdict, self.rows, self.agents) for verdict in verdicts.VERBS}
        return found | {"divided": verdicts.divided(self.rows)}

    @cached_property
    def opposed(self) -> dict[str, groups.Breakdown]:
        """The arguments on which the groups lean opposite ways, the clearest first."""
        return groups.opposed(self.by_group)


def in_short(now: Moment, start: Moment) -> dict[str, Remark]:
    """A remark for each question that the step has an answer to."""
    if not verdicts.has_verdicts(now.rows):
        leaders = [row["argument"] for row in now.rows if row["rank"] == 1]
        lacking = "An earlier version of credalsim saved this run, without verdicts. Run it again to get them."
        return {"first": (leaders or "Nothing", f". {lacking}")}
    found = {verdict: _decided(verdict, now, start) for verdict in ("accepted", "rejected")}
    found["divided"] = _divided(now, start)
    if now.opposed or start.opposed:
        found["groups"] = _between_groups(now, start)
    if now.disputes:
        found["disputes"] = _closest_dispute(now, start)
    if now.step:
        found["changed"] = _changed(now, start)
    return found


def _votes(row: Row, start: Moment) -> str:
    votes, then = str(Votes.of(row)), str(Votes.of(start.by_argument.get(row["argument"], row)))
    return f" ({votes})." if votes == then else f" ({votes}; at the start {then})."


def _leaders[T](ordered: Sequence[T], key: Callable[[T], object]) -> list[T]:
    """The first, and all that tie with it."""
    first = key(ordered[0])
    return [ordered[0], *(item for item in ordered[1:] if key(item) == first)]


def _names(rows: Sequence[Row]) -> list[str]:
    return [row["argument"] for row in rows]


def _decided(verdict: str, now: Moment, start: Moment) -> Remark:
    found, before = now.lists[verdict], len(start.lists[verdict])
    among = f" of {len(start.rows):,}" if len(start.rows) != len(now.rows) else ""
    since = f" ({before or 'none'}{among} at the start)" if before != len(found) else ""
    if not found:
        return (f"Nothing{since}.",)
    count = f"{len(found):,} of {counted(len(now.rows), 'argument')}{since}"
    firmest = _leaders(found, lambda row: (round(row["mean"], 12), row["holders"]))
    if firmest[1:]:
        return f"{count}. Tied as the firmest: ", _names(firmest), "."
    return f"{count}{', most firmly' if found[1:] else ':'} ", _names(firmest), _votes(found[0], start)


def _divided(now: Moment, start: Moment) -> Remark:
    def most_divided(found: Sequence[Row]) -> Remark:
        count, leaders = counted(len(found), "argument"), _leaders(found, lambda row: Votes.of(row).minority)
        if leaders[1:]:
            minority = counted(Votes.of(found[0]).minority, "agent")
            return f"{count}, with the largest minority ({minority}) on each of ", _names(leaders), "."
        opening = f"{count}, with the largest minority on " if found[1:] else f"{count}: "
        return opening, _names(leaders), _votes(found[0], start)

    if now.lists["divided"]:
        return most_divided(now.lists["divided"])
    if start.lists["divided"]:
        return "Nothing any longer. At the start it was divided on ", *most_divided(start.lists["divided"])
    return ("Nothing.",)


def _between_groups(now: Moment, start: Moment) -> Remark:
    opposed = now.opposed or start.opposed
    opening = "They lean opposite ways" if now.opposed else "They no longer lean opposite ways. At the start they did"
    count = f"{opening} on {counted(len(opposed), 'argument')}"
    clearest = _leaders(list(opposed), lambda argument: groups.separation(opposed[argument]))
    if clearest[1:]:
        return f"{count}. Tied as the clearest: ", clearest, "."
    votes = "; ".join(f"{group}: {own}" for group, own in opposed[clearest[0]])
    return f"{count}{', most clearly' if len(opposed) > 1 else ':'} ", clearest, f" ({votes})."


def _closest_dispute(now: Moment, start: Moment) -> Remark:
    def split(moment: Moment, verb: str) -> Remark:
        parts: list[str | list[str]] = []
        for row in moment.disputes[0][:2]:
            members = sorted(moment.members[row["extension"]], key=natural_key)
            parts += [f"{', and ' if parts else ''}{percent(row['share'])} {verb} ", members or "none of its arguments"]
        return *parts, "."

    def is_split(moment: Moment) -> bool:
        return bool(moment.disputes and moment.disputes[0][1]["share"] > 0)

    def closest(moment: Moment) -> str:
        leaders = _leaders([sides[0] for sides in moment.disputes], lambda row: round(row["share"], 12))
        return "one of the closest" if len({row["dispute"] for row in leaders}) > 1 else "the closest"

    count = len({sides[0]["dispute"] for sides in now.disputes})
    opening = f"{count:,} between arguments that attack each other. "
    if is_split(now):
        return f"{opening}{f'In {closest(now)}, ' if count > 1 else ''}", *split(now, "side with")
    if not now.disputes[0][0]["voters"]:
        return (f"{opening}Nobody has an opinion there.",)
    agreed = f"{opening}{'In each, everyone' if count > 1 else 'Everyone'} with an opinion takes the same side."
    if is_split(start):
        return f"{agreed} {f'In {closest(start)} at' if count > 1 else 'At'} the start, ", *split(start, "sided with")
    return (agreed,)


def changed_verdicts(now: Moment, start: Moment) -> list[Row]:
    """Reversals first, then by how far the mean opinion has moved, and then the most widely held."""

    def weight(row: Row) -> tuple[bool, float, int]:
        before = start.by_argument[row["argument"]]
        shift = abs(row["mean"] - before["mean"]) if row["holders"] and before["holders"] else 0
        return _is_reversed(row, start), round(shift, 1), row["holders"]

    return sorted(verdicts.changed(now.rows, start.by_argument), key=weight, reverse=True)


def _is_reversed(row: Row, start: Moment) -> bool:
    return "open" not in (row["verdict"], start.by_argument[row["argument"]]["verdict"])


def _changed(now: Moment, start: Moment) -> Remark:
    parts: list[str | list[str]] = ["No verdict of the start."]
    if changed := changed_verdicts(now, start):
        row, reversals = changed[0], sum(_is_reversed(own, start) for own in changed)
        count = f"{len(changed):,} verdicts, {reversals or 'none'} of them reversed. One is "
        before = start.by_argument[row["argument"]]["verdict"]
        turn = f", which was {before} and is now {row['verdict']}."
        parts = [count if changed[1:] else "1 verdict: ", [row["argument"]], turn]
    for words, one, other in ((" New: ", now, start), (" Withdrawn: ", start, now)):
        if names := [argument for argument in one.by_argument if argument not in other.by_argument]:
            parts += [words, names, "."]
    return *parts, _agreement(now, start)


def _agreement(now: Moment, start: Moment) -> str:
    if not abs(now.spread - start.spread) >= NOTICEABLE:
        return ""
    direction = "drawn together" if now.spread < start.spread else "moved apart"
    change = f"from {start.spread:.2f} to {now.spread:.2f}"
    return f" Opinions have {direction}: on average, their standard deviation went {change}."
