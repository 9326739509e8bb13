"""A search for extensions that runs out of time. The clock is a counter, so that nothing here is timed."""

import itertools
import random
import warnings

import pytest

import credalsim
import twins
from credalsim import deadline
from credalsim.argumentation.catalogue import ExtensionSolver
from credalsim.argumentation.extensions import SEMANTICS

RING = {"arguments": list("abcde"), "attacks": ["ab", "bc", "ca", "de"], "agents": {"all": {"count": 2}}}


@pytest.fixture(autouse=True)
def _a_second_for_each_look_at_the_clock(monkeypatch):
    monkeypatch.setattr(deadline, "monotonic", itertools.count().__next__)


def test_wherever_the_time_runs_out_nothing_wrong_is_said():
    mixed = cut_short = 0
    for seed in range(12):
        rng = random.Random(seed)
        arguments = list("abcdefgh")
        attacks = [tuple(rng.choices(arguments, k=2)) for _ in range(8)]
        attacks += [(b, a) for a, b in attacks if rng.random() < 0.5]
        framework, every = credalsim.Framework(arguments, attacks), twins.extensions(arguments, attacks)
        for semantics, seconds in itertools.product(SEMANTICS, (0.5, 2, 3, 5, 8, 13)):
            with warnings.catch_warnings(record=True, action="always") as said:
                solution = ExtensionSolver([semantics], 1000, 3, seconds).solve(framework, 0)[semantics]
            expected = every[semantics]
            assert set(solution.sets) <= expected if solution.is_partial else set(solution.sets) == expected
            for _, argument, credulous, sceptical, status in solution.acceptance:
                held = [argument in extension for extension in expected]
                assert (credulous, sceptical) == ((None, None) if status == "unknown" else (any(held), all(held)))
            unknown = sum(row.status == "unknown" for row in solution.acceptance)
            assert len(said) == solution.is_partial + bool(unknown)
            # A saved run has only its statuses to tell an empty list that was cut short from no extension.
            if solution.is_partial and not solution.sets and expected:
                assert unknown
            mixed += 0 < unknown < len(arguments)
            cut_short += solution.is_partial and bool(solution.sets)
    assert min(mixed, cut_short) > 20


def test_a_run_says_what_is_unknown_and_keeps_it(tmp_path):
    scenario = {**RING, "attacks": [list(pair) for pair in RING["attacks"]], "partial": 5, "limits": {"seconds": 1}}
    scenario |= {"semantics": ["preferred"], "steps": 1}
    with pytest.warns(credalsim.CredalsimWarning) as said:
        credalsim.run(scenario, tmp_path / "run")
    assert "none, though there may be some" in str(said[0].message)
    assert "preferred status of 3 arguments is unknown" in str(said[1].message)
    with warnings.catch_warnings(action="ignore"):
        table = credalsim.open_run(tmp_path / "run").acceptance.query("step == 0")
    assert table.status.tolist() == ["unknown"] * 3 + ["sceptical", "rejected"]
    assert table.credulous.isna().tolist() == table.sceptical.isna().tolist() == [True] * 3 + [False] * 2


@pytest.mark.parametrize(("name", "text"), [("a.apx", "arg(a). att(a,a)."), ("a.bag", "arg(a, 0.5). att(a,a).")])
def test_an_imported_framework_has_a_time_limit(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    credalsim.import_scenario(tmp_path / name, tmp_path / "a.yaml")
    settings = credalsim.load_scenario(tmp_path / "a.yaml").settings
    assert (settings.partial, settings.limits.seconds) == (100, 10)
