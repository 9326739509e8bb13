"""Moving a probability by a likelihood ratio."""

from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import inlined, kernel


@inlined
def updated(prior: float, if_true: float, if_false: float) -> float:
    """Bayes' rule. An observation that the agent held impossible changes nothing."""
    joint = prior * if_true
    total = joint + (1 - prior) * if_false
    return joint / total if total > 0 and if_true != if_false else prior


@kernel
def multiply_odds(beliefs: Floats, ratios: Floats) -> None:
    """Multiply the odds of each belief by its ratio, in place."""
    for agent in range(len(beliefs)):
        beliefs[agent] = updated(beliefs[agent], ratios[agent], 1.0)
