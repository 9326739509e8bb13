import math

import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from cases import one_group, random_case
from credalsim.core.conditionals import Likelihoods
from credalsim.core.strength.bayes import BayesStrength


def strengths_of(scenario):
    return credalsim.evaluate(scenario).arguments.set_index("argument").strength_lower


@pytest.mark.parametrize("seed", range(100))
def test_strengths_match_their_twin(seed):
    case = random_case(seed, most_arguments=8, agents=300 if seed < 3 else None)
    evidence, agents = case.rng.choice([1, 2, 2, 5, 50]), range(len(case.opinions))
    elicited = {
        target: Likelihoods(*np.array([[case.rng.choice([0, 0.2, 0.9, 1]) for _ in agents] for _ in "LN"], float))
        for target in sorted({target for _, target, _ in case.supports})
        if case.rng.random() < 0.3
    }
    found = BayesStrength(case.framework, evidence, elicited).strengths(case.array.T.copy())
    for agent, opinion in enumerate(case.opinions):
        own = {argument: (pair[0][agent], pair[1][agent]) for argument, pair in elicited.items()}
        assert list(found[:, agent]) == approx(list(twins.strengths(opinion, case.supports, evidence, own).values()))


def test_a_cycle_reaches_its_closed_form_and_ties():
    # s = (1 + s) / (2 + s)
    table = credalsim.evaluate(one_group({"a": [0.5], "b": [0.5]}, supports=[("a", "b"), ("b", "a")])).arguments
    assert table.strength_lower[0] == table.strength_lower[1] == approx((math.sqrt(5) - 1) / 2, abs=1e-13)
    assert list(table["rank"]) == [1, 1]


def test_a_cycle_that_starts_tiny_is_not_taken_for_settled():
    # s = p R / (p R + 1 - p) with p R close to 10 s, so s = 0.9.
    scenario = one_group({"a": [1e-17], "b": [1e-17]}, supports=[("a", "b"), ("b", "a")], strength={"evidence": 1e18})
    assert strengths_of(scenario)["a"] == approx(0.9)


def test_an_agent_s_strength_does_not_depend_on_the_others():
    framework = credalsim.Framework("ab", supports=["ab", "ba"])
    credal = np.array([[0.9, 0.05], [0.8, 0.06]])
    semantics = BayesStrength(framework, 20.0, {})
    assert np.array_equal(semantics.strengths(credal)[:, :1], semantics.strengths(credal[:, :1].copy()))


def test_many_supporters_do_not_overflow():
    supporters = {f"s{n}": [1] for n in range(1200)}
    supports = [(source, target) for source in supporters for target in ("zero", "small")]
    found = strengths_of(one_group({**supporters, "zero": [0], "small": [1e-9]}, supports=supports))
    assert (found["zero"], found["small"]) == (0, 1)


def test_likelihoods_are_fixed_before_repair_and_then_held():
    # N = (0.8 - 0.8 * 0.9) / 0.2 = 0.4, and repair then lowers p to 0.5.
    scenario = one_group(
        {"a": [0.8], "rival": [0.9], "s": [0.1]},
        attacks=[("rival", "a")],
        supports=[("s", "a")],
        conditionals={"a": {"likelihood": 0.9, "marginal": 0.8}},
        steps=2,
    )
    assert strengths_of(scenario)["a"] == approx(0.9)
    assert list(credalsim.run(scenario).arguments.query("argument == 'a'").strength_lower) == approx([0.9 / 1.3] * 3)


def test_an_omitted_marginal_is_the_causal_value_of_the_supporters():
    # x causes y, so the marginal is min(0.8, 0.9) * 0.5, whatever the scenario's own dependence rule.
    scenario = one_group(
        {"a": [0.5], "x": [0.8], "y": [0.9], "z": [0.5]},
        supports=[("x", "a"), ("y", "a"), ("z", "a"), ("x", "y")],
        conditionals={"a": {"likelihood": 0.6}},
        dependence="independent",
    )
    assert strengths_of(scenario)["a"] == approx(0.5 * 0.6 / 0.4)
