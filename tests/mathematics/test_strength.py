import math
from functools import partial
from itertools import permutations, product

import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from cases import one_group, problems_of, random_case, seeds, slow, swinging_ring
from credalsim.argumentation.strength import Likelihoods
from credalsim.argumentation.strength.bayes import BayesStrength


def strengths_of(scenario):
    return credalsim.evaluate(scenario).arguments.set_index("argument").strength_lower


@pytest.mark.parametrize("seed", seeds(100, quick=40))
def test_strengths_match_their_twin(seed):
    case = random_case(seed, most_arguments=8, agents=70 if seed < 4 else None, blanks=seed % 2 / 4)
    evidence, counter_evidence = case.rng.choice([(1, 2), (2, 2), (2, 2), (3, 1.5), (2, 1), (5, 1), (50, 1)])
    attacks, agents = [(a, b, case.rng.choice([0, 0.4, 1, 1])) for a, b in case.attacks], range(len(case.opinions))
    elicited = {
        target: Likelihoods(*np.array([[case.rng.choice([0, 0.2, 0.9, 1]) for _ in agents] for _ in "LN"], float))
        for target in sorted({target for _, target, _ in case.supports})
        if case.rng.random() < 0.3
    }
    framework = credalsim.Framework(case.arguments, attacks, case.supports)
    found = BayesStrength(framework, evidence, counter_evidence, elicited).strengths(case.array.T.copy())
    for agent, opinion in enumerate(case.opinions):
        own = {argument: (pair[0][agent], pair[1][agent]) for argument, pair in elicited.items()}
        expected = twins.strengths(
            opinion, case.supports, attacks, own, evidence=evidence, counter_evidence=counter_evidence
        )
        assert list(found[:, agent]) == approx(
            [expected.get(a, np.nan) for a in case.arguments], abs=1e-11, nan_ok=True
        )


def two_camps(size):
    """Each camp supports itself and attacks the other, so that either can prevail."""
    camps = [[f"{side}{number}" for number in range(size)] for side in "xy"]
    supports = [pair for camp in camps for pair in permutations(camp, 2)]
    return credalsim.Framework([*camps[0], *camps[1]], [*product(*camps), *product(*camps[::-1])], supports)


@pytest.mark.slow
@pytest.mark.parametrize(("framework", "evidence"), [(two_camps(3), 6), (two_camps(2), 100), (two_camps(6), 2.5)])
def test_with_several_resting_points_the_way_there_decides(framework, evidence):
    rng, size = np.random.default_rng(1), len(framework.arguments)
    credal = rng.uniform(0.2, 0.8, (size, 24))
    # Half the agents are all but undecided between the camps, which each hold the same opinions in another order.
    credal[size // 2 :, :12] = credal[: size // 2, :12][::-1] + rng.choice([-1, 1], 12) * np.logspace(-2, -5, 12)
    credal[0, -3:] = np.nan
    found = BayesStrength(framework, evidence, evidence, {}).strengths(credal)
    update = partial(twins.bayes_update, evidence=evidence, counter_evidence=evidence)
    for beliefs, own in zip(credal.T, found.T, strict=True):
        opinion = {a: p for a, p in zip(framework.arguments, beliefs, strict=True) if p == p}
        expected = twins.limit(update, opinion, framework.attacks, framework.supports)
        assert own == approx([expected.get(a, np.nan) for a in framework.arguments], abs=1e-8, nan_ok=True)
    assert {-1, 1} == set(np.sign(found[1, :12] - found[-1, :12]))
    assert np.abs(found[1, :12] - found[-1, :12]).min() > 0.3


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_strong_evidence_on_any_graph(seed):
    case = random_case(seed + 200, most_arguments=9, agents=3, coarse=False)
    found = BayesStrength(case.framework, 30, 30, {}).strengths(case.array.T.copy())
    update = partial(twins.bayes_update, evidence=30, counter_evidence=30)
    for opinion, own in zip(case.opinions, found.T, strict=True):
        assert own == approx(list(twins.limit(update, opinion, case.attacks, case.supports).values()), abs=1e-8)


@pytest.mark.parametrize("evidence", [2, slow(20)])
@pytest.mark.parametrize("size", [2, 3, 8])
def test_symmetric_arguments_get_the_same_bits(size, evidence):
    names = [f"a{number}" for number in range(size)]
    beliefs = np.tile(np.random.default_rng(size).random(50), (size, 1))
    for attacks in (permutations(names, 2), zip(names, names[1:] + names[:1], strict=True)):
        found = BayesStrength(credalsim.Framework(names, attacks), evidence, evidence, {}).strengths(beliefs)
        assert (found == found[0]).all()


def test_mutual_attackers_reach_their_closed_form():
    # s = 1 / (2 + s)
    found = strengths_of(one_group({"a": [0.5], "b": [0.5]}, attacks=[("a", "b"), ("b", "a")]))
    assert found["a"] == found["b"] == approx(math.sqrt(2) - 1, abs=1e-13)


def test_a_thesis_and_its_negation_sum_to_one():
    opinions = {"yes": [0.7], "no": [0.3], "pro": [0.9], "also": [0.6], "con": [0.8]}
    supports, attacks = ([("pro", a), ("also", a), ("con", b)] for a, b in (("yes", "no"), ("no", "yes")))
    found = strengths_of(one_group(opinions, supports=supports, attacks=attacks))
    assert found["yes"] + found["no"] == approx(1, abs=1e-15)


def test_a_claim_that_is_outweighed():
    opinions = {"claim": [0.5], **{f"pro{n}": [0.5] for n in range(3)}, **{f"con{n}": [0.9] for n in range(3)}}
    supports, attacks = ([(f"{side}{n}", "claim") for n in range(3)] for side in ("pro", "con"))
    scenario = one_group(opinions, supports=supports, attacks=attacks)
    assert strengths_of(scenario)["claim"] == approx(0.3298, abs=5e-5)
    assert strengths_of({**scenario, "preset": "papers"})["claim"] == approx(0.7714, abs=5e-5)


@pytest.mark.parametrize("on_a_cycle", [False, True])
def test_many_links_of_both_kinds_do_not_overflow(on_a_cycle):
    # 2^1201 / 2^1200 doubles the odds. An argument that is certain is not moved by the cycle.
    pros, cons = ({f"{side}{n}": [1] for n in range(count)} for side, count in (("pro", 1201), ("con", 1200)))
    targets = {"even": [0.5], "never": [0], "always": [1]}
    supports, attacks = (list(product(sources, targets)) for sources in (pros, cons))
    attacks += [("even", f"con{n}") for n in range(1200 if on_a_cycle else 0)]
    found = strengths_of(one_group(targets | pros | cons, supports=supports, attacks=attacks, semantics=[]))
    assert list(found[list(targets)]) == approx([2 / 3, 0, 1], abs=1e-10)


@pytest.mark.slow
def test_an_agent_who_reaches_no_limit_is_left_out_and_counted():
    swinging, attacks = swinging_ring()
    opinions = {name: [0.5, 0, 0] for name in swinging} | {"apart": [0.1, 0.2, 0.6]}
    opinions["r00"][0] = 0.9
    scenario = one_group(opinions, attacks=attacks, strength={"counter_evidence": 1000}, semantics=[])
    update = partial(twins.bayes_update, counter_evidence=1000)
    assert twins.limit(update, {name: own[0] for name, own in opinions.items()}, attacks, [], until=60) is None
    with pytest.warns(credalsim.CredalsimWarning, match="no limit for 1 agent"):
        table = credalsim.evaluate(scenario).arguments.set_index("argument")
    columns = ["holders", "unconverged", "strength_upper", "strength_mean", "score"]
    assert list(table.loc["r00", columns]) == approx([3, 1, 0, 0, 0.5 / 3])
    assert list(table.loc["apart", columns]) == approx([3, 0, 0.6, 0.3, 0.3])


def test_a_cycle_reaches_its_closed_form_and_ties():
    # s = (1 + s) / (2 + s)
    table = credalsim.evaluate(one_group({"a": [0.5], "b": [0.5]}, supports=[("a", "b"), ("b", "a")])).arguments
    assert table.strength_lower[0] == table.strength_lower[1] == approx((math.sqrt(5) - 1) / 2, abs=1e-13)
    assert list(table["rank"]) == [1, 1]


def test_a_cycle_that_starts_tiny_is_not_taken_for_settled():
    # s = p R / (p R + 1 - p) with p R close to 10 s, so s = 0.9.
    scenario = one_group({"a": [1e-17], "b": [1e-17]}, supports=[("a", "b"), ("b", "a")], strength={"evidence": 1e18})
    assert strengths_of(scenario)["a"] == approx(0.9)


@pytest.mark.parametrize("factors", [(20, 1), (2, 2), slow((20, 20))])
def test_no_bit_depends_on_the_file_s_order_or_on_the_other_agents(factors):
    def strengths(case, agents=slice(None)):
        return BayesStrength(case.framework, *factors, {}).strengths(case.array.T[:, agents].copy())

    for seed in range(8):
        case = random_case(seed, most_arguments=12, agents=75, coarse=False, blanks=seed % 2 / 5)
        together, shuffled = strengths(case), case.shuffled()
        rows = [shuffled.arguments.index(a) for a in case.arguments]
        assert np.array_equal(strengths(shuffled)[rows], together, equal_nan=True)
        assert np.array_equal(strengths(case, slice(5, None, 20)), together[:, 5::20], equal_nan=True)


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
        preset="papers",
    )
    assert strengths_of(scenario)["a"] == approx(0.9)
    assert strengths_of({**scenario, "preset": None})["a"] == approx(0.72 / (0.72 + 0.2 * 0.4 * 1.9))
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


@pytest.mark.filterwarnings("ignore:.*no opinion at all")
def test_conditionals_are_over_the_supporters_that_an_agent_holds():
    opinions = {"a": [0.5, 0.5, 0.3, None], "x": [0.8, 0.8, None, 0.5], "z": [0.5, None, None, 0.5]}
    scenario = one_group(opinions, supports=[("x", "a"), ("z", "a")], conditionals={"a": {"likelihood": 0.6}})
    row = credalsim.evaluate(scenario).arguments.iloc[0]
    assert (row.holders, row.strength_mean) == (3, approx((0.3 / 0.4 + 0.3 / 0.8 + 0.3) / 3))
    assert "under `adopt`, give `otherwise`" in problems_of({**scenario, "adopt": 0.1})[0]
