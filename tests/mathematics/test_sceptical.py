"""Sceptical acceptance under the preferred semantics, where there are too many extensions to go through."""

import random

import pytest

import credalsim
import twins
from cases import seed_batches
from credalsim.argumentation.extensions import sceptical


@pytest.fixture
def no_listing(monkeypatch):
    """On a small graph the listing would win every race."""
    monkeypatch.setattr(sceptical.sat, "microseconds_to_load", lambda attacks: -1e18)


def cycles_and_chords(seed):
    rng = random.Random(seed)
    arguments = [f"a{n}" for n in range(9)]
    attacks = [tuple(rng.choices(arguments, k=2)) for _ in range(rng.randint(1, 7))]
    for _ in range(2):
        ring = rng.sample(arguments, rng.choice([2, 4, 4, 6]))
        attacks += zip(ring, ring[1:] + ring[:1], strict=True)
    return arguments, attacks


def floating(count, ring):
    """Each even ring defeats a claim whichever half of it wins, and every claim attacks the conclusion."""
    attacks = []
    for n in range(count):
        attacks += [(f"r{n}-{k}", f"r{n}-{(k + 1) % ring}") for k in range(ring)]
        attacks += [(f"r{n}-0", f"claim{n}"), (f"r{n}-1", f"claim{n}"), (f"claim{n}", "conclusion")]
    return attacks


def framework_of(attacks):
    return credalsim.Framework([end for attack in attacks for end in attack], attacks)


@pytest.mark.parametrize("batch", seed_batches(100, quick=30))
def test_the_clauses_alone_match_brute_force(no_listing, batch):
    for seed in batch:
        arguments, attacks = cycles_and_chords(seed)
        expected = twins.extensions(arguments, attacks)["preferred"]
        found = credalsim.Framework(arguments, attacks).extensions("preferred")
        assert found.sceptical == frozenset.intersection(*expected), seed
        for argument in arguments:
            assert found.lacking(argument) in ({s for s in expected if argument not in s} or {None}), seed


@pytest.mark.parametrize("ring", [2, 4])
@pytest.mark.parametrize("back", [[], [("last", "claim0"), ("objection", "r0-0"), ("r0-0", "objection")]])
def test_floating_conclusions_need_no_list(ring, back):
    framework = framework_of([*floating(40, ring), ("conclusion", "objection"), ("objection", "last"), *back])
    assert framework.extensions("preferred", time_limit=30).sceptical == {"conclusion", "last"}
    assert framework.extensions("preferred", time_limit=30).lacking("last") is None


def test_nor_do_they_under_semi_stable_with_many_ranges():
    liars = [attack for n in range(30) for k in (0, 1) for attack in [(f"r{n}-{k}", f"l{n}-{k}"), (f"l{n}-{k}",) * 2]]
    assert framework_of(floating(30, 2) + liars).extensions("semi-stable", time_limit=30).sceptical == {"conclusion"}


def test_a_run_reports_a_floating_conclusion():
    scenario = {**framework_of(floating(25, 2)).to_dict(), "agents": {"all": {"count": 2}}, "partial": 3}
    with pytest.warns(credalsim.CredalsimWarning, match="partial list"):
        table = credalsim.evaluate({**scenario, "limits": {"extensions": 10, "seconds": 30}}).acceptance
    statuses = table.query("semantics == 'preferred'").status.value_counts().to_dict()
    assert statuses == {"credulous": 50, "rejected": 25, "sceptical": 1}
