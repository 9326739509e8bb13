"""The table of answers to the scenario's questions."""

from typing import Any, NamedTuple

from credalsim.credal.explanation.questions import History, StepResults
from credalsim.credal.explanation.ranking import Ranking
from credalsim.credal.explanation.records import Explanation
from credalsim.credal.snapshot import Snapshot
from credalsim.credal.strength_cache import StrengthCache
from credalsim.engine.observers.arguments import ArgumentObserver
from credalsim.engine.observers.base import RowObserver
from credalsim.engine.observers.extensions import ExtensionObserver
from credalsim.engine.observers.positions import PositionObserver
from credalsim.engine.options import RunOptions
from credalsim.engine.state import State
from credalsim.errors import QuestionError
from credalsim.results.tables import SCHEMAS
from credalsim.scenario.questions import Question
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.strength.keys import sampling_of, semantics_of


class _EarlierStep(NamedTuple):
    """Its ranking, and the running totals as they then stood."""

    ranking: Ranking
    events: int
    repairs: int
    own_repairs: dict[str, int]


class QuestionObserver(RowObserver):
    """An answer to each question at each step. One that cannot be answered there gets a row that says why."""

    name = "answers"
    schema = SCHEMAS[name]

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self._questions = spec.settings.questions
        self.is_needed = bool(self._questions)
        self._arguments, self._extensions = ArgumentObserver(spec, options), ExtensionObserver(spec, options)
        self._positions = PositionObserver(spec, options)
        self._asks_of_sets = any(question.extension is not None for question in self._questions)
        self._events: list[tuple[int, str]] = []
        self._repairs = 0
        self._own_repairs = {question.subject: 0 for question in self._questions}
        self._earlier: dict[int | str, _EarlierStep] = {}
        self._strengths: StrengthCache | None = None

    def observe(self, state: State) -> list[dict[str, Any]]:
        results = self._results(state)
        self._events += [(state.step, description) for _, description in state.events]
        self._repairs += state.rationality.repairs
        for row in results.arguments:
            if row["argument"] in self._own_repairs:
                self._own_repairs[row["argument"]] += row["repairs"]

        due = [question for question in self._questions if question.since is None or question.since in self._earlier]
        rows = [self._row(question, results) for question in due]
        now = _EarlierStep(results.ranking, len(self._events), self._repairs, dict(self._own_repairs))
        for question in self._questions:
            if question.since is not None and question.since in ("previous", state.step):
                self._earlier[question.since] = now
        return rows

    def size(self, observation: list[dict[str, Any]]) -> int:
        return 50 * len(observation)

    def _results(self, state: State) -> StepResults:
        segment, settings = state.segment, self.spec.settings
        if self._strengths is None or not self._strengths.has(segment.elicited):
            self._strengths = StrengthCache(semantics_of(settings.strength, state.seed), segment.elicited)
        return StepResults(
            state.step,
            self._arguments.rows(state),
            self._extensions.rows(state) if self._asks_of_sets else [],
            self._positions.rows(state),
            segment.catalogue.members,
            settings.rank_by,
            list(segment.elicited),
            settings.bounding,
            len(segment.agent_ids),
            dict(segment.framework.texts),
            Snapshot(
                segment.framework,
                segment.agent_names,
                state.credal,
                segment.elicited,
                self._strengths,
                settings.dependence,
                settings.bounding,
            ),
            sampling_of(settings.strength),
        )

    def _row(self, question: Question, results: StepResults) -> dict[str, Any]:
        row: dict[str, Any] = dict.fromkeys(self.schema.names) | {"question": str(question)}
        try:
            found = self._answer(question, results)
        except QuestionError as error:
            return row | {"kind": "unanswered", "text": str(error)}
        for key in ("reasons", "removals", "bottlenecks"):
            row[key] = [item._asdict() for item in getattr(found, key)]
        if found.counterfactual is not None:
            row["absent"] = found.counterfactual.absent
        return row | {"kind": found.kind, "text": str(found)}

    def _answer(self, question: Question, results: StepResults) -> Explanation:
        if question.since is None:
            return results.why(question.argument, question.extension, question.position, question.than)
        earlier, argument = self._earlier[question.since], question.subject
        since_then = History(
            earlier.ranking,
            self._events[earlier.events :],
            self._repairs - earlier.repairs,
            self._own_repairs[argument] - earlier.own_repairs[argument],
        )
        return results.why_since(argument, since_then)
