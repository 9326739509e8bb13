"""Verdicts in words: how the agents voted, and what a reader should know of the outcome."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from credalsim.credal.explanation.positions import Row
from credalsim.credal.explanation.wording import Remark
from credalsim.credal.ranking import MOST_UNSEEN

VERBS = {"accepted": "accepts", "rejected": "rejects", "open": "leaves open"}
# A crowd that has all but agreed on 0.499 rejects it unanimously.
BARELY = 0.01
DIVIDED = "the smaller side has at least a third of those who take a side"


class Votes(NamedTuple):
    """How the holders of one argument divide."""

    believers: int
    doubters: int
    undecided: int

    @classmethod
    def of(cls, row: Row) -> Votes:
        """From a row of the `arguments` table."""
        holders = row["holders"]
        believers, doubters = (round(row[side] * holders) if holders else 0 for side in ("believing", "doubting"))
        return cls(believers, doubters, holders - believers - doubters)

    @property
    def minority(self) -> int:
        """The size of the smaller side."""
        return min(self.believers, self.doubters)

    def __str__(self) -> str:
        return f"{self.believers:,} for, {self.doubters:,} against"


def has_verdicts(rows: Sequence[Row]) -> bool:
    """A run saved by 0.3.0 has none."""
    return any(row["verdict"] is not None for row in rows)


def with_verdict(verdict: str, rows: Sequence[Row], agents: int) -> list[Row]:
    """The firmest first, or of open ones the most widely held.

    Firmness goes by the mean opinion, since in a crowd that has come to agree a margin only counts the holders.
    """

    def firmness(row: Row) -> float:
        holders = row["holders"]
        if verdict == "open":
            return float(holders)
        lead = row["mean"] - 0.5 if verdict == "accepted" else 0.5 - row["mean"]
        return round(float(lead * holders / (holders + min(MOST_UNSEEN, agents - holders))), 12)

    return sorted((row for row in rows if row["verdict"] == verdict), key=firmness, reverse=True)


def divided(rows: Sequence[Row]) -> list[Row]:
    """Those that are `DIVIDED`, with the largest minority first."""
    pairs = [(Votes.of(row), row) for row in rows]
    close = [(votes, row) for votes, row in pairs if 3 * votes.minority >= votes.believers + votes.doubters > 0]
    return [row for _, row in sorted(close, key=lambda pair: -pair[0].minority)]


def changed(rows: Sequence[Row], first: Mapping[str, Row]) -> list[Row]:
    """Those whose verdict is not the one in `first`, which has the rows of step 0 by argument."""
    return [row for row in rows if first.get(row["argument"], row)["verdict"] != row["verdict"]]


def on_defence(rows: Sequence[Row], has_attacks: bool) -> Iterator[Remark]:
    """What the group accepts but cannot defend."""
    accepted = [row for row in rows if row["verdict"] == "accepted"]
    if undefended := [row["argument"] for row in accepted if not row["defended"]]:
        yield (
            "Of what it accepts, it cannot defend ",
            undefended,
            ". To be defended, an argument must conflict with none that is accepted, and each of its attackers, even "
            "a rejected one, must be attacked by a defended argument.",
        )
    elif accepted and has_attacks:
        yield ("It can defend all that it accepts.",)


def on_close_calls(rows: Sequence[Row]) -> Iterator[Remark]:
    """The verdicts that are only just reached."""
    if barely := [row["argument"] for row in rows if row["verdict"] != "open" and abs(row["mean"] - 0.5) < BARELY]:
        yield f"Barely decided, with a mean opinion within {BARELY:g} of one half: ", barely, "."


def on_unsaid(private: Collection[str], ever_public: Collection[str], step: int) -> Iterator[Remark]:
    """The arguments that have stayed private."""
    if unsaid := [argument for argument in private if argument not in ever_public]:
        yield f"{'Never put forward' if step else 'Private'}, and so without a verdict: ", unsaid, "."


def on_truth(rows: Sequence[Row], truth: Mapping[str, float], correct: float) -> Iterator[Remark]:
    """How many verdicts are right, given the summary's share of `correct` ones."""
    if judged := [row["verdict"] for row in rows if truth.get(row["argument"], 0.5) != 0.5]:
        right, still_open = round(correct * len(judged)), judged.count("open")
        wrong = len(judged) - right - still_open
        yield (f"Where the truth is given, the verdicts are: {right:,} right, {wrong:,} wrong, {still_open:,} open.",)


def threshold_in_words(threshold: float, rows: Sequence[Row], agents: int) -> str:
    """What a verdict takes."""
    sides = "For is an opinion above 0.5, and against is one below."
    if threshold == 1:
        return f"A verdict needs all the agents (vote.threshold). {sides}"
    who = "the agents"
    if any(row["holders"] < agents for row in rows):
        who = f"those with an opinion, counted with up to {MOST_UNSEEN} of those who have none"
    return f"A verdict needs more than {100 * threshold:g}% (vote.threshold) of {who}. {sides}"
