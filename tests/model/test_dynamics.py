"""Whole steps against the twins, and the rules against published results."""

from contextvars import copy_context

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import credalsim
import twins
from cases import assert_same_run, one_group, opinions_at, random_case, seeds, slow
from checks import check_arguments, check_extensions
from credalsim._kernels import threads

RULES = [
    {"kind": "fixed"},
    {"kind": "degroot"},
    {"kind": "degroot", "rate": 0.3},
    {"kind": "friedkin-johnsen", "stubbornness": 0.4},
    {"kind": "bounded-confidence", "epsilon": 0.2},
    {"kind": "bounded-confidence", "epsilon": 0.35, "rate": 0.5},
    {"kind": "bounded-confidence", "epsilon": 0.37, "rate": 0.8, "distance": "whole"},
    {"kind": "truth-seeking", "alpha": 0.3, "epsilon": 0.4},
    {"kind": "biased-assimilation", "bias": 2},
    {"kind": "biased-assimilation", "bias": 0.7},
]
RANDOM_RULES = [
    {"kind": "deffuant", "epsilon": 0.3},
    {"kind": "bayesian", "accuracy": 0.7, "rate": 0.5},
    {"kind": "stay-or-move"},
    {"kind": "like-minded"},
    {"kind": "argument-exchange", "homophily": 2, "bias": 1, "forgetting": 0.5},
]
TRUTH = {"a0": 0.25}


def random_network(case):
    """The scenario's `network`, and each agent's circle."""
    agents, rng = range(len(case.opinions)), case.rng
    if rng.random() < 0.5:
        return {"kind": "complete"}, [dict.fromkeys(agents, 1) for _ in agents]
    graph = nx.DiGraph() if rng.random() < 0.5 else nx.Graph()
    graph.add_nodes_from(agents)
    ties = [(a, b, rng.choice([0, 0.5, 1, 3])) for a in agents for b in agents if rng.random() < 0.4]
    graph.add_weighted_edges_from(ties)
    return graph, [{b: 1} | {a: graph[a][b]["weight"] for a in agents if graph.has_edge(a, b)} for b in agents]


@pytest.mark.filterwarnings("ignore:.*(no opinion at all|nobody holds)")
@pytest.mark.parametrize("seed", seeds(120, quick=12))
def test_every_step_matches_the_twins(seed):
    case = random_case(seed, agents=6, blanks=(0, 0.3, 0.6)[seed % 3])
    rng = case.rng
    network, circles = random_network(case)
    rules, policy = rng.sample(RULES, 2), rng.choice(["strongest", "attacker", "report"])
    bounding, adopt = rng.choice([{}, {"trim": 0.2}, {"coalition": 0.5}, {"coalition": 0.3}]), rng.choice([0, 0, 1])
    agents = {
        "few": {"opinions": case.given(slice(2)), "rule": rules[0]},
        "rest": {"opinions": case.given(slice(2, 6))},
    }
    keys = {"agents": agents, "rule": rules[1], "network": network, "rationality": policy, "adopt": adopt, **bounding}
    run = credalsim.run(case.scenario(**keys, steps=3, semantics=["complete"], truth=TRUTH))

    expected = initial = before = [twins.repair(opinion, case.attacks, policy) for opinion in case.opinions]
    for step in range(4):
        opinions = opinions_at(run, step)
        assert opinions == [approx(opinion, abs=1e-12) for opinion in expected]
        assert policy == "report" or not any(twins.broken_attacks(opinion, case.attacks) for opinion in opinions)
        check_arguments(run, step, case, opinions, **bounding)
        check_extensions(run, step, case, opinions, **bounding)
        changes = [abs(now[a] - p) for now, then in zip(opinions, before, strict=True) for a, p in then.items()]
        assert run.summary.max_change[step] == max(changes, default=0)
        revised = [twins.revise(j, opinions, initial, circles[j], rules[j >= 2], TRUTH) for j in range(6)]
        taken = [twins.adopted(j, opinions, circles[j]) if adopt else {} for j in range(6)]
        initial, before = [first | new for first, new in zip(initial, taken, strict=True)], opinions
        expected = [twins.repair(own | new, case.attacks, policy) for own, new in zip(revised, taken, strict=True)]


@pytest.mark.filterwarnings("ignore:.*(no opinion at all|nobody holds)")
@pytest.mark.parametrize("seed", seeds(15, quick=4))
def test_the_order_of_arguments_and_links_changes_no_bit(seed):
    case = random_case(seed, most_arguments=10, blanks=seed % 2 / 3)
    one, other = (
        credalsim.run(each.scenario(steps=3, rule=[RULES[2], *RANDOM_RULES], truth=TRUTH, adopt=0.3))
        for each in (case, case.shuffled())
    )
    for run in (one, other):
        run.arguments = run.arguments.sort_values(["step", "argument"], ignore_index=True)
    for name in ("arguments", "extensions", "explanations", "summary"):
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), check_exact=True)


@pytest.mark.parametrize("network", ["complete", "watts-strogatz"])
@pytest.mark.parametrize("keys", [slow({}), {"trim": 0.1, "dependence": "frechet"}, {"coalition": 0.4, "adopt": 0.2}])
def test_threads_change_no_bit(monkeypatch, network, keys):
    case = random_case(6, most_arguments=10)
    group = {"count": 111, "holds": 0.6 if "adopt" in keys else 1}
    agents = {f"group{number}": {**group, "rule": rule} for number, rule in enumerate(RULES + RANDOM_RULES)}
    scenario = case.scenario(agents=agents, network=network, steps=3, truth=TRUTH, **keys)
    monkeypatch.setattr(threads, "WORK_PER_THREAD", 1)
    runs, jobs, shared = [], threads._jobs, []
    monkeypatch.setattr(threads, "_jobs", lambda process: shared.append(count) or jobs(process))
    for count in (1, 3):
        context = copy_context()
        context.run(threads.THREADS_ALLOWED.set, count)
        runs.append(context.run(credalsim.run, scenario))
    assert set(shared) == {3}
    assert_same_run(*runs)


@pytest.mark.parametrize("seed", seeds(20, quick=8))
def test_rules_in_a_list_run_in_order_with_parameters_by_agent(seed):
    case = random_case(seed, agents=9)
    network, circles = random_network(case)
    epsilons = {name: case.rng.choice([0, 0.2, 0.2, 0.5, 1]) for name in case.names}
    rules = [{"kind": "bounded-confidence", "epsilon": epsilons}, {"kind": "biased-assimilation"}]
    run = credalsim.run(case.scenario(rule=rules, network=network, rationality="report", steps=1))
    own = [{**rules[0], "epsilon": epsilon} for epsilon in epsilons.values()]
    halfway = [twins.revise(j, case.opinions, None, circles[j], own[j]) for j in range(9)]
    expected = [twins.revise(j, halfway, None, circles[j], rules[1]) for j in range(9)]
    assert run.opinions().to_dict("records") == [approx(opinion, abs=1e-12) for opinion in expected]


@pytest.mark.parametrize(("bias", "low", "high"), [(0.45, 0, 1e-4), (0.6, 0.2, 0.9), (1, 0.9999, 1)])
def test_two_biased_islands_agree_disagree_or_polarise(bias, low, high):
    # With ties h = 3 times as strong within an island as across, agreement is stable for bias < 2 / (h + 1).
    network = nx.from_numpy_array(np.kron([[3, 1], [1, 3]], np.ones((2, 2)) - np.eye(2)))
    rule = {"kind": "biased-assimilation", "bias": bias}
    run = credalsim.run(one_group({"a": [0.625, 0.625, 0.375, 0.375]}, network=network, rule=rule, steps=300))
    assert low <= np.ptp(run.opinions().a) <= high


def test_every_truth_seeker_reaches_the_truth():
    agents = {
        "seekers": {"count": 50, "rule": {"kind": "truth-seeking", "alpha": 0.1, "epsilon": 0.1}},
        "others": {"count": 50, "rule": {"kind": "bounded-confidence", "epsilon": 0.1}},
    }
    run = credalsim.run({"arguments": ["a"], "agents": agents, "truth": {"a": 0.25}, "steps": 500, "seed": 1})
    assert list(run.opinions().a[:50]) == approx([0.25] * 50, abs=2e-10)


def clusters(agents, epsilon):
    rule = {"kind": "bounded-confidence", "epsilon": epsilon}
    run = credalsim.run(one_group({"a": np.linspace(0, 1, agents)}, rule=rule, steps=100))
    return sorted(set(run.opinions().a.round(5)))


def test_hegselmann_and_krause():
    assert clusters(50, 0.2) == [0.30389, 0.69611]
    assert len(clusters(100, 0.05)) == 9
    assert clusters(100, 0.25) == [0.5]


@pytest.mark.parametrize(("agents", "expected"), [(6, 2), (11, 3), (21, 7)])
def test_agents_exactly_epsilon_apart_hear_each_other(agents, expected):
    assert len(clusters(agents, 1 / (agents - 1))) == expected


def test_friedkin_and_johnsen():
    weights = np.array(
        [[0.22, 0.12, 0.36, 0.3], [0.147, 0.215, 0.344, 0.294], [0, 0, 1, 0], [0.09, 0.178, 0.446, 0.286]]
    )
    agents = {
        f"g{row}": {"opinions": [[start]], "rule": {"kind": "friedkin-johnsen", "stubbornness": weights[row, row]}}
        for row, start in enumerate([0.25, 0.25, 0.75, 0.85])
    }
    network = nx.from_numpy_array(weights.T, create_using=nx.DiGraph)
    run = credalsim.run({"arguments": ["a"], "agents": agents, "network": network})
    assert list(run.opinions().a) == approx([0.6, 0.6, 0.75, 0.75], abs=0.005)


@pytest.mark.slow
def test_a_crowd_s_rounding_error_does_not_move_a_small_camp():
    camp = [0.9, 0.9 + 2e-10]
    opinions = np.concatenate([np.random.default_rng(0).uniform(0.5, 0.6, 200_000), camp])
    run = credalsim.run(one_group({"a": opinions}, rule={"kind": "bounded-confidence", "epsilon": 0.1}, steps=1))
    assert list(run.opinions().a[-2:]) == approx([0.9 + 1e-10] * 2, abs=1e-15)


@pytest.mark.parametrize("p", [0, 0.5])
def test_watts_strogatz_is_a_rewired_ring(p):
    scenario = credalsim.load_scenario(one_group({"a": [0.5] * 30}, network={"kind": "watts-strogatz", "k": 4, "p": p}))
    pairs = {
        (agent.row, other.row) for agent in credalsim.DeliberationModel(scenario).agents for other in agent.neighbours
    }
    assert len(pairs) == 30 * 4
    assert pairs == {(b, a) for a, b in pairs}
    assert (pairs == {(a, (a + gap) % 30) for a in range(30) for gap in (-2, -1, 1, 2)}) == (p == 0)
