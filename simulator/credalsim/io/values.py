"""Numbers, ids and keywords as people type them. Each reader raises ValueError with the cause."""

import re
import reprlib
import unicodedata
from collections.abc import Collection, Mapping
from decimal import Decimal
from math import inf, isfinite
from numbers import Integral, Real
from os import PathLike

import numpy as np

from credalsim.errors import unknown

NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,4})?)\s*(%?)")
WHOLE = re.compile(r"[+-]?\d{1,100}(_\d{3})*")
# Without the sign, 1E2 is as likely a name.
SCIENTIFIC = re.compile(r"[+-]?\d+([.,]\d*)?[eE][+-]\d{1,2}")
# 1,500 is 1.5 in half the world and 1500 in the other.
THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")
TRUTH_WORDS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
# With halves of surrogate pairs, which JSON can spell and no file can hold.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def describe(value: object) -> str:
    """What was found, in a few words for a message."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return "nothing"
    if isinstance(value, Mapping | list | tuple):
        return "a mapping" if isinstance(value, Mapping) else "a list"
    return reprlib.repr(value.item() if isinstance(value, np.generic) else value)


def number(value: object, low: float = -inf, high: float = inf) -> float:
    """A finite number in a closed range, with a point or a comma, or as a percentage.

    >>> number("0,75"), number(" 7 %"), number("1e-3")
    (0.75, 0.07, 0.001)
    """
    if isinstance(value, str) and (match := NUMBER.fullmatch(value.strip().replace("\N{MINUS SIGN}", "-"))):
        if high >= 1000 and THOUSANDS_OR_DECIMALS.fullmatch(match[1]):
            raise ValueError(f"the comma in {value!r} could mark thousands or decimals; drop it or use a point")
        digits = match[1].replace(",", ".")
        result = float(Decimal(digits) / 100) if match[2] else float(digits)
    elif isinstance(value, (float, Real, Decimal)) and not isinstance(value, bool):
        result = float(value)
    else:
        result = inf
    if not isfinite(result):
        raise ValueError(f"expected a number, but found {describe(value)}")
    if not low <= result <= high:
        limits = f"below {low:g}" if high == inf else f"outside [{low:g}, {high:g}]"
        raise ValueError(f"{str(value).strip()} is {limits}")
    return result + 0.0  # not -0.0


def without_exponent(text: str) -> str:
    """A number that has an exponent, as spreadsheets and NumPy write one, in plain digits. Other text stays as it is.

    >>> [without_exponent(text) for text in ("1.0E+01", "2,5e-01", "1E2", "1.10")]
    ['10', '0.25', '1E2', '1.10']
    """
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if SCIENTIFIC.fullmatch(text) else text


def probability(value: object) -> float:
    """A number from 0 to 1."""
    return number(value, 0, 1)


def whole(value: object, low: int = 0) -> int:
    """A whole number of at least `low`."""
    exact = isinstance(value, Integral) and not isinstance(value, bool)
    if exact or (isinstance(value, str) and WHOLE.fullmatch(value.strip())):
        result = int(str(value))
    elif isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.000", value.strip()):
        raise ValueError(f"the point in {value!r} could mark thousands or decimals; write digits only")
    elif (real := number(value)).is_integer():
        result = int(real)
    else:
        raise ValueError(f"expected a whole number, but found {describe(value)}")
    if result < low:
        raise ValueError(f"{result} is below {low}")
    return result


def identifier(value: object) -> str:
    """An id or a name, as typed. Accents are composed, because systems differ in how they store them."""
    if type(value) is str and value.isascii() and value.isidentifier():  # as most are
        return value
    if isinstance(value, bool) or not isinstance(value, (str, Real)) or value != value or not str(value).strip():
        raise ValueError(f"expected a name, but found {describe(value)}")
    name = unicodedata.normalize("NFC", str(value).strip())
    if CONTROL.search(name):
        raise ValueError(f"the name {describe(name)} has a line break or a control character")
    return name


def path(value: object) -> str:
    """A file's path, as text."""
    if not isinstance(value, str | PathLike):
        raise ValueError(f"expected a file's path, but found {describe(value)}")
    return str(value)


def keyword(value: object, kind: str, options: Collection[str]) -> str:
    """One of the options, in any letter case and with `_` or a space for `-`. `kind` is what messages call it.

    >>> keyword("Bounded_Confidence", "rule", ["degroot", "bounded-confidence"])
    'bounded-confidence'
    """
    if not isinstance(value, str):
        raise ValueError(f"expected one of {', '.join(options)}, but found {describe(value)}")
    word = re.sub(r"[_\s\N{EN DASH}]", "-", value.strip().lower())
    if word not in options:
        raise ValueError(unknown(kind, value, options))
    return word
