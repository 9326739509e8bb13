"""Averaging with inertia and noise."""

from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.rules.base import RuleContext, parameter
from credalsim.rules.noisy import NoisyRule


@dataclass(frozen=True, eq=False)
class StayOrMove(NoisyRule):
    """On each argument, stay put with probability `stay`, or else move as DeGroot does, plus Gaussian `noise`.

        new x = x, with probability stay
        new x = clip(x + rate * (m - x) + noise * z, 0, 1), otherwise

    x is an agent's opinion on one argument, and m the weighted mean of its circle: itself and those who influence it.
    z is a standard normal draw. The defaults come from a fit to the repliCATS expert panels.

    Parameters
    ----------
    stay
        The probability of not moving. In [0, 1]; 0.3 by default.
    rate
        The share of the way to the mean that a move covers. In [0, 1]; 0.45 by default.
    noise
        The standard deviation of the noise on a move. In [0, 1]; 0.12 by default.

    Examples
    --------
    Ann always stays and Bob always moves, here to 0.8 + 0.45 * (0.5 - 0.8).

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.2}, "bob": {"a": 0.8}}}}
    >>> rule = {"kind": "stay-or-move", "stay": {"ann": 1, "bob": 0}, "noise": 0}
    >>> run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "steps": 1})
    >>> run.opinions()["a"].round(4).tolist()
    [0.2, 0.665]
    """

    kind = "stay-or-move"
    stay: Floats = parameter(0, 1, default=0.3)
    rate: Floats = parameter(0, 1, default=0.45)
    noise: Floats = parameter(0, 1, default=0.12)

    def moves(self, context: RuleContext, agents: Ints, centres: Floats) -> Floats:
        context.network.average_neighbours(context.opinions, agents, centres, self.rate)
        return np.broadcast_to(self.noise[:, None], centres.shape)
