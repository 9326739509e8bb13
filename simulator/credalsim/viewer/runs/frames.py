"""A frame: all that the page shows of one step. Every rank, order and sentence is settled here, and not there."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from credalsim.argumentation.framework import Framework, natural_key
from credalsim.credal.explanation import verdicts
from credalsim.credal.explanation.movements import Standings, greatest_moves
from credalsim.credal.explanation.positions import Row
from credalsim.credal.explanation.verdicts import Votes
from credalsim.viewer.privacy import Privacy
from credalsim.viewer.runs import answers, sets
from credalsim.viewer.runs.groups import pooled, votes_by_group
from credalsim.viewer.runs.steps import Step
from credalsim.words import cut

AS_LOGGED = ("rank", "holders", "verdict", "status", "unconverged")
# Two arguments are compared on these, to as many decimals as it takes.
COMPARED = ("score", "strength_mean", "strength_lower", "prec", "loca", "comb")
ROUNDED = ("lower", "upper", "mean", "strength_upper")
WITNESSES = ("lower_witness", "upper_witness", "strength_lower_witness", "strength_upper_witness")
BARS, MOST_GROUPS, LONGEST_TEXT = 10, 6, 10_000

Frame = dict[str, Any]


class FrameMaker:
    """Makes the frames of one run. It must see step 0 first, and then the steps in order.

    It replaces what it remembers, and changes nothing in place, so a shallow copy goes on by itself.

    Parameters
    ----------
    resolved
        The scenario's keys.
    privacy
        What to hide.
    shown
        The arguments to give figures for. By default, all. Counts and sentences are over all in any case.
    """

    def __init__(self, resolved: Mapping[str, Any], privacy: Privacy, shown: Collection[str] | None = None) -> None:
        self._resolved, self._privacy, self._shown = resolved, privacy, shown
        self._entries: dict[str, Standings] = {}
        self._ever_public: set[str] = set()
        self._texts_given: dict[str, str] = {}
        self._framework_given: Framework | None = None

    def note(self, step: Step, rows: Sequence[Row] | None = None) -> Standings:
        """Take in what later frames need of a step. That is enough for a step that gets no frame."""
        rows = step.rows("arguments") if rows is None else rows
        standings = Standings(step.number, rows)
        self._ever_public = self._ever_public.union(step.framework.arguments)
        self._entries = {argument: self._entries.get(argument, standings) for argument in standings.rank}
        if not step.number:
            self._start = self._moment(step, rows)
        return standings

    def frame(self, step: Step) -> Frame:
        """The step's frame. It has `texts` and `links` only where they differ from the frame before."""
        rows = step.rows("arguments")
        standings = self.note(step, rows)
        rows.sort(key=lambda row: (row["rank"] or len(standings.rank) + 1, natural_key(row["argument"])))
        now = self._moment(step, rows)
        shown = [row for row in rows if self._is_shown(row["argument"])]
        return {
            "step": step.number,
            "agents": now.agents,
            "size": len(rows),
            "columns": self._columns(step, shown, standings, now),
            "answers": answers.in_short(now, self._start),
            "verdicts": self._verdicts(step, now),
            "opposed": list(filter(self._is_shown, now.opposed)),
            "moves": list(greatest_moves(standings, self._entries)),
            "disputes": sets.disputes(
                step, now.disputes, self._start.disputes, self._groups(step), self._privacy.fewest
            ),
            "sets": sets.extensions(step, self._resolved["semantics"]),
            **self._what_is_new(step.framework),
        }

    def _is_shown(self, argument: str) -> bool:
        return self._shown is None or argument in self._shown

    def _columns(
        self, step: Step, rows: Sequence[Row], standings: Standings, now: answers.Moment
    ) -> dict[str, list[Any]]:
        names = [row["argument"] for row in rows]
        witnesses = () if self._privacy.hides else WITNESSES
        columns = {column: [row[column] for row in rows] for column in ("argument", *AS_LOGGED, *COMPARED, *witnesses)}
        columns |= {column: [round(row[column], 4) for row in rows] for column in ROUNDED}
        columns["place"] = [standings.place(name) if name in standings.rank else None for name in names]
        if verdicts.has_verdicts(rows):
            columns["votes"] = [Votes.of(row) for row in rows]
        if step.densities:
            columns["bars"] = [
                step.densities[row["argument"]].reshape(BARS, -1).sum(axis=1).tolist()
                if row["holders"] >= self._privacy.fewest
                else None
                for row in rows
            ]
        if now.by_group:
            columns["groups"] = [pooled(now.by_group.get(name, ()), self._privacy.fewest) for name in names]
        return columns

    def _groups(self, step: Step) -> list[str]:
        """Those to give figures for. With one left out, its figures would follow from the others' and the totals."""
        groups: list[str] = step.tables["group_arguments"]["group"].unique().to_pylist()
        return groups if 1 < len(groups) <= MOST_GROUPS and self._privacy.small_groups.isdisjoint(groups) else []

    def _moment(self, step: Step, rows: Sequence[Row]) -> answers.Moment:
        return answers.Moment.of(step, rows, votes_by_group(step) if self._groups(step) else {})

    def _verdicts(self, step: Step, now: answers.Moment) -> dict[str, Any] | None:
        if not verdicts.has_verdicts(now.rows):
            return None
        resolved, rows = self._resolved, now.rows
        lists = {**now.lists, "changed": answers.changed_verdicts(now, self._start)}
        return {
            "counts": {kind: len(found) for kind, found in lists.items()},
            **{
                kind: [row["argument"] for row in own if self._is_shown(row["argument"])] for kind, own in lists.items()
            },
            "threshold": verdicts.threshold_in_words(resolved["vote"]["threshold"], rows, now.agents),
            "remarks": [
                *verdicts.on_defence(rows, bool(step.framework.attacks)),
                *verdicts.on_close_calls(rows),
                *verdicts.on_unsaid(resolved["debate"]["private"], self._ever_public, step.number),
                *verdicts.on_truth(rows, resolved["truth"], step.rows("summary")[0]["correct"]),
            ],
        }

    def _what_is_new(self, framework: Framework) -> dict[str, Any]:
        if framework is self._framework_given:
            return {}
        self._framework_given = framework
        texts = {
            a: text for a, text in framework.texts.items() if self._is_shown(a) and self._texts_given.get(a) != text
        }
        self._texts_given = self._texts_given | texts
        links = [
            (link.source, relation, link.target)
            for relation, own in (("attacks", framework.attacks), ("supports", framework.supports))
            for link in own
            if self._is_shown(link.source) and self._is_shown(link.target)
        ]
        return {"texts": [(argument, cut(text, LONGEST_TEXT)) for argument, text in texts.items()], "links": links}
