"""The few sentences that open the page. Each sets a step beside the start, so that no simulated outcome is taken for
the agents' own opinions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from credalsim.argumentation.framework import natural_key
from credalsim.credal.explanation import verdicts
from credalsim.credal.explanation.positions import Members, Row, disputes_of, percent
from credalsim.credal.explanation.verdicts import Votes
from credalsim.credal.explanation.wording import Remark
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

    @classmethod
    def of(cls, step: Step, rows: Sequence[Row]) -> Moment:
        """From a step and its rows of `arguments`."""
        (summary,), disputes = step.rows("summary"), disputes_of(step.rows("positions"))
        return cls(step.number, summary["agents"], summary["spread"], rows, disputes, step.members)

    @cached_property
    def by_argument(self) -> dict[str, Row]:
        """The same rows."""
        return {row["argument"]: row for row in self.rows}

    @cached_property
    def lists(self) -> dict[str, list[Row]]:
        """The arguments with each verdict, and those that divide the group."""
        found = {verdict: verdicts.with_verdict(verdict, self.rows, self.agents) for verdict in verdicts.VERBS}
        return found | {"divided": verdicts.divided(self.rows)}


def in_short(now: Moment, start: Moment) -> dict[str, Remark]:
    """A remark for each question that the step has an answer to."""
    if not verdicts.has_verdicts(now.rows):
        leaders = [row["argument"] for row in now.rows if row["rank"] == 1]
        lacking = "An earlier version of credalsim saved this run, without verdicts. Run it again to get them."
        return {"first": (leaders or "Nothing", f". {lacking}")}
    found = {verdict: _decided(verdict, now, start) for verdict in ("accepted", "rejected")}
    found["divided"] = _divided(now, start)
    if now.disputes:
        found["disputes"] = _closest_dispute(now, start)
    if now.step:
        found["changed"] = _changed(now, start)
    return found


def _votes(row: Row, start: Moment) -> str:
    votes, then = str(Votes.of(row)), str(Votes.of(start.by_argument.get(row["argument"], row)))
    return f" ({votes})." if votes == then else f" ({votes}; at the start {then})."


def _decided(verdict: str, now: Moment, start: Moment) -> Remark:
    if not (found := now.lists[verdict]):
        return ("Nothing.",)
    count = f"{len(found):,} of {counted(len(now.rows), 'argument')}{', most firmly' if len(found) > 1 else ':'} "
    return count, [found[0]["argument"]], _votes(found[0], start)


def _divided(now: Moment, start: Moment) -> Remark:
    def most_divided(found: Sequence[Row]) -> Remark:
        count = f"{counted(len(found), 'argument')}{', above all' if len(found) > 1 else ':'} "
        return count, [found[0]["argument"]], _votes(found[0], start)

    if now.lists["divided"]:
        return most_divided(now.lists["divided"])
    if start.lists["divided"]:
        return "Nothing any longer. At the start it was divided on ", *most_divided(start.lists["divided"])
    return ("Nothing.",)


def _closest_dispute(now: Moment, start: Moment) -> Remark:
    def split(moment: Moment, verb: str) -> Remark:
        parts: list[str | list[str]] = []
        for row in moment.disputes[0][:2]:
            members = sorted(moment.members[row["extension"]], key=natural_key)
            parts += [f"{', and ' if parts else ''}{percent(row['share'])} {verb} ", members or "none of its arguments"]
        return *parts, "."

    def is_split(moment: Moment) -> bool:
        return bool(moment.disputes and moment.disputes[0][1]["share"] > 0)

    count = len({sides[0]["dispute"] for sides in now.disputes})
    opening = f"{count:,} between arguments that attack each other. "
    if is_split(now):
        return f"{opening}{'In the closest, ' if count > 1 else ''}", *split(now, "side with")
    if not now.disputes[0][0]["voters"]:
        return (f"{opening}Nobody has an opinion there.",)
    agreed = f"{opening}{'In each, everyone' if count > 1 else 'Everyone'} with an opinion takes the same side."
    if is_split(start):
        return f"{agreed} {'In the closest at' if count > 1 else 'At'} the start, ", *split(start, "sided with")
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
