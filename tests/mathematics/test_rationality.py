import numpy as np
import pytest

import credalsim
import twins
from cases import one_group, random_case, seeds
from credalsim.credal.rationality import Constraint

POLICIES = ["strongest", "attacker"]


def enforce(case, policy, opinions=None):
    opinions = case.array if opinions is None else opinions.copy()
    credal = opinions.T.copy()
    audit = Constraint(case.framework, policy).enforce(credal, opinions)
    assert np.array_equal(credal.T, opinions)
    return opinions, audit


@pytest.mark.parametrize("policy", [*POLICIES, "report"])
@pytest.mark.parametrize("seed", seeds(60, quick=30))
def test_repair_matches_its_twin(seed, policy):
    case = random_case(seed, most_arguments=12, agents=70)
    repaired, audit = enforce(case, policy)
    expected = [twins.repair(opinion, case.attacks, policy) for opinion in case.opinions]
    assert repaired.tolist() == [[opinion[a] for a in case.arguments] for opinion in expected]
    broken = [len(twins.broken_attacks(opinion, case.attacks)) for opinion in case.opinions]
    drops = case.array - repaired
    totals = sum(broken), np.count_nonzero(broken), (drops > 1e-12).sum(), drops.sum()
    assert (audit.violations, audit.irrational_agents, audit.repairs, audit.belief_removed) == pytest.approx(
        totals, abs=1e-9
    )
    assert audit.repairs_by_argument.tolist() == (drops > 1e-12).sum(axis=0).tolist()


@pytest.mark.parametrize("policy", POLICIES)
def test_more_arguments_than_bits_in_a_word(policy):
    case = random_case(0, agents=3)
    case.arguments, case.supports = [f"a{n}" for n in range(150)], []
    case.attacks = sorted({tuple(case.rng.choices(case.arguments, k=2)) for _ in range(300)})
    case.opinions = [{a: round(case.rng.random(), 1) for a in case.arguments} for _ in range(3)]
    expected = [list(twins.repair(opinion, case.attacks, policy).values()) for opinion in case.opinions]
    assert enforce(case, policy)[0].tolist() == expected


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("seed", range(30))
def test_repair_is_idempotent_and_independent_of_order(seed, policy):
    case = random_case(seed, most_arguments=12, agents=70)
    once, _ = enforce(case, policy)
    twice, audit = enforce(case, policy, once)
    assert np.array_equal(once, twice)
    assert not audit.totals.any()

    shuffled = case.shuffled()
    columns = [shuffled.arguments.index(a) for a in case.arguments]
    assert np.array_equal(enforce(shuffled, policy, shuffled.array[::-1])[0][::-1, columns], once)


def test_strict_names_the_step_the_agent_and_the_attack():
    # Each starts rational, and their mean is not.
    scenario = one_group({"a": [1, 0.4], "b": [0.4, 1]}, attacks=[("a", "b")], rule="degroot", rationality="strict")
    with pytest.raises(credalsim.IrrationalOpinionError, match=r"step 1, agent all-1 breaks the attack a -> b"):
        credalsim.run(scenario)


def test_strict_is_not_tripped_by_rounding_error():
    scenario = one_group({"a": [0.9], "b": [0.5 + 1e-13]}, attacks=[("a", "b")], rationality="strict")
    assert credalsim.run(scenario).summary.violations.sum() == 0
