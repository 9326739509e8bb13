"""The rationality constraint is checked and kept, and the opinions become credal sets."""

from credalsim._kernels.memory import reused
from credalsim.credal.rationality import Constraint, violations
from credalsim.engine.options import RunOptions
from credalsim.engine.stages.base import Stage
from credalsim.engine.state import ChangeDetector, State
from credalsim.errors import IrrationalOpinionError
from credalsim.scenario.scenario import Scenario


class RepairStage(Stage):
    """Repairs the opinions in place, where the policy does, and sets `state.credal` and `state.rationality`."""

    runs_at_step_zero = True

    def __init__(self, spec: Scenario, options: RunOptions) -> None:
        super().__init__(spec, options)
        self._inputs = ChangeDetector("framework", "policy")

    def apply(self, state: State) -> None:
        policy = "report" if self.options.kind == "evaluation" else state.policy
        if self._inputs.changed(state):
            framework = state.framework
            self._constraint = self.options.cached((framework.signature, policy), lambda: Constraint(framework, policy))
        state.previous_credal, state.credal = state.credal, reused(state.previous_credal, state.credal.shape)
        state.rationality = self._constraint.enforce(state.credal, state.opinions)
        if policy == "strict" and state.rationality.violations:
            raise _refusal(state)


def _refusal(state: State) -> IrrationalOpinionError:
    row, (attacker, target, _) = min((rows[0], link) for link, rows in violations(state.framework, state.credal))
    first, second = (state.credal[state.framework.index[argument], row] for argument in (attacker, target))
    count = state.rationality.violations
    others = f" There are {count - 1:,} more violations at this step." if count > 1 else ""
    return IrrationalOpinionError(
        f"at step {state.step}, agent {state.name_of(row)} breaks the attack {attacker} -> {target} by believing both "
        f"{attacker} ({first:.12g}) and {target} ({second:.12g}).{others} "
        "`rationality: strict` stops here; `strongest` and `attacker` would repair it, and `report` would count it."
    )
