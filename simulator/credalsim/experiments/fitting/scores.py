"""How far forecasts are from what happened: the continuous ranked probability score, E|X - y| - E|X - X'| / 2."""

import math

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import inlined, kernel
from credalsim._kernels.threads import parallel_for
from credalsim.rules.averaging import clamp

# Below this standard deviation, a move is taken as certain.
NEGLIGIBLE = 1e-9


def crps(draws: Floats, observed: Floats) -> Floats:
    """The score of each row of draws.

    The second term leaves out each draw paired with itself, so that the score is unbiased however few they are.

    >>> crps(np.array([[0.0, 0.5]]), np.array([1.0])), crps(np.array([[0.25]]), np.array([1.0]))
    (array([0.5]), array([0.75]))
    """
    count = draws.shape[1]
    weights = (2 * np.arange(count) - count + 1) / max(count * (count - 1), 1)
    error = np.einsum("ij->i", np.abs(draws - observed[:, None])) / count
    return np.asarray(error if count == 1 else error - np.einsum("ij,j->i", np.sort(draws, axis=1), weights))


def noisy_crps(stay: float, before: Floats, centres: Floats, deviations: Floats, observed: Floats) -> Floats:
    """The exact score of keeping `before` with probability `stay`, and otherwise drawing a normal clipped to [0, 1]."""
    result = np.empty(len(observed))
    arguments = float(stay), before, centres, deviations, observed, result
    parallel_for(_noisy_crps, range(len(result)), 100 * len(result), *arguments)
    return result


@kernel
def _noisy_crps(
    start: int,
    stop: int,
    stay: float,
    before: Floats,
    centres: Floats,
    deviations: Floats,
    observed: Floats,
    out: Floats,
) -> None:
    """For the move M, with distribution F on [0, 1]: E|M - y| integrates F below y and 1 - F above it, and
    E|M - M'| / 2 integrates F (1 - F).
    """
    for cell in range(start, stop):
        old, new, centre, deviation = before[cell], observed[cell], centres[cell], deviations[cell]
        if deviation < NEGLIGIBLE:
            from_new, from_old, half_gap = abs(clamp(centre) - new), abs(clamp(centre) - old), 0.0
        else:
            at_0, squared_at_0 = _integrals(-centre / deviation)
            at_1, squared_at_1 = _integrals((1 - centre) / deviation)
            from_new = deviation * (2 * _integral((new - centre) / deviation) - at_0 - at_1) + 1 - new
            from_old = deviation * (2 * _integral((old - centre) / deviation) - at_0 - at_1) + 1 - old
            half_gap = deviation * (at_1 - at_0 - squared_at_1 + squared_at_0)
        move = 1 - stay
        out[cell] = stay * abs(old - new) + move * from_new - stay * move * from_old - move * move * half_gap


@inlined
def _integral(z: float) -> float:
    """Of the standard normal distribution function, up to z."""
    return z * _distribution(z) + _density(z)


@inlined
def _integrals(z: float) -> tuple[float, float]:
    """Of that function and of its square."""
    below, density = _distribution(z), _density(z)
    squared = z * below * below + 2 * density * below - _distribution(math.sqrt(2) * z) / math.sqrt(math.pi)
    return z * below + density, squared


@inlined
def _distribution(z: float) -> float:
    return 0.5 + 0.5 * math.erf(z / math.sqrt(2))


@inlined
def _density(z: float) -> float:
    return math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
