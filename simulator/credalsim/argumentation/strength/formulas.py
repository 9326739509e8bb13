"""The built-in aggregations and influences, as plain functions that numba can compile.

An *aggregation* takes one more weighted strength into a total that starts at 0. Supporters and attackers each have
their own total. An *influence* turns a base score and the two totals into a strength.

The named ones are also compiled for whole tiles of agents, so they use only arithmetic, `min`, `max`, `abs` and `exp`.
"""

from collections.abc import Callable
from math import exp, log1p

import numpy as np

Aggregation = Callable[[float, float], float]
Influence = Callable[[float, float, float], float]


def add(total: float, strength: float) -> float:
    """The `sum` aggregation: `x1 + x2 + ...`.

    Parameters
    ----------
    total
        Of the supporters or the attackers so far.
    strength
        One more's strength, times its link's weight.

    Returns
    -------
    float
        The new total.

    Examples
    --------
    >>> add(0.5, 0.75)
    1.25
    """
    return total + strength


def probabilistic_sum(total: float, strength: float) -> float:
    """The `product` aggregation, of DF-QuAD: `1 - (1 - x1) (1 - x2) ...`.

    Parameters
    ----------
    total
        Of the supporters or the attackers so far.
    strength
        One more's strength, times its link's weight.

    Returns
    -------
    float
        The new total.

    Examples
    --------
    >>> probabilistic_sum(0.5, 0.5)
    0.75
    """
    return total + (1 - total) * strength


def top(total: float, strength: float) -> float:
    """The `top` aggregation: `max(x1, x2, ...)`, or 0 if there are none.

    Parameters
    ----------
    total
        Of the supporters or the attackers so far.
    strength
        One more's strength, times its link's weight.

    Returns
    -------
    float
        The new total.

    Examples
    --------
    >>> top(0.5, 0.75)
    0.75
    """
    return max(total, strength)


def linear(base: float, support: float, attack: float) -> float:
    """The `linear` influence, of DF-QuAD (Rago, Toni, Aurisicchio and Baroni 2016).

    With E = S - A, held within [-1, 1], the strength is `p + (1 - p) E` if E >= 0, and otherwise `p + p E`.

    Parameters
    ----------
    base
        The agent's opinion, p.
    support, attack
        The aggregated strengths of the supporters, S, and of the attackers, A.

    Returns
    -------
    float
        The strength.

    Examples
    --------
    >>> linear(0.5, 0.75, 0.25), linear(0.5, 0.25, 0.75)
    (0.75, 0.25)
    """
    balance = min(max(support - attack, -1.0), 1.0)
    return base + ((1 - base) * max(balance, 0.0) + base * min(balance, 0.0))


def quadratic(base: float, support: float, attack: float) -> float:
    """The `quadratic` influence, of the quadratic energy model (Potyka 2018).

    With E = S - A and `h = E² / (1 + E²)`, the strength is `p + (1 - p) h` if E >= 0, and otherwise `p - p h`.

    Parameters
    ----------
    base
        The agent's opinion, p.
    support, attack
        The aggregated strengths of the supporters, S, and of the attackers, A.

    Returns
    -------
    float
        The strength.

    Examples
    --------
    >>> quadratic(0.5, 1.0, 0.0), quadratic(0.5, 0.0, 1.0)
    (0.75, 0.25)
    """
    energy = support - attack
    impact = energy * abs(energy) / (1 + energy * energy)
    return base + ((1 - base) * max(impact, 0.0) + base * min(impact, 0.0))


def euler(base: float, support: float, attack: float) -> float:
    """The `euler` influence (Amgoud and Ben-Naim 2018).

    The strength is `1 - (1 - p²) / (1 + p exp(S - A))`, so no attack takes it below p².

    Parameters
    ----------
    base
        The agent's opinion, p.
    support, attack
        The aggregated strengths of the supporters, S, and of the attackers, A.

    Returns
    -------
    float
        The strength.

    Examples
    --------
    >>> euler(0.5, 1.0, 1.0), euler(0.5, 0.0, 100.0)
    (0.5, 0.25)
    """
    # Arranged so that nothing overflows, a base of 0 gives 0, and a balance of 0 gives the base itself.
    root = exp(min(support - attack, 1400.0) / 2)
    weight = min(base * root * root, 1e300)
    return max(base + (1 - base) * ((weight - base) / (1 + weight)), 0.0)


def reciprocal(base: float, support: float, attack: float) -> float:
    """The `reciprocal` influence, of the weighted h-categoriser (Amgoud, Ben-Naim, Doder and Vesic 2017).

    The strength is `p / (1 + A)`. Supporters play no part.

    Parameters
    ----------
    base
        The agent's opinion, p.
    support, attack
        The aggregated strengths of the supporters, S, and of the attackers, A.

    Returns
    -------
    float
        The strength.

    Examples
    --------
    >>> reciprocal(0.5, 0.0, 1.0)
    0.25
    """
    return base / (1 + attack)


def compound(total: float, strength: float) -> float:
    """The product of one plus each, less 1."""
    return total + (1 + total) * strength


def scale_odds(base: float, support: float, attack: float) -> float:
    """Multiply the odds by one plus the support, and divide them by one plus the attack."""
    in_favour = base * (1 + support)
    return in_favour / (in_favour + (1 - base) * (1 + attack))


def add_logarithm(total: float, strength: float) -> float:
    """The logarithm of the product of one plus each."""
    return total + log1p(strength)


def shift_log_odds(base: float, support: float, attack: float) -> float:
    """Add the support to the logarithm of the odds, and take the attack from it."""
    # Uncompiled, `math` would raise where these give an infinity.
    return float(1 / (1 + np.exp(np.log1p(-base) - np.log(base) + attack - support)))


# The pieces of `bayes`, whose weights are its links' factors less 1. The second pair is slow, but cannot overflow.
ODDS, ODDS_IN_LOGARITHMS = (compound, scale_odds), (add_logarithm, shift_log_odds)
AGGREGATIONS: dict[str, Aggregation] = {"sum": add, "product": probabilistic_sum, "top": top}
INFLUENCES: dict[str, Influence] = {"linear": linear, "quadratic": quadratic, "euler": euler, "reciprocal": reciprocal}
BIPOLAR = {
    "df-quad": ("product", "linear"),
    "quadratic-energy": ("sum", "quadratic"),
    "euler": ("sum", "euler"),
    "h-categoriser": ("sum", "reciprocal"),
}


def are_built_in(aggregation: Aggregation, influence: Influence) -> bool:
    """Ours are known to stay in [0, 1], to rise with support and to fall with attack."""
    are_named = aggregation in AGGREGATIONS.values() and influence in INFLUENCES.values()
    return are_named or (aggregation, influence) in (ODDS, ODDS_IN_LOGARITHMS)
