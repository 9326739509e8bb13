"""Drawn populations and parameters, and generated networks and frameworks."""

import networkx as nx
import numpy as np
import pytest
from pytest import approx
from scipy import stats

import credalsim
from cases import assert_same_run, one_group, problems_of


def crowd(count=5000, **group):
    return {"arguments": ["a", "b"], "agents": {"all": {"count": count, **group}}, "seed": 2}


@pytest.mark.parametrize(
    ("distribution", "expected"),
    [
        ({"kind": "beta", "a": 2, "b": 5}, stats.beta(2, 5)),
        ({"kind": "beta", "a": 0.5, "b": 0.5, "low": 0.2, "high": 0.6}, stats.beta(0.5, 0.5, 0.2, 0.4)),
        ({"kind": "uniform", "low": 0.3}, stats.uniform(0.3, 0.7)),
        ({"kind": "even", "high": 0.5}, stats.uniform(0, 0.5)),
        ({"kind": "normal", "mean": 0.9, "sd": 0.2}, stats.truncnorm(-4.5, 0.5, 0.9, 0.2)),
    ],
)
def test_distributions_by_group_and_by_argument(distribution, expected):
    scenario = credalsim.load_scenario(crowd(distribution=distribution, by_argument={"b": "25%"}))
    opinions = credalsim.evaluate(scenario).opinions()
    assert stats.kstest(opinions.a, expected.cdf).pvalue > 0.01
    assert set(opinions.b) == {0.25}
    assert credalsim.evaluate(scenario.to_dict()).opinions().equals(opinions)


def test_a_choice_follows_its_weights():
    opinions = credalsim.evaluate(
        crowd(distribution={"kind": "choice", "values": [0, 1], "weights": [3, 1]})
    ).opinions()
    assert opinions.a.value_counts(normalize=True).to_dict() == approx({0: 0.75, 1: 0.25}, abs=0.02)


def test_camps_gather_around_extensions():
    agents = {
        name: {"count": 1, "distribution": {"kind": "camp", "around": around, "sd": 0}}
        for name, around in {"x": 1, "y": 2, "z": ["c"]}.items()
    }
    run = credalsim.evaluate({"arguments": list("abc"), "attacks": [("a", "b"), ("b", "a")], "agents": agents})
    assert run.opinions().to_numpy().tolist() == [[0.85, 0.15, 0.85], [0.15, 0.85, 0.85], [0.15, 0.15, 0.85]]


def test_a_parameter_can_be_drawn():
    # Everyone hears only a zealot at 1, so the new opinion is the agent's own rate.
    agents = {"firm": {"count": 1, "distribution": 1, "zealots": True}, "all": {"count": 2000, "distribution": 0}}
    network = nx.DiGraph([(0, n) for n in range(1, 2001)] + [(n, n, {"weight": 0}) for n in range(1, 2001)])
    rule = {"kind": "degroot", "rate": {"kind": "beta", "a": 2, "b": 3}}
    run = credalsim.run({"arguments": ["a"], "agents": agents, "network": network, "rule": rule, "steps": 1, "seed": 1})
    assert stats.kstest(run.opinions().a[1:], stats.beta(2, 3).cdf).pvalue > 0.01


def test_a_parameter_can_be_a_column_of_the_opinions_file(tmp_path):
    (tmp_path / "panel.csv").write_text("agent;a;Openness\nx;0;0,2\ny;1;100%\n")
    (tmp_path / "s.yaml").write_text(
        "arguments: [a]\nagents: {all: {opinions: panel.csv}}\nsteps: 1\n"
        "rule: {kind: degroot, rate: {file: panel.csv, column: openness}}\n"
    )
    run = credalsim.run(tmp_path / "s.yaml", tmp_path / "run")
    assert list(run.opinions().a) == [0.1, 0.5]
    assert "unknown argument 'Openness'" in problems_of(tmp_path / "s.yaml", {"rule.rate": 1})[0]
    (tmp_path / "panel.csv").write_text("agent;a;Openness\nx;0;2\ny;1;\n")
    assert [problem.split("panel.csv")[1] for problem in problems_of(tmp_path / "s.yaml")] == [
        ":2, agent x, column openness: 2 is outside [0, 1]",
        ":3, agent y, column openness: expected a number, but found nothing",
    ]
    assert_same_run(credalsim.run(tmp_path / "run"), run)


def graph_of(network, **agents):
    groups = {name: {"count": count} for name, count in (agents or {"all": 200}).items()}
    model = credalsim.DeliberationModel({"arguments": ["a"], "agents": groups, "network": network, "seed": 1})
    return nx.Graph({agent.name: [other.name for other in agent.neighbours] for agent in model.agents})


@pytest.mark.parametrize(
    ("network", "ties", "largest_degree"),
    [
        ("complete", 19_900, 199),
        ({"kind": "ring", "k": 4}, 400, 4),
        ("star", 199, 199),
        ("grid", 371, 4),
        ({"kind": "random-regular", "k": 3}, 300, 3),
        ({"kind": "random-regular", "k": 196}, 19_600, 196),
        ({"kind": "erdos-renyi", "p": 0.1}, approx(1990, rel=0.07), approx(33, abs=8)),
        ({"kind": "barabasi-albert", "m": 2}, 396, approx(50, abs=30)),
    ],
)
def test_networks(network, ties, largest_degree):
    graph = graph_of(network)
    assert (graph.number_of_edges(), max(degree for _, degree in graph.degree)) == (ties, largest_degree)


def test_blocks_follow_the_groups_and_another_group_leaves_them_alone():
    blocks = {"kind": "blocks", "within": 0.5, "between": 0.05}
    graph = graph_of(blocks, x=100, y=60)
    across = sum(a[0] != b[0] for a, b in graph.edges)
    assert (across / 6000, (graph.number_of_edges() - across) / 6720) == approx((0.05, 0.5), rel=0.15)
    assert nx.utils.edges_equal(graph_of(blocks, w=5, x=100, y=60).subgraph(graph).edges, graph.edges)


class TestFrameworks:
    def generate(self, seed=1, **keys):
        return credalsim.load_scenario({"framework": keys, "agents": {"all": {"count": 1}}, "seed": seed})

    def links(self, framework):
        return nx.DiGraph(link[:2] for link in framework.attacks + framework.supports)

    def test_random(self):
        framework = self.generate(kind="random", arguments=10, attacks=30, supports=15).framework
        assert (len(framework.attacks), len(framework.supports)) == (30, 15)
        assert nx.density(self.links(framework).to_undirected()) == 1
        assert len(self.generate(kind="random", arguments=10, attacks=30, mutual=1).framework.attacks) == 60

    def test_scale_free(self):
        framework = self.generate(kind="scale-free", arguments=2000, support_share=0.25).framework
        assert len(framework.supports) / 3996 == approx(0.25, abs=0.03)
        assert max(degree for _, degree in self.links(framework).in_degree) > 50

    def test_a_debate_tree_leads_to_its_thesis(self):
        graph = self.links(self.generate(kind="tree", depth=3, branching=3).framework)
        assert nx.is_arborescence(graph.reverse())
        assert (len(nx.ancestors(graph, "a1")), nx.dag_longest_path_length(graph)) == (39, 3)

    def test_the_seed_decides_the_graph_unless_the_framework_has_its_own(self):
        keys = {"kind": "random", "arguments": 9, "attacks": 9}
        first, second = (self.generate(seed, **keys) for seed in (1, 2))
        assert first.framework.attacks != second.framework.attacks
        assert credalsim.load_scenario(first, {"seed": 2}).framework.attacks == second.framework.attacks
        held = credalsim.load_scenario(second, {"framework.seed": 1})
        assert held.framework.attacks == first.framework.attacks

    def test_with_no_seed_a_saved_run_still_reruns(self, tmp_path):
        run = credalsim.run(self.generate(None, kind="tree"), tmp_path)
        assert_same_run(credalsim.run(tmp_path), run)


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"agents.all.distribution": {"kind": "beta", "a": 0, "b": 1}}, "distribution.a: 0 is below"),
        ({"agents.all.distribution": {"kind": "uniform", "high": 2}}, "could fall outside [0, 1]"),
        ({"agents.all.distribution": {"kind": "normal", "mean": 50, "sd": 10}}, "the mean 50 is outside"),
        ({"agents.all.distribution": {"kind": "choice", "values": [0, 1], "weights": [1]}}, "as many `weights`"),
        ({"agents.all.distribution": {"kind": "camp", "around": 2}}, "no preferred extension number 2"),
        ({"agents.all.by_argument.c": 0.5}, "unknown argument 'c'"),
        ({"agents.all.zealots": True, "agents.all.rule": "degroot"}, "zealots never revise"),
        ({"rule": {"kind": "bayesian", "accuracy": "uniform"}, "truth.a": 1}, "could fall outside [0.5, 1]"),
        ({"rule": {"kind": "bayesian", "accuracy": 0.9}}, "needs the scenario's `truth`"),
        ({"rule": []}, "list of rules is empty"),
        ({"rule": ["degroot", {"kind": "deffuant", "epsilon": 0.1, "mu": 2}]}, "rule.1.mu: 2 is outside"),
        ({"rule.rate": {"all-1": 0.5}}, "no value for all-2, all-3"),
        ({"rule.rate": {"all": 0.5, "others": 1}}, "unknown agent or group 'others'"),
        ({"truth.c": True}, "unknown argument 'c'"),
        ({"network": {"kind": "random-regular", "k": 1}}, "both be odd"),
        ({"network": {"kind": "erdos-renyi", "p": 0.5}, "agents.all.count": 10**6}, "limits.ties"),
        ({"arguments": None, "framework": {"kind": "random", "arguments": 3, "attacks": 4}}, "room for only 3"),
        ({"arguments": None, "framework": {"kind": "tree", "depth": 10**9}}, "CREDALSIM_MAX_DECLARED raises"),
    ],
)
def test_faults(overrides, cause):
    (problem,) = problems_of(crowd(3), overrides)
    assert cause in problem


def test_zealots_hold_still_and_are_heard():
    scenario = one_group({"a": [0.0]}, rule="degroot")
    scenario["agents"]["firm"] = {"opinions": np.array([[0.9]]), "zealots": True}
    assert list(credalsim.run(scenario).opinions().a) == [approx(0.9), 0.9]
