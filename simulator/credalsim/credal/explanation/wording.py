"""Numbers and counterfactuals in words."""

from decimal import Decimal
from math import isinf, isnan

from credalsim.credal.explanation.records import Counterfactual
from credalsim.words import counted, listed

CRITERION_NAMES = {"mean": "mean score", "comb": "COMB", "prec": "PREC", "loca": "LOCA", "lower": "lower bound"}
# In the table of arguments.
CRITERION_COLUMNS = {"mean": "score", "comb": "comb", "prec": "prec", "loca": "loca", "lower": "strength_lower"}
MEAN_SCORE = (
    "The mean score is the holders' mean strength, drawn toward 0.5 by up to four of those with no opinion, so that "
    "a few votes cannot win."
)
RELATIONS = {
    "tied": "tied with",
    "too_few_opinions": "no stronger on average, but once few opinions are discounted, above",
}


def ordinal(number: int) -> str:
    """
    >>> [ordinal(number) for number in (1, 2, 3, 11, 22, 113)]
    ['1st', '2nd', '3rd', '11th', '22nd', '113th']
    """
    suffix = "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def interval(lower: float, upper: float, decimals: int = 4) -> str:
    return f"[{lower:.{decimals}f}, {upper:.{decimals}f}]" if lower == lower else "missing"


def against(one: float, other: float) -> str:
    """Both numbers, with as many decimals as it takes to tell them apart."""
    decimals = next((d for d in range(4, 13) if f"{one:.{d}f}" != f"{other:.{d}f}"), 4)
    return f"{one:.{decimals}f} against {other:.{decimals}f}"


def from_logarithm(logarithm: float) -> str:
    """
    >>> from_logarithm(-4.448166437), from_logarithm(-762.4618986159), from_logarithm(float("-inf"))
    ('0.0117', '7.3622e-332', '0')
    """
    if isnan(logarithm):
        return "missing"
    value = Decimal(logarithm).exp()
    return f"{float(value):.5g}" if value > Decimal("1e-300") or isinf(logarithm) else f"{value:.4e}"


def relation(predicate: str) -> str:
    """The words between "a is" and "b"."""
    return RELATIONS.get(predicate, f"{predicate.replace('_', ' ')} than")


def comparison(prec: tuple[float, float], loca: tuple[float, float]) -> str:
    """How one interval's precision and location compare with another's. The scores must be rounded.

    >>> comparison((2, 1), (5, 5))
    'more precise and as well located'
    """

    def pick(pair: tuple[float, float], less: str, same: str, more: str) -> str:
        return more if pair[0] > pair[1] else less if pair[0] < pair[1] else same

    precision = pick(prec, "less precise", "as precise", "more precise")
    return f"{precision} and {pick(loca, 'less well located', 'as well located', 'better located')}"


def absence(found: Counterfactual, outcome: str) -> str:
    fewest = "the fewest possible" if found.is_fewest else "the fewest found"
    return (
        f"Without {listed(found.absent)} ({counted(len(found.absent), 'agent')}, {fewest}), and with the others' "
        f"opinions as they are, {outcome}."
    )


def no_absence(ahead: str, behind: str, is_certain: bool) -> str:
    start = "There is no group of agents" if is_certain else "No group of agents was found"
    return f"{start} whose absence would put {ahead} ahead of {behind}."
