"""Everything in a step after revision: the check, repair, bounds, strengths, rankings and explanations."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from credalsim.core.arrays import Floats
from credalsim.core.assessment import Assessor
from credalsim.core.catalogue import Catalogue
from credalsim.core.conditionals import Likelihoods
from credalsim.core.contrasts import Standing, logged_contrasts
from credalsim.core.credal import largest_change, transposed
from credalsim.core.rationality import Constraint, Policy, violations
from credalsim.core.strength import BayesStrength
from credalsim.errors import IrrationalOpinionError
from credalsim.model.recorder import Recorder
from credalsim.model.records import Record, Tabulator
from credalsim.scenario.elicitation import hold_likelihoods
from credalsim.scenario.scenario import Scenario
from credalsim.store.manifest import Kind


class Analyst:
    """Follows a population from its opinions as given. An evaluation only reports violations."""

    def __init__(self, scenario: Scenario, given: Floats, kind: Kind) -> None:
        settings, framework = scenario.settings, scenario.framework
        self._framework, self._evidence = framework, settings.strength.evidence
        self._names: Sequence[str] = scenario.population.names
        self._policy: Policy = "report" if kind == "evaluation" else settings.rationality
        self._constraint = Constraint(framework, self._policy)
        self._elicited = hold_likelihoods(scenario.conditionals, framework, scenario.population, given)
        self._strength = BayesStrength(framework, self._evidence, self._elicited)
        self._catalogue = Catalogue(framework, settings.semantics, scenario.tracked, settings.limits.extensions)
        self._assessor = Assessor(
            framework,
            self._catalogue,
            len(given),
            dependence=settings.dependence,
            rank_by=settings.rank_by,
            trim=settings.trim,
        )
        # Steps take turns with these. Fresh memory at each step would cost more than the arithmetic.
        self._credal = [np.empty(given.shape[::-1]) for _ in range(2)]
        self.recorder = Recorder(scenario, kind, Tabulator(framework, self._catalogue, self._names))

    def observe(self, step: int, opinions: Floats) -> None:
        """Repair the opinions in place, where the policy does, and log the step."""
        credal, previous = transposed(opinions, self._credal[step % 2]), self._credal[1 - step % 2]
        audit = self._constraint.enforce(credal, opinions)
        if audit.violations and self._policy == "strict":
            raise self._refusal(step, credal, audit.violations)
        assessment = self._assessor.assess(credal, self._strength)
        standing = Standing(assessment.rank, assessment.scores.prec, assessment.scores.loca, self._framework.id_order)
        change, earlier_rank = 0.0, None
        if step:
            change, earlier_rank = (
                largest_change(previous, credal),
                self.recorder.latest.assessment.rank,
            )
        kinds, contrasts = logged_contrasts(standing, earlier_rank)
        self.recorder.add(Record(step, len(opinions), audit, change, assessment, kinds, contrasts), credal)

    def keep_only(self, present: NDArray[np.bool_]) -> None:
        """Go on with the agents marked."""
        self._names = [name for name, stays in zip(self._names, present, strict=True) if stays]
        self._elicited = {
            argument: Likelihoods(*(values[present] for values in pair)) for argument, pair in self._elicited.items()
        }
        self._strength = BayesStrength(self._framework, self._evidence, self._elicited)
        self._credal = [credal.compress(present, axis=1) for credal in self._credal]
        self.recorder.rename(Tabulator(self._framework, self._catalogue, self._names))

    def _refusal(self, step: int, credal: Floats, count: int) -> IrrationalOpinionError:
        agent, (attacker, target, _) = min((rows[0], link) for link, rows in violations(self._framework, credal))
        first, second = (credal[self._framework.index[argument], agent] for argument in (attacker, target))
        others = f" There are {count - 1:,} more violations at this step." if count > 1 else ""
        return IrrationalOpinionError(
            f"at step {step}, agent {self._names[agent]} breaks the attack {attacker} -> {target} by believing "
            f"both {attacker} ({first:.12g}) and {target} ({second:.12g}).{others} `rationality: strict` stops "
            "here; `strongest` and `attacker` would repair it, and `report` would count it."
        )
