"""Rules that draw, against closed forms and invariants."""

import math

import networkx as nx
import numpy as np
import pytest
from pytest import approx
from scipy import stats

import credalsim
from cases import one_group, slow

CROWD = 20_000


def after(opinions, rule, steps=1, **keys):
    return credalsim.run(one_group(opinions, rule=rule, steps=steps, **keys)).opinions()


def odds(p):
    return p / (1 - p)


class TestDeffuant:
    @pytest.mark.parametrize("network", ["complete", "watts-strogatz"])
    def test_the_mean_is_conserved(self, network):
        start = np.random.default_rng(0).random(200)
        end = after({"a": start}, {"kind": "deffuant", "epsilon": 0.3, "mu": 0.3}, 20, network=network).a
        assert end.mean() == approx(start.mean(), abs=1e-13)
        assert end.std() < 0.9 * start.std()

    def test_a_step_is_as_many_meetings_as_agents(self):
        # Two meetings, each halving the gap; the second argument is out of reach.
        end = after({"a": [0.4, 0.8], "b": [0, 0.5]}, {"kind": "deffuant", "epsilon": 0.4, "mu": 0.25})
        assert end.to_dict("list") == {"a": approx([0.55, 0.65]), "b": [0, 0.5]}

    def test_only_the_target_of_a_directed_tie_moves(self):
        end = after({"a": [0.4, 0.8]}, {"kind": "deffuant", "epsilon": 1}, 60, network=nx.DiGraph([(0, 1)]))
        assert list(end.a) == [0.4, approx(0.4)]

    def test_those_with_another_rule_are_met_but_not_moved(self):
        agents = {"firm": {"opinions": [[0.9]], "zealots": True}, "open": {"opinions": [[0.1]]}}
        run = credalsim.run(
            {"arguments": ["a"], "agents": agents, "rule": {"kind": "deffuant", "epsilon": 1}, "seed": 1}
        )
        assert list(run.opinions().a) == [0.9, approx(0.9)]

    def test_a_tie_s_weight_is_its_chance(self):
        pairs = [(source, listener, weight) for listener in range(2, CROWD) for source, weight in ((0, 1), (1, 3))]
        network = nx.DiGraph()
        network.add_weighted_edges_from(pairs)
        end = after({"a": [0, 1] + [0.5] * (CROWD - 2)}, {"kind": "deffuant", "epsilon": 1, "mu": 1}, network=network).a
        assert end[end != 0.5].mean() == approx(0.75, abs=0.015)


@pytest.mark.parametrize(("truth", "says_true"), [(True, 0.8), (False, 0.2), (0.25, 0.35)])
def test_private_signals_are_as_accurate_as_stated_and_weighed_by_bayes(truth, says_true):
    rule = {"kind": "bayesian", "accuracy": 0.8, "rate": 0.6}
    end = after({"a": [0.3] * CROWD, "untold": [0.3] * CROWD}, rule, truth={"a": truth})
    shares = (odds(end.a) / odds(0.3)).round(9).value_counts(normalize=True)
    assert shares.to_dict() == approx({1: 0.4, 4: 0.6 * says_true, 0.25: 0.6 * (1 - says_true)}, abs=0.012)
    assert set(end.untold) == {0.3}


def test_stay_or_move_has_its_stated_distribution():
    start = np.tile([0.4, 0.6], CROWD // 2)
    end = after({"a": start, "b": start}, {"kind": "stay-or-move", "stay": 0.3, "rate": 0.45, "noise": 0.05})
    moved = end.a != start
    assert moved.mean() == approx(0.7, abs=0.012)
    noise = (end.a - (start + 0.45 * (0.5 - start)))[moved]
    assert stats.kstest(noise, stats.norm(0, 0.05).cdf).pvalue > 0.01
    assert abs(np.corrcoef(end.a - start, end.b - start)[0, 1] - 0.7**2 * 0.045**2 / (end.a - start).var()) < 0.03


def test_draws_differ_between_steps_and_agents():
    run = credalsim.run(
        one_group({"a": [0.5] * CROWD}, rule={"kind": "stay-or-move", "stay": 0, "rate": 0, "noise": 0.01}, steps=2)
    )
    first, second = (run.opinions(step).a.to_numpy() - run.opinions(step - 1).a.to_numpy() for step in (1, 2))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.03
    assert abs(np.corrcoef(first[1:], first[:-1])[0, 1]) < 0.03


@pytest.mark.parametrize("kind", ["bayesian", "stay-or-move"])
def test_another_group_argument_or_event_shifts_no_draw(kind):
    rule = {"kind": kind, **({"accuracy": {"kind": "uniform", "low": 0.6}} if kind == "bayesian" else {"rate": 0})}
    scenario = {
        "arguments": ["a"],
        "agents": {"old": {"count": 9}},
        "rule": rule,
        "truth": {"a": 1},
        "steps": 5,
        "seed": 4,
    }
    events = [
        {"step": 2, "kind": "add-argument", "argument": "c"},
        {"step": 3, "kind": "leave", "agents": "old-1"},
        {"step": 4, "kind": "join", "group": "late", "count": 2},
    ]
    more = {"arguments": ["b", "a"], "agents": {"new": {"count": 3}, "old": {"count": 9}}, "events": events}
    before = credalsim.run(scenario).opinions().a[1:]
    assert credalsim.run({**scenario, **more}).opinions().a[before.index].equals(before)


class TestArgumentExchange:
    def exchange(self, listener, speakers, steps=1, listeners=1, **rule):
        """Listeners who hear only the speakers, who are zealots."""
        network = nx.DiGraph((s, len(speakers) + n) for s in range(len(speakers)) for n in range(listeners))
        agents = {
            "speakers": {"opinions": speakers, "zealots": True},
            "listeners": {"opinions": [listener] * listeners},
        }
        graph = {
            "arguments": ["reason", "helped", "hurt"],
            "supports": [("reason", "helped", 0.5)],
            "attacks": [("reason", "hurt")],
        }
        keys = {"rule": {"kind": "argument-exchange", **rule}, "rationality": "report", "steps": steps, "seed": 1}
        return credalsim.run({**graph, "agents": agents, "network": network, **keys}).opinions()[len(speakers) :]

    def test_a_statement_carries_to_its_targets_once_however_often_it_is_heard(self):
        end = self.exchange([0.1, 0.5, 0.5], [[0.9, 0.99, 0.99]] * 3, steps=60, evidence=4).iloc[0]
        assert [end.reason, odds(end.helped), odds(end.hurt)] == approx([0.9, 4 ** (0.5 * 0.8), 4**-0.8])

    def test_the_result_does_not_depend_on_who_was_heard_first(self):
        end = self.exchange([0.1, 0.5, 0.5], [[0.6, 0, 0], [0.9, 0, 0]], steps=80, listeners=30)
        assert list(odds(end.hurt)) == approx([2**-0.8] * 30)

    def test_nobody_states_what_they_do_not_believe(self):
        assert self.exchange([0.1, 0.2, 0.3], [[0.5, 0.9, 0.9]], steps=30).iloc[0].tolist() == [0.1, 0.2, 0.3]

    def test_an_argument_that_repair_lowered_is_not_news_again(self):
        agents = {"speaker": {"opinions": [[0.8, 0, 0.5]], "zealots": True}, "listener": {"opinions": [[0, 0.9, 0.5]]}}
        graph = {
            "arguments": ["reason", "rival", "claim"],
            "attacks": [("rival", "reason")],
            "supports": [("reason", "claim")],
        }
        end = credalsim.run({**graph, "agents": agents, "rule": "argument-exchange", "seed": 1}).opinions().iloc[1]
        assert (end.reason, odds(end.claim)) == (0.5, approx(2**0.8))

    def test_an_echo_does_not_raise_a_claim(self):
        opinions = {"reason": [0.9] + [0] * 19, "middle": [0.6] * 20, "claim": [0.5] * 20}
        end = after(opinions, "argument-exchange", 300, supports=[("reason", "middle"), ("middle", "claim")])
        assert list(odds(end.middle)) == approx([1.5] + [1.5 * 2**0.9] * 19)
        assert set(end.claim) == {0.5}

    @pytest.mark.parametrize("bias", [slow(0), 3])
    def test_openness_is_logistic_in_the_fit(self, bias):
        fit = (0.5 * (2 * 0.2 - 1) - (2 * 0.9 - 1)) / 2
        end = self.exchange([0, 0.2, 0.9], [[1, 0, 0]], listeners=CROWD, bias=bias)
        assert end.reason.mean() == approx(1 / (1 + math.exp(-bias * fit)), abs=0.012)

    def test_speakers_are_chosen_by_likeness_to_the_power_of_homophily(self):
        end = self.exchange([0, 0.5, 0.5], [[0.7, 0.5, 0.5], [0.9, 1, 0]], listeners=CROWD, homophily=2)
        counts = end.reason.value_counts()
        assert counts[0.9] / counts[0.7] == approx(0.5**2, abs=0.02)

    def test_forgetting_keeps_the_number_of_reasons_held(self):
        holds = np.random.default_rng(0).permuted(np.tile([1.0, 1, 0, 0, 0, 0], (40, 1)), axis=1)
        opinions = {**{f"r{n}": holds[:, n] for n in range(6)}, "claim": [0.5] * 40}
        rule = {"kind": "argument-exchange", "forgetting": 1}
        end = after(opinions, rule, 10, supports=[(f"r{n}", "claim") for n in range(6)])
        assert set(end.drop(columns="claim").sum(axis=1)) == {2}
        assert list(end.claim) == approx([0.5] * 40)
        assert (end.to_numpy()[:, :6] != holds).any(axis=1).mean() > 0.5
