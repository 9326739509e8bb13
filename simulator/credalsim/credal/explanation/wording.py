"""Numbers and reasons in words."""

from collections.abc import Mapping
from decimal import Decimal
from math import isinf, isnan

from credalsim._kernels.arrays import Floats
from credalsim.credal.explanation.records import Reason
from credalsim.words import listed

Remark = tuple[str | list[str], ...]
"""A sentence in parts: words, and lists of arguments, which the terminal and the page each show in their own way."""

CRITERION_NAMES = {"mean": "mean score", "comb": "COMB", "prec": "PREC", "loca": "LOCA", "lower": "lower bound"}
# In the table of arguments.
CRITERION_COLUMNS = {"mean": "score", "comb": "comb", "prec": "prec", "loca": "loca", "lower": "strength_lower"}
MEAN_SCORE = (
    "The mean score is the holders' mean strength, drawn toward 0.5 by up to four of those with no opinion, so that "
    "a few votes cannot win."
)
SCORES = "PREC is 1 less the width of the strength's interval, LOCA is its middle, and COMB is their product."
STATUS = (
    "Status is the grounded one, which follows from the attacks whatever anyone believes: in if every attacker "
    "is out, out if one is in, and otherwise undecided."
)
RELATIONS = {
    "tied": "tied with",
    "too_few_opinions": "no stronger on average, but once few opinions are discounted, above",
}


def in_words(remark: Remark) -> str:
    """A remark with its arguments' ids.

    >>> in_words(("It accepts ", ["a", "b"], "."))
    'It accepts a, b.'
    """
    return "".join(part if isinstance(part, str) else listed(part) for part in remark)


def ordinal(number: int) -> str:
    """A rank in words.

    >>> [ordinal(number) for number in (1, 2, 3, 11, 22, 113)]
    ['1st', '2nd', '3rd', '11th', '22nd', '113th']
    """
    suffix = "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def interval(lower: float, upper: float, decimals: int = 4) -> str:
    """Two bounds in brackets, or "missing" for NaN."""
    return f"[{lower:.{decimals}f}, {upper:.{decimals}f}]" if lower == lower else "missing"


def against(one: float, other: float) -> str:
    """Both numbers, with as many decimals as it takes to tell them apart."""
    decimals = next((d for d in range(4, 13) if f"{one:.{d}f}" != f"{other:.{d}f}"), 4)
    return f"{one:.{decimals}f} against {other:.{decimals}f}"


def from_logarithm(logarithm: float) -> str:
    """The number that has this natural logarithm, even if it is too small for a float.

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


def reason_line(reason: Reason, rank_by: str, figures: Mapping[str, str], prec: Floats, loca: Floats) -> str:
    """A reason as an item of a list.

    `figures` words both scores under each criterion. `prec` and `loca` hold a's and b's, rounded.
    """
    opening = f"- {reason.a} is {relation(reason.predicate)} {reason.b}"
    shown = dict.fromkeys(["prec", "loca", "comb" if rank_by == "mean" else rank_by])
    scores = ", ".join(figures[criterion] for criterion in shown)
    if rank_by != "mean":
        return f"{opening} ({scores})."
    precise = "more" if prec[0] > prec[1] else "less" if prec[0] < prec[1] else "as"
    located = "better" if loca[0] > loca[1] else "less well" if loca[0] < loca[1] else "as well"
    return f"{opening} ({figures['mean']}). It is {precise} precise and {located} located ({scores})."
