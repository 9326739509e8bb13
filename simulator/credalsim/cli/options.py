"""The options that several commands share: their types, and what is made of them as typed."""

import re
from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter, validators

import credalsim
from credalsim.errors import CredalsimError

Overrides = Annotated[
    list[str] | None,
    Parameter(name="--set", json_list=False, help="Override a key, as in --set rule.rate=0.3. Repeatable."),
]
Repeated = Annotated[list[str] | None, Parameter(json_list=False)]
Positive = Annotated[int, Parameter(validator=validators.Number(gte=1))]
Text = Annotated[str | None, Parameter(allow_leading_hyphen=True)]
"""An option whose value may start with a minus sign."""


def parse_scale(given: str | None) -> str | list[str] | None:
    """The number that means certainty, or both ends.

    >>> parse_scale("100"), parse_scale("-5..5"), parse_scale("1-7")
    ('100', ['-5', '5'], ['1', '7'])
    """
    if given and (ends := re.fullmatch(r"\s*\[?(-?[\d.]+?)(?:\s*(?:\.\.|-|:|to)\s*|, )([+-]?[\d.]+)\]?\s*", given)):
        return list(ends.groups())
    if given and re.fullmatch(r"-?\d+,\d+", given):
        raise CredalsimError(f"--scale {given}: write the two ends as {given.replace(',', '..')}")
    return given.split("..") if given and ".." in given else given


def parse_pairs(flag: str, given: str | None) -> dict[str, str] | None:
    """WORD=MEANING, with commas between. A word may have commas of its own.

    >>> parse_pairs("--values", "Neither agree, nor disagree=0.5,Agree=0.8")
    {'Neither agree, nor disagree': '0.5', 'Agree': '0.8'}
    """
    if given is None:
        return None
    pairs = re.findall(r"(.+?)=([^=,]+)(?:,|$)", given)
    is_whole = ",".join(map("=".join, pairs)) == given.removesuffix(",")
    has_decimal_comma = re.search(r"=\s*\d,\d+(,|$)", given) is not None
    has_blank = any(not part.strip() for pair in pairs for part in pair)
    if not (pairs and is_whole) or has_decimal_comma or has_blank:
        raise CredalsimError(f"{flag} {given}: expected WORD=MEANING, with commas between them and points for decimals")
    return {_unquoted(word): meaning.strip() for word, meaning in pairs}


def parse_values(given: str | None) -> dict[str, str] | None:
    """The probability of each answer."""
    return parse_pairs("--values", given)


def parse_blank(given: str | None) -> list[str] | None:
    """Codes and words, with commas between. One that has a comma of its own goes in double quotes.

    >>> parse_blank('77, 99,"Sorry, no idea"')
    ['77', '99', 'Sorry, no idea']
    """
    if given is None:
        return None
    return [_unquoted(part) for part in re.findall(r'\s*"[^"]*"|[^,]+', given) if part.strip()]


def parse_columns(given: Sequence[str] | None) -> dict[str, str | None] | None:
    """The columns to take, and the new name of each that has one. Only the table can say which commas part titles.

    >>> parse_columns(["Q1=tram,Q2=buses", "Q3,Q4"])
    {'Q1': 'tram', 'Q2': 'buses', 'Q3,Q4': None}
    """
    if not given:
        return None
    parts = (part for option in given for part in re.findall(r"([^=]+)(?:=([^,]*),?|$)", option))
    return {title.strip(): name.strip() or None for title, name in parts}


def parse_where(given: Sequence[str] | None) -> dict[str, list[str]]:
    """The values that each column may have, from conditions such as `stage=before`."""
    wanted: dict[str, list[str]] = {}
    for condition in given or ():
        column, equals, allowed = condition.partition("=")
        if not equals:
            raise CredalsimError(f"--where {condition}: expected COLUMN=VALUE")
        wanted.setdefault(column.strip(), []).append(allowed)
    return wanted


def _unquoted(word: str) -> str:
    word = word.strip()
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word


def load(scenario: str, overrides: list[str] | None) -> credalsim.Scenario:
    """A scenario with the assignments of --set."""
    from credalsim.scenario.overrides import parse_assignments

    return credalsim.load_scenario(scenario, parse_assignments(overrides or []))
