"""Answers the scenario's questions at each step."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from credalsim.credal.explanation.questions import Interlude, StepResults
from credalsim.credal.explanation.ranking import Ranking
from credalsim.credal.explanation.records import Explanation
from credalsim.credal.ranking import Criterion
from credalsim.credal.snapshot import Snapshot
from credalsim.engine.records import Record
from credalsim.errors import QuestionError
from credalsim.scenario.questions import Question


class _Mark(NamedTuple):
    """An earlier step's ranking, and the running totals as they then stood."""

    ranking: Ranking
    events: int
    repairs: int
    own_repairs: dict[str, int]


class Examiner:
    def __init__(self, questions: Sequence[Question], rank_by: Criterion) -> None:
        self._questions, self._rank_by = questions, rank_by
        self._events: list[tuple[int, str]] = []
        self._repairs, self._own_repairs = 0, {question.subject: 0 for question in questions}
        self._marks: dict[int | str, _Mark] = {}

    def answers(self, record: Record, snapshot: Snapshot) -> list[dict[str, Any]]:
        """Rows for the `answers` table. A question that cannot be answered at this step gets a row that says why."""
        step, tables = record.step, record.segment.tables([record])
        arguments, extensions = (tables[name].to_pylist() for name in ("arguments", "extensions"))
        members = record.segment.catalogue.members
        setting = (
            self._rank_by,
            list(snapshot.elicited),
            snapshot.bounding,
            len(snapshot.agents),
            snapshot.framework.texts,
        )
        moment = StepResults(step, arguments, extensions, members, *setting, snapshot)
        self._events += [(step, description) for _, description in record.happenings]
        self._repairs += record.audit.repairs
        for row in arguments:
            if row["argument"] in self._own_repairs:
                self._own_repairs[row["argument"]] += row["repairs"]

        due = [question for question in self._questions if question.since is None or question.since in self._marks]
        rows = [{"step": step, "question": str(question), **self._row(question, moment)} for question in due]
        mark = _Mark(moment.ranking, len(self._events), self._repairs, dict(self._own_repairs))
        self._marks |= {since: mark for q in self._questions if (since := q.since) in ("previous", step)}
        return rows

    def _row(self, question: Question, moment: StepResults) -> dict[str, Any]:
        try:
            found = self._answer(question, moment)
        except QuestionError as error:
            return {"kind": "unanswered", "text": str(error)}
        records = {
            key: [item._asdict() for item in getattr(found, key)] for key in ("reasons", "removals", "bottlenecks")
        }
        absent = None if found.counterfactual is None else found.counterfactual.absent
        return {"kind": found.kind, **records, "absent": absent, "text": str(found)}

    def _answer(self, question: Question, moment: StepResults) -> Explanation:
        if question.since is None:
            return moment.why(question.argument, question.extension, question.position, question.than)
        mark, argument = self._marks[question.since], question.subject
        own_repairs = self._own_repairs[argument] - mark.own_repairs[argument]
        interlude = Interlude(mark.ranking, self._events[mark.events :], self._repairs - mark.repairs, own_repairs)
        return moment.why_since(argument, interlude)
