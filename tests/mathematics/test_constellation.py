"""Probabilities of acceptance, against a listing of every world and every set."""

import logging
import random
from functools import cache
from itertools import chain, combinations, permutations, product
from math import prod

import numpy as np
import pyarrow as pa
import pytest

import credalsim
from credalsim import Framework
from credalsim._kernels.threads import THREADS_ALLOWED
from credalsim.argumentation.strength.constellation.compiling import compile_diagrams
from credalsim.argumentation.strength.constellation.exact import ExactAcceptance
from credalsim.argumentation.strength.constellation.sampled import SampledAcceptance, Sampling
from credalsim.experiments.axioms import check_axioms
from credalsim.results.strengths import strength_notes, with_standard_errors
from credalsim.scenario.notes import note_on_strengths

MODES = [("grounded", "sceptical"), ("preferred", "sceptical"), ("preferred", "credulous")]
DEBATE = {
    "arguments": list("abcd"),
    "attacks": [["a", "b"], ["b", "a"], ["b", "c", 0.5], ["d", "a"]],
    "agents": {"all": {"count": 5}},
    "steps": 2,
    "seed": 3,
}
SAMPLED = {"kind": "constellation", "samples": 200}


def subsets(items):
    return map(frozenset, chain.from_iterable(combinations(items, size) for size in range(len(items) + 1)))


@cache
def accepted_in(standing, attacks):
    """By Dung's definitions, in the order of MODES."""

    def defended(chosen):
        beaten = {target for source, target in attacks if source in chosen}
        return standing - {target for source, target in attacks if source not in beaten}

    free = (s for s in subsets(standing) if not any(a in s and b in s for a, b in attacks))
    complete = [s for s in free if defended(s) == s]
    preferred = [s for s in complete if not any(s < other for other in complete)]
    return min(complete, key=len), frozenset.intersection(*preferred), frozenset.union(*preferred)


def brute_force(framework, credal):
    """Modes x arguments x agents."""
    chances, found = np.nan_to_num(credal), np.zeros((len(MODES), *credal.shape))
    for standing in subsets(framework.arguments):
        chance = prod(p if a in standing else 1 - p for a, p in zip(framework.arguments, chances, strict=True))
        links = [link for link in framework.attacks if {link.source, link.target} <= standing]
        outcomes = [[(held, p) for held, p in ((True, w), (False, 1 - w)) if p] for *_, w in links]
        for outcome in product(*outcomes):
            attacks = frozenset(link[:2] for link, (held, _) in zip(links, outcome, strict=True) if held)
            for mode, accepted in enumerate(accepted_in(standing, attacks)):
                found[mode, [framework.index[a] for a in accepted]] += chance * prod(p for _, p in outcome)
    return np.where(np.isnan(credal), np.nan, found)


@cache
def case(seed):
    rng = random.Random(seed)
    names = rng.sample("abcdef", rng.randint(2, 6))
    pairs = {(rng.choice(names), rng.choice(names)) for _ in range(rng.randint(1, 9))}
    pairs = sorted(pairs | {pair[::-1] for pair in sorted(pairs) if rng.random() < 0.4})
    weights = dict(zip(rng.sample(pairs, len(pairs)), (rng.random(), 0, rng.random()), strict=False))
    framework = Framework(names, [(*pair, weights.get(pair, 1)) for pair in pairs])
    credal = np.array([[rng.choice([0, 1, np.nan, *[rng.random()] * 6]) for _ in range(11)] for _ in names])
    return framework, credal, brute_force(framework, credal)


@pytest.mark.parametrize("mode", range(len(MODES)), ids=map("-".join, MODES))
def test_exact_values_equal_brute_force(mode):
    for seed in range(40):
        framework, credal, expected = case(seed)
        found = ExactAcceptance(framework, *MODES[mode]).strengths(credal)
        np.testing.assert_allclose(found, expected[mode], atol=1e-14, err_msg=f"seed {seed}")


def test_a_floating_conclusion_is_sceptically_preferred_but_not_grounded():
    framework = Framework("abcd", [("a", "b"), ("b", "a"), ("a", "c"), ("b", "c"), ("c", "d")])
    found = [ExactAcceptance(framework, *mode).strengths(np.ones((4, 1)))[:, 0].tolist() for mode in MODES]
    assert found == [[0, 0, 0, 0], [0, 0, 0, 1], [1, 1, 0, 1]]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [[0.1452, 0.5976], [0.0016, 0.1402]]),
        ({"semantics": "preferred", "acceptance": "credulous"}, [[0.16, 0.6], [0.004, 0.17]]),
    ],
)
def test_the_diagnosis(keys, expected):
    with pytest.warns(credalsim.CredalsimWarning, match="supports play no part"):
        run = credalsim.evaluate("diagnosis", overrides={"strength": {"kind": "constellation", **keys}})
    found = run.arguments.set_index("argument").loc[["A", "B"], ["strength_lower", "strength_upper"]]
    np.testing.assert_allclose(found, expected, atol=5.1e-5)
    why = run.why("A", than="B")
    assert "Supports play no part." in str(why)
    assert {removal.relation for removal in why.removals} == {"attacker"}


def differences(framework, credal, row):
    """Modes x targets x agents, as one belief goes from 0 to 1."""
    low, high = np.nan_to_num(credal), np.nan_to_num(credal)
    low[row], high[row] = 0, 1
    return brute_force(framework, high) - brute_force(framework, low)


@pytest.mark.parametrize("seed", range(5))
def test_effects_equal_exact_differences(seed):
    framework, credal, _ = case(seed)
    expected = np.array([differences(framework, credal, row) for row in range(len(credal))])
    for target, row in framework.index.items():
        for mode, keys in enumerate(MODES):
            found = ExactAcceptance(framework, *keys).effects(credal, target)
            np.testing.assert_allclose(list(found.values()), expected[:, mode, row], atol=1e-14)
        estimates = SampledAcceptance(framework, 1024, seed).effects(credal, target)
        found = [estimates.get(name, np.zeros(credal.shape[1])) for name in framework.arguments]
        np.testing.assert_allclose(found, expected[:, 0, row], atol=3 / 1024**0.5)


def test_estimates_lie_within_four_standard_errors():
    for seed in range(40):
        framework, credal, (expected, *_) = case(seed)
        found = SampledAcceptance(framework, 3000, seed).strengths(credal)
        assert np.array_equal(np.isnan(found), np.isnan(expected))
        assert not (np.abs(found - expected) > 4 * Sampling(3000).standard_error(found)).any()
        assert not (found > credal).any()


def test_the_standard_error_is_the_spread_over_seeds():
    framework, credal = Framework("ab", [("b", "a")]), np.array([[1.0], [0.3]])
    found = [SampledAcceptance(framework, 100, seed).strengths(credal)[0, 0] for seed in range(300)]
    assert np.mean(found) == pytest.approx(0.7, abs=0.01)
    assert np.std(found) == pytest.approx(Sampling(100).standard_error(0.7), rel=0.15)


@pytest.mark.parametrize("prepare", [ExactAcceptance, lambda framework: SampledAcceptance(framework, 100, 1)])
def test_no_bit_depends_on_threads_other_agents_or_the_order_of_a_file(prepare, monkeypatch):
    framework, credal, _ = case(0)
    expected = prepare(framework).strengths(credal)
    monkeypatch.setattr("credalsim._kernels.threads.WORK_PER_THREAD", 1)
    token = THREADS_ALLOWED.set(3)
    found = prepare(Framework(framework.arguments[::-1], framework.attacks[::-1])).strengths(credal[::-1, 1:])
    THREADS_ALLOWED.reset(token)
    np.testing.assert_array_equal(found[::-1], expected[:, 1:])


def test_explanations_name_the_beliefs_that_matter():
    opinions = {"ann": {"a": 0.8, "b": 0.5, "c": 0.25, "d": 0.1}, "bob": {"a": 0.6, "b": 0.25, "c": None, "d": 0.1}}
    scenario = {"arguments": list("abcd"), "attacks": [["b", "a"], ["c", "b"]], "strength": "constellation"}
    why = credalsim.evaluate(scenario | {"agents": {"all": {"opinions": opinions}}}).why("a", position=1)
    # s(a) = a (1 - b (1 - c)), where Bob's c never stands.
    assert [effect.argument for effect in why.effects] == ["a", "b", "c"]
    np.testing.assert_allclose([effect[2:] for effect in why.effects], [(0.7, 0.6875), (0.375, -0.6), (0.25, 0.2)])
    assert "- b: -0.6000; its mean belief is 0.3750." in why.sentences
    assert why.removals[0][:5] == ("a", "b", "attacker", 0.6, 0.8)
    assert "estimate" not in str(why)


def test_a_run_can_say_that_it_holds_estimates_and_how_good_they_are():
    with pytest.warns(credalsim.CredalsimWarning, match="supports"):
        archive = credalsim.evaluate(DEBATE | {"strength": SAMPLED, "supports": [["d", "c"]]})._archive
    estimates, supports = strength_notes(archive)
    assert estimates.endswith("at most 0.035.")
    assert supports.startswith("Supports play no part")
    table = pa.table({"strength_mean": [0.5, None]})
    errors = with_standard_errors(archive, table)["strength_mean_se"]
    np.testing.assert_allclose(errors, [0.5 / 200**0.5, np.nan])
    exact = credalsim.evaluate(DEBATE | {"strength": "constellation"})._archive
    assert (strength_notes(exact), with_standard_errors(exact, table)) == ([], table)


def test_a_sweep_can_say_where_it_holds_estimates():
    assert note_on_strengths({"strength": "euler"}, [{"trim": 0.1}]) == ""
    assert "estimate" not in note_on_strengths({}, [{"strength": "constellation"}])
    assert note_on_strengths({"strength": SAMPLED}, [{}, {"trim": 0.1}]).endswith("at most 0.035.")
    mixed = note_on_strengths({"strength": "constellation"}, [{"strength.samples": n} for n in (400, 100, None)])
    assert "at most 0.05. That is at the points with the fewest" in mixed


def test_a_saved_run_explains_the_estimates_that_it_logged(tmp_path):
    scenario = DEBATE | {"strength": SAMPLED, "questions": [{"argument": "a", "than": "c"}], "seed": None}
    credalsim.run(scenario, out=tmp_path / "run")
    run = credalsim.open_run(tmp_path / "run")
    why = run.why("a", than="c")
    assert str(why) == run.answers["text"].iloc[-1]
    for answer in (why, run.why("a", than="c", brief=True)):
        assert "estimates from 200 sampled worlds" in str(answer)
        assert "a has estimated strength" in str(answer)


def test_runs_that_share_a_cache_draw_their_own_worlds(tmp_path):
    agents = {"all": {"opinions": {"ann": dict.fromkeys("abcd", 0.4)}}}
    plan = {"scenario": DEBATE | {"strength": SAMPLED, "agents": agents}, "replicates": 3, "seed": 1}
    plan["keep"] = {"arguments": ["a"]}
    found = credalsim.sweep(plan, tmp_path, workers=1).table("arguments")
    assert found.query("argument == 'a'")["strength_mean"].nunique() == 3


def test_an_event_changes_the_graph():
    agents = {"all": {"opinions": {"ann": {"a": 0.5, "b": 0.25}}}}
    events = [{"step": 1, "kind": "add-links", "attacks": [["b", "a"]]}]
    scenario = {"arguments": ["a", "b"], "agents": agents, "events": events, "steps": 1, "strength": "constellation"}
    assert credalsim.run(scenario).table("arguments", argument=["a"])["strength_mean"].tolist() == [0.5, 0.375]


def test_the_axioms_say_that_supports_are_ignored():
    report = check_axioms(DEBATE | {"supports": [["d", "c"]], "strength": SAMPLED})
    assert "each strength here is the opinion" in str(report)
    assert report.verdicts[0].violations == 0


def test_past_the_limit_the_refusal_names_the_ways_on():
    scenario = DEBATE | {"attacks": list(permutations("abcd", 2))}
    with pytest.raises(credalsim.InputError, match=r"limit of 10 nodes.*strength\.samples.*strength\.max_nodes"):
        credalsim.run(scenario | {"strength": {"kind": "constellation", "max_nodes": 10}})


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"samples": 100, "semantics": "preferred"}, "only grounded"),
        ({"samples": 10}, "64"),
        ({"semantics": "stable"}, "grounded, preferred"),
        ({"max_nodes": 10**12}, "at most"),
    ],
)
def test_bad_keys_are_refused(keys, cause):
    with pytest.raises(credalsim.InputError, match=cause):
        credalsim.load_scenario(DEBATE | {"strength": {"kind": "constellation", **keys}})


def test_compiling_reports_progress(monkeypatch, caplog):
    monkeypatch.setattr("credalsim.deadline.FIRST_REPORT", -1)
    monkeypatch.setattr(logging.getLogger("credalsim.progress"), "handlers", [caplog.handler])
    compile_diagrams.cache_clear()
    with caplog.at_level(logging.INFO, "credalsim.progress"):
        ExactAcceptance(Framework("ab", [("a", "b")]))
    assert "Still at compiling the probabilities of acceptance" in caplog.text
