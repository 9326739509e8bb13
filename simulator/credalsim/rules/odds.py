"""Moving a probability by a likelihood ratio."""

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import inlined, kernel


@inlined
def updated(prior: float, if_true: float, if_false: float) -> float:
    """Bayes' rule. An observation that the agent held impossible changes nothing."""
    joint = prior * if_true
    total = joint + (1 - prior) * if_false
    return joint / total if total > 0 and if_true != if_false else prior


@kernel
def multiply_odds(opinions: Floats, rows: Ints, column: int, ratios: Floats) -> None:
    """Multiply some agents' odds on one argument, each by its own ratio."""
    for place, row in enumerate(rows):
        opinions[row, column] = updated(opinions[row, column], ratios[place], 1.0)
