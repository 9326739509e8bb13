"""DF-QuAD where opinions of 0 or 1 lead to a resting point that the least error would leave."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from credalsim.scenario.strength.keys import read_strength


def links(text):
    """Each word is a source and a target, then * for half weight."""
    return [(word[0], word[1], 0.5 if word.endswith("*") else 1) for word in text.split()]


def df_quad(opinion, attacks, supports):
    prepared = read_strength("df-quad").prepare(credalsim.Framework(list(opinion), attacks, supports), {})
    return prepared.strengths(np.array([[p] for p in opinion.values()], float))[:, 0]


def in_many_digits(opinion, attacks, supports, until=80):
    """Euler's method, whose steps keep every exact balance, with rounding too small to matter by the end."""
    attacks, supports = ([(a, b, Decimal(weight)) for a, b, weight in own] for own in (attacks, supports))
    s = opinion = {a: Decimal(p) for a, p in opinion.items()}
    with localcontext(prec=100):
        for _ in range(8 * until):
            inputs = {a: (twins.links_into(a, supports, s), twins.links_into(a, attacks, s)) for a in s}
            s = {a: s[a] + (twins.bipolar_update("df-quad", opinion[a], *inputs[a]) - s[a]) / 8 for a in s}
    return [float(strength) for strength in s.values()]


def believing(believed, others):
    return dict.fromkeys(believed, 1) | dict.fromkeys(others, 0)


@pytest.mark.parametrize(
    ("opinion", "attacks", "supports"),
    [
        (believing("ach", "bj"), "ha ac cj", "aj ja ab ba"),
        (believing("agij", "efk"), "ai gj if ik", "je fe ef ke ek ji"),
        (believing("cdhi", "ejl"), "de* ij* hc ch lh hl", "jl dj"),
        (believing("ackl", "fhj"), "lk ka ac ah", "hf ch fj kj jk"),
        (believing("dhjl", "bfi"), "hd jf bi db ih", "lb id di"),
    ],
)
def test_rounding_does_not_carry_an_agent_off_its_limit(opinion, attacks, supports):
    case = opinion, links(attacks), links(supports)
    assert df_quad(*case) == approx(in_many_digits(*case), abs=5e-6)


@pytest.mark.parametrize("doubt", [1e-4, 1e-8, 1e-12])
def test_a_true_departure_is_followed_however_small_its_cause(doubt):
    case = believing("ach", "bj") | {"c": 1 - doubt}, links("ha ac cj"), links("aj ja ab ba")
    expected = in_many_digits(*case, until=200)
    assert expected[0] == approx(1)  # without the doubt it is 0.5
    assert df_quad(*case) == approx(expected, abs=1e-9)


# a and f stay equal, so b stays at 0, and they fade as 1/t. Any gap between them would lift a and b to 1.
SLOW_BALANCE = "ca fa fb ac af bf cf"


@pytest.mark.parametrize(
    ("opinion", "attacks", "supports"),
    [
        (believing("acf", "b"), SLOW_BALANCE, "ba ab"),
        (believing("acf", "bdegh"), f"{SLOW_BALANCE} da db ad ed de gf fh", "ba ab gb eh"),
        # o and s can rest at any two strengths that add up to 1, so the least push on one makes both drift.
        (believing("blmn", "cgost"), "ln nl cg gc os so to", "bg nt gs mo lc cl"),
    ],
)
def test_a_slow_path_that_errors_take_over_gives_no_wrong_strength(opinion, attacks, supports):
    case = opinion, links(attacks), links(supports)
    found, expected = df_quad(*case), np.array(in_many_digits(*case, until=200))
    is_given = ~np.isnan(found)
    assert found[is_given] == approx(expected[is_given], abs=0.02)
