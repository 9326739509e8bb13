"""Which steps' opinions or densities to keep within a budget, in a run that may end at any step."""

from collections.abc import Callable
from typing import Any

from credalsim.engine.segment import Segment
from credalsim.engine.state import State
from credalsim.scenario.scenario import Scenario

VALUES_KEPT = 1_000_000


def stride(steps: int, values_per_step: int) -> int:
    """The smallest stride at which the kept values, the last step's included, stay within the budget.

    >>> stride(99, 10_000), stride(100, 10_000), stride(100, 10_000_000)
    (1, 2, 100)
    """
    return max(1, -(-steps // _gaps(values_per_step)))


def _gaps(values_per_step: int) -> int:
    return max(1, VALUES_KEPT // values_per_step - 1)


class Thinning:
    """Steps at the stride for the whole run are logged as they come. Others wait in reserve, in case it ends sooner.

    The reserve has every step at first, and loses every other one whenever it outgrows the budget.
    In a run that may converge, `steps` is only a ceiling, which says nothing of the stride that will suit.
    """

    def __init__(self, spec: Scenario) -> None:
        self._last_step = spec.last_step
        self._may_converge = spec.settings.stop.tolerance is not None
        self._reserve: dict[int, tuple[Segment, Any]] = {}
        self._reserve_stride = 1

    def keeps(self, state: State, size: int, make: Callable[[], Any]) -> bool:
        """Whether to log a step's `size` values now. If not, `make` may be called for the reserve."""
        step = state.step
        planned = stride(max(step, self._last_step), size)
        if step == 0 or planned == 1 or (step % planned == 0 and not self._may_converge):
            return True
        while self._reserve_stride < stride(step, size):
            self._reserve_stride *= 2
            self._reserve = {at: own for at, own in self._reserve.items() if at % self._reserve_stride == 0}
        is_finer = self._may_converge or self._reserve_stride < planned
        if is_finer and _gaps(size) > 1 and step % self._reserve_stride == 0:
            self._reserve[step] = state.segment, make()
        elif not is_finer:
            self._reserve = {}
        return False

    def reserve(self, end: int) -> dict[int, tuple[Segment, Any]]:
        """What to log as well, by step, if the run ends at that one."""
        is_needed = self._may_converge or end < self._last_step
        return {step: own for step, own in self._reserve.items() if step <= end} if is_needed else {}
