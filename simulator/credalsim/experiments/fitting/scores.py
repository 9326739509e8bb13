"""How far forecasts are from what happened."""

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim.experiments.fitting.panels import Panels


def crps(draws: Floats, observed: Floats) -> Floats:
    """The continuous ranked probability score of each row of draws: E|X - y| - E|X - X'| / 2.

    The second term leaves out each draw paired with itself, so that the score is unbiased however few they are.

    >>> crps(np.array([[0.0, 0.5]]), np.array([1.0])), crps(np.array([[0.25]]), np.array([1.0]))
    (array([0.5]), array([0.75]))
    """
    count, error = draws.shape[1], np.abs(draws - observed[:, None]).mean(axis=1)
    weights = (2 * np.arange(count) - count + 1) / max(count * (count - 1), 1)
    return np.asarray(error - (np.sort(draws, axis=1) * weights).sum(axis=1))


def by_item(draws: Floats, panels: Panels) -> Floats:
    """The sum of the CRPS over each item's revisions."""
    return np.bincount(panels.item, np.nan_to_num(crps(draws, panels.after)), panels.items).astype(np.float64)


def panel_bounds(values: Floats, panels: Panels) -> tuple[Floats, Floats]:
    """Each panel round's interval, over those who are scored, for each column of values."""
    scored = np.where(np.isnan(panels.after)[:, None], np.nan, values)
    return np.fmin.reduceat(scored, panels.starts), np.fmax.reduceat(scored, panels.starts)
