"""Everything in a step after revision: the check, repair, bounds, strengths, rankings and explanations."""

import warnings
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from operator import is_not
from typing import Any

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.catalogue import Cataloguer
from credalsim.credal.assessment import Assessor
from credalsim.credal.explanation.contrasts import Standing, logged_contrasts
from credalsim.credal.measures import rank_stability, shape
from credalsim.credal.ranking import UNRANKED
from credalsim.credal.rationality import Constraint, Policy, violations
from credalsim.credal.snapshot import Snapshot
from credalsim.engine.examiner import Examiner
from credalsim.engine.recorder import Recorder
from credalsim.engine.records import Record, Segment
from credalsim.engine.shelf import Item, Shelf
from credalsim.engine.state import State
from credalsim.errors import CredalsimWarning, IrrationalOpinionError
from credalsim.io.manifest import Kind, Manifest
from credalsim.scenario.dynamics.events import GraphChange, in_time_order
from credalsim.scenario.fingerprints import fingerprints
from credalsim.words import counted, listed

LARGEST_SHELVED = 200_000


class Analyst:
    """Follows a state from the opinions as given. An evaluation only reports violations.

    Steps before `first_logged` are only repaired.
    """

    def __init__(self, state: State, kind: Kind, shelf: Shelf | None = None, first_logged: int = 0) -> None:
        self._shelf, self._first_logged = shelf, first_logged
        spec, self._state, self._evaluates = state.spec, state, kind == "evaluation"
        self._settings = settings = spec.settings
        limits = settings.limits
        search = tuple(settings.semantics), limits.extensions, settings.partial, limits.seconds
        self._cataloguer = Cataloguer(
            spec.tracked, *search, solved=self._shelved((search, spec.framework.signature), dict)
        )
        self._cataloguer.solve(state.framework, step=0)
        if not state.private and not self._evaluates:
            # These graphs are known in advance, so too many extensions can be refused before the run.
            changes = {e.step: e.outcome for e in in_time_order(spec.events) if isinstance(e.outcome, GraphChange)}
            for step, change in changes.items():
                self._cataloguer.solve(change.framework, step)
        self._prepared_for: tuple[Any, ...] = (None, None, None, None)
        self._labels_used: set[str] = set()
        self._warned_of: set[tuple[str, ...]] = set()
        self._examiner = Examiner(settings.questions, settings.rank_by)
        self._unconverged: set[tuple[str, ...]] = set()
        # A sweep, which has a shelf, takes its code's fingerprints once for all its runs.
        manifest = Manifest(kind=kind, seed=state.seed, code=fingerprints(spec.code) if shelf is None else {})
        self.recorder = Recorder(spec, manifest, state.opinions.size, first_logged)

    def observe(self, step: int, happenings: Sequence[tuple[str, str]] = ()) -> None:
        """Repair the opinions in place, where the policy does, and log the step."""
        state = self._state
        if step > self._first_logged:
            self._earlier_rank = self.recorder.latest.assessment.rank
        now = state.framework, state.present, state.likelihoods, state.policy
        if any(map(is_not, now, self._prepared_for)):
            self._prepare(step)
            self._prepared_for = now

        credal, previous = self._credal[step % 2], self._credal[1 - step % 2]
        audit = self._constraint.enforce(credal, state.opinions)
        if audit.violations and self._policy == "strict":
            raise self._refusal(step, credal, audit.violations)
        if step < self._first_logged:
            return
        assessment = self._assessor.assess(credal, self._strength)
        if self._strength.unconverged or self._unconverged:
            happenings = [*happenings, *self._newly_unconverged(step)]
        (prec, loca, *_), mean = assessment.scores, assessment.overall.strength.mean
        standing = Standing(
            assessment.rank, prec, loca, mean, self._settings.rank_by == "mean", state.framework.id_order
        )
        record = Record(
            step,
            self._segment,
            happenings,
            audit,
            shape(credal, previous, assessment.overall.base, self._settings.cluster_gap),
            rank_stability(assessment.rank, self._earlier_rank),
            assessment,
            *logged_contrasts(standing, self._earlier_rank),
        )
        if self._settings.questions:
            record = record._replace(answers=self._examiner.answers(record, self._snapshot(credal=credal)))
        self.recorder.add(record, credal)

    def _newly_unconverged(self, step: int) -> Iterator[tuple[str, str]]:
        cycles, earlier = self._strength.unconverged, self._unconverged
        self._unconverged = set(cycles)
        for cycle in sorted(cycles.keys() - earlier):
            description = (
                f"the cycle {listed(cycle)} reaches no limit for {counted(cycles[cycle], 'agent')}, now left out "
                "of the strengths that depend on it"
            )
            if cycle not in self._warned_of:
                self._warned_of.add(cycle)
                warnings.warn(f"at step {step}, {description}", CredalsimWarning, stacklevel=2)
            yield "unconverged", description

    def _prepare(self, step: int) -> None:
        state, settings = self._state, self._settings
        framework, agents = state.framework, len(state.present)
        self._policy: Policy = "report" if self._evaluates else state.policy
        self._constraint = self._shelved(
            (framework.signature, self._policy), partial(Constraint, framework, self._policy)
        )
        elicited = state.elicited()
        prepare = partial(settings.strength.prepare, framework, elicited)
        self._strength = (
            prepare() if elicited else self._shelved((framework.signature, repr(settings.strength)), prepare)
        )
        catalogue = self._cataloguer.catalogue(framework, step)
        by_group = settings.by_group and len(state.spec.everyone.groups) > 1
        groups = {group.name: rows for group, rows in state.groups().items()} if by_group else {}
        options: dict[str, Any] = {key: getattr(settings, key) for key in ("dependence", "rank_by", "bounding")}
        prepare_bounds = partial(Assessor, framework, catalogue, agents, list(groups.values()), **options)
        job = (
            framework.signature,
            tuple(catalogue.labels),
            tuple(catalogue.members.items()),
            agents,
            repr((catalogue.rows, groups, options)),
        )
        # It holds arrays as large as the opinions, and for a large crowd its making is a trifle anyway.
        is_small = state.opinions.size <= LARGEST_SHELVED
        self._assessor = self._shelved(job, prepare_bounds) if is_small else prepare_bounds()

        previous, self._earlier_rank = self._previous_step_relaid(step)
        # Steps take turns with two arrays. Fresh memory at each step would cost more than the arithmetic.
        self._credal: dict[int, Floats] = {step % 2: np.empty(previous.shape), 1 - step % 2: previous}

        new_labels = [label for label in catalogue.members if label not in self._labels_used]
        self._labels_used.update(new_labels)
        names = state.spec.everyone.names
        present = [names[number] for number in state.present.tolist()]
        self._segment = Segment(step, framework, elicited, catalogue, new_labels, present, groups, state.spec.truth)
        self._snapshot = partial(
            Snapshot,
            framework,
            present,
            elicited=elicited,
            semantics=settings.strength.prepare,
            dependence=settings.dependence,
            bounding=settings.bounding,
        )

    def _shelved(self, key: Hashable, make: Callable[[], Item]) -> Item:
        return make() if self._shelf is None else self._shelf.get(key, make)

    def _previous_step_relaid(self, step: int) -> tuple[Floats, Ints]:
        """Its credal sets and ranks in the present layout, with NaN and UNRANKED for what was not there."""
        arguments, present = self._state.framework.arguments, self._state.present
        credal, rank = np.empty((len(arguments), len(present))), np.full(len(arguments), UNRANKED)
        credal.fill(np.nan)
        if step:
            old_framework, old_present = self._prepared_for[:2]
            new = [at for at, argument in enumerate(arguments) if argument in old_framework.index]
            old = [old_framework.index[arguments[at]] for at in new]
            _, new_rows, old_rows = np.intersect1d(present, old_present, assume_unique=True, return_indices=True)
            credal[np.ix_(new, new_rows)] = self._credal[1 - step % 2][np.ix_(old, old_rows)]
            rank[new] = self._earlier_rank[old]
        return credal, rank

    def _refusal(self, step: int, credal: Floats, count: int) -> IrrationalOpinionError:
        state = self._state
        row, (attacker, target, _) = min((rows[0], link) for link, rows in violations(state.framework, credal))
        first, second = (credal[state.framework.index[argument], row] for argument in (attacker, target))
        others = f" There are {count - 1:,} more violations at this step." if count > 1 else ""
        return IrrationalOpinionError(
            f"at step {step}, agent {state.spec.everyone.names[state.present[row]]} breaks the attack {attacker} -> "
            f"{target} by believing both {attacker} ({first:.12g}) and {target} ({second:.12g}).{others} "
            "`rationality: strict` stops here; `strongest` and `attacker` would repair it, and `report` would count it."
        )
