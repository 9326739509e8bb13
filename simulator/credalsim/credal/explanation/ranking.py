"""The three contrasts of a ranking of arguments, as reasons and as sentences with their numbers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import natural_key
from credalsim.argumentation.strength.constellation.sampled import Sampling
from credalsim.credal.bounding import Bounding
from credalsim.credal.explanation import wording
from credalsim.credal.explanation.contrasts import (
    PREDICATES,
    RankedScores,
    compare,
    rivals_for_position,
    rivals_since,
    split_comb_change,
)
from credalsim.credal.explanation.records import Explanation, Reason
from credalsim.credal.explanation.wording import CRITERION_COLUMNS, CRITERION_NAMES, against, ordinal
from credalsim.credal.ranking import UNRANKED, Criterion, rounded
from credalsim.errors import QuestionError, unknown
from credalsim.words import counted, listed, quoted


class ArgumentRow(NamedTuple):
    """The columns of the `arguments` table that an explanation reads."""

    rank: int
    strength_lower: float
    strength_upper: float
    prec: float
    loca: float
    comb: float
    strength_mean: float
    mean_rank: int
    status: str
    score: float
    holders: int
    unconverged: int | None
    strength_lower_witness: str | None
    strength_upper_witness: str | None


@dataclass(frozen=True)
class Ranking:
    """The arguments' ranking at one step, which can be asked why it is so."""

    step: int
    entries: Mapping[str, ArgumentRow]
    rank_by: Criterion
    elicited: Collection[str]
    bounding: Bounding
    agents: int
    texts: Mapping[str, str]
    sampling: Sampling

    def why_not_at(self, argument: str, position: int) -> Explanation:
        """P-contrast: why is the argument at its rank, rather than at `position`?"""
        own = self._column(argument)
        ranked = len(self._scores.order)
        if not 1 <= position <= ranked:
            raise QuestionError(f"there is no position {position}: they run from 1 to {ranked}")
        reasons = self._reasons(own, rivals_for_position(self._scores, own, position))
        opening = f"At step {self.step}, {argument} is {self._place(argument)}"
        if not reasons:
            opening += ", which is the position asked about."
        elif reasons[0].predicate == "tied":
            opening += f", and that tie takes in position {position}:"
        else:
            opening += f" rather than {ordinal(position)} because:"
        return self._explanation("P", argument, reasons, [opening])

    def why_against(self, argument: str, other: str) -> Explanation:
        """O-contrast: why is the argument where it is, and the other where it is?"""
        if argument == other:
            raise QuestionError(f"{argument} cannot be contrasted with itself; name another argument")
        reasons = self._reasons(self._column(argument), np.array([self._column(other)]))
        opening = f"At step {self.step}, {argument} is {self._place(argument)} and {other} is {self._place(other)}"
        return self._explanation("O", argument, reasons, [f"{opening} because:"])

    def why_since(self, argument: str, earlier: Ranking) -> Explanation:
        """T-contrast: why was the argument at one rank then, and at another now?"""
        own = self._column(argument)
        if earlier.step >= self.step:
            raise QuestionError(f"`since` must be earlier than step {self.step}, but it is {earlier.step}")
        earlier._column(argument)  # raises unless it was ranked then too
        ranks_then = [earlier.entries[name].rank if name in earlier.entries else UNRANKED for name in self._names]
        reasons = self._reasons(own, rivals_since(self._scores, np.array(ranks_then), own))
        then, now = earlier.entries[argument], self.entries[argument]
        by_prec, by_loca = split_comb_change((then.prec, now.prec), (then.loca, now.loca))
        sentences = [
            f"{argument} was {earlier._place(argument)} at step {earlier.step} "
            f"and is {self._place(argument)} at step {self.step}.",
            *([_change_of_mean(then, now)] if self.rank_by == "mean" else []),
            f"Its strength went from {_interval(then)} to {_interval(now)}, and its COMB from {then.comb:.4f} "
            f"to {now.comb:.4f}: {by_prec:+.4f} from precision and {by_loca:+.4f} from location.",
            *self._arrivals_and_departures(argument, earlier),
            f"Its order changed against {len(reasons)} of the others. At step {self.step}:"
            if reasons
            else "Its order against every argument that was there both times is the same.",
        ]
        return replace(self._explanation("T", argument, reasons, sentences), comb_change=(by_prec, by_loca))

    @cached_property
    def _names(self) -> list[str]:
        return sorted(self.entries, key=natural_key)

    @cached_property
    def _scores(self) -> RankedScores:
        rows = [self.entries[name] for name in self._names]
        fields = "rank", "prec", "loca", "strength_mean"
        rank, prec, loca, mean = (np.array([getattr(row, field) for row in rows]) for field in fields)
        return RankedScores(rank, prec, loca, mean, self.rank_by == "mean", np.arange(len(rows)))

    def _column(self, argument: str) -> int:
        if argument not in self.entries:
            raise QuestionError(f"at step {self.step}: {unknown('argument', argument, self.entries)}")
        if (entry := self.entries[argument]).rank == UNRANKED:
            cause = "it depends on a cycle that reaches no limit" if entry.holders else "nobody has an opinion on it"
            raise QuestionError(f"at step {self.step}, {argument} is unranked: {cause}")
        return self._names.index(argument)

    def _arrivals_and_departures(self, argument: str, earlier: Ranking) -> Iterator[str]:
        """A rank also moves when arguments ahead appear or vanish, with no change of order."""
        for ranking, other, words in (
            (self, earlier, "New to the ranking since then, and ahead of it"),
            (earlier, self, "Ahead of it then, and now gone from the ranking"),
        ):
            own = ranking.entries[argument].rank
            ahead = (a for a in ranking._names if UNRANKED < ranking.entries[a].rank < own)
            if names := [a for a in ahead if a not in other.entries or other.entries[a].rank == UNRANKED]:
                yield f"{words}: {', '.join(names)}."

    def _reasons(self, own: int, rivals: Ints) -> list[Reason]:
        found = compare(self._scores, np.full_like(rivals, own), rivals)
        return [
            Reason(PREDICATES[reason], self._names[ahead], self._names[rival if ahead == own else own])
            for rival, ahead, reason in zip(rivals, found.ahead, found.reason, strict=True)
        ]

    def _place(self, argument: str) -> str:
        rank = self.entries[argument].rank
        shared = np.count_nonzero(self._scores.rank == rank) > 1
        return f"tied {ordinal(rank)}" if shared else ordinal(rank)

    def _explanation(self, kind: str, argument: str, reasons: list[Reason], opening: list[str]) -> Explanation:
        """A line per reason, then what a rank alone would hide about each argument named."""
        named = list(dict.fromkeys([argument, *(name for reason in reasons for name in (reason.a, reason.b))]))
        lines = [*opening, *map(self._reason_line, reasons)]
        entries = {name: self.entries[name] for name in named}
        witnesses = {name: (row.strength_lower_witness, row.strength_upper_witness) for name, row in entries.items()}
        lines += [*map(self._description, named), *filter(None, [self.bounding.sentence, self.sampling.sentence])]
        lines += self._close_calls(argument, named[1:])
        if conditioned := [name for name in named if name in self.elicited]:
            lines.append(
                f"For {', '.join(conditioned)}, the strength is the probability given that the supporters "
                "hold, so it does not depend on how far they are believed."
            )
        return Explanation(kind, argument, self.step, reasons, lines, witnesses=witnesses)

    def _description(self, argument: str) -> str:
        entry = self.entries[argument]
        # A bare number says nothing to a reader.
        name = quoted(argument, self.texts[argument]) if argument.isdecimal() else argument
        criterion = "mean" if entry.score == entry.strength_mean else f"its mean score of {entry.score:.4f}"
        strength = f"strength {_interval(entry)} and mean strength {entry.strength_mean:.4f}"
        if self.sampling.samples:
            strength = f"estimated {strength}"
        parts = [
            f"{name} has {strength} ({ordinal(entry.mean_rank)} by {criterion}); its grounded status is {entry.status}."
        ]
        if self.sampling.samples:
            lower, upper, mean = self._standard_errors(argument)
            parts.append(f"The standard errors are at most {lower:.4f} and {upper:.4f}, and {mean:.4f} for the mean.")
        if entry.holders < self.agents:
            parts.append(f"It has {counted(entry.holders, 'holder')} among {counted(self.agents, 'agent')}.")
        if entry.unconverged:
            parts.append(f"Its strength leaves out {counted(entry.unconverged, 'agent')} for whom it has no limit.")
        if entry.strength_lower_witness is not None:
            parts.append(
                f"{entry.strength_lower_witness} sets its lower bound and {entry.strength_upper_witness} its upper."
            )
        return " ".join(parts)

    def _standard_errors(self, argument: str) -> Floats:
        entry = self.entries[argument]
        return self.sampling.standard_error([entry.strength_lower, entry.strength_upper, entry.strength_mean])

    def _close_calls(self, argument: str, rivals: Sequence[str]) -> Iterator[str]:
        """A warning of the rivals whose order against the argument may be an accident of sampling."""

        def error(name: str) -> float:
            lower, upper, mean = self._standard_errors(name)
            errors = {"mean": mean, "lower": lower, "loca": (lower + upper) / 2}
            return float(errors.get(self.rank_by, lower + upper))

        def is_close(rival: str) -> bool:
            own, other = (getattr(self.entries[name], CRITERION_COLUMNS[self.rank_by]) for name in (argument, rival))
            return bool(abs(own - other) < 2 * np.hypot(error(argument), error(rival)))

        if self.sampling.samples and (close := list(filter(is_close, rivals))):
            yield (
                f"{argument} is within two standard errors of {listed(close)}, so more samples may put them in "
                "another order."
            )

    def _reason_line(self, reason: Reason) -> str:
        a, b = self.entries[reason.a], self.entries[reason.b]
        figures = {
            criterion: f"{CRITERION_NAMES[criterion]} {against(getattr(a, column), getattr(b, column))}"
            for criterion, column in CRITERION_COLUMNS.items()
        }
        means = f"mean strength {against(a.strength_mean, b.strength_mean)}"
        if (a.score, b.score) != (a.strength_mean, b.strength_mean):
            means += f", {figures['mean']}, holders {a.holders:,} against {b.holders:,}"
        prec, loca = rounded(np.array([[a.prec, b.prec], [a.loca, b.loca]]))
        return wording.reason_line(reason, self.rank_by, figures | {"mean": means}, prec, loca)


def _change_of_mean(then: ArgumentRow, now: ArgumentRow) -> str:
    change = f"Its mean strength went from {then.strength_mean:.4f} to {now.strength_mean:.4f}"
    if (then.score, now.score) != (then.strength_mean, now.strength_mean):
        change += f", its holders from {then.holders:,} to {now.holders:,}"
        change += f", and its mean score from {then.score:.4f} to {now.score:.4f}"
    return f"{change}."


def _interval(entry: ArgumentRow) -> str:
    return wording.interval(entry.strength_lower, entry.strength_upper)
