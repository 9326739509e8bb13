"""The rule `reflection`, against closed forms and a literal twin."""

import random
from itertools import combinations
from math import isnan, nan

import numpy as np
import pytest
from pytest import approx

import credalsim
from cases import assert_same_run
from credalsim.engine.simulation import Simulation
from credalsim.engine.state import memories_needed
from credalsim.rules import RULES
from credalsim.rules.custom import Custom


def alone(opinion, events=(), **keys):
    agents = {"all": {"opinions": {"ann": opinion}}}
    defaults = {"rule": "reflection", "rationality": "report", "steps": 3, "semantics": [], "seed": 1}
    return {"arguments": list(opinion), "agents": agents, "events": list(events), **defaults, **keys}


def odds(run, argument, step=None):
    belief = run.opinions(step)[argument].iloc[0]
    return belief / (1 - belief)


def persuade(argument, opinion, step=1):
    return {"step": step, "kind": "persuade", "argument": argument, "opinion": opinion}


def test_the_worked_value_travels_one_link_a_step():
    links = {"attacks": [("b", "a")], "supports": [("a", "c")]}
    run = credalsim.run(alone({"a": 0.5, "b": 0.2, "c": 0.5}, [persuade("b", 0.8)], **links))
    assert run.opinions(1).loc["ann"].tolist() == approx([0.4, 0.8, 0.5])
    assert odds(run, "c", 2) == approx(1.4 / 1.5)
    assert run.opinions(3).equals(run.opinions(2))


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ({"kind": "withdraw-argument", "argument": "b"}, 1 / 1.4),
        ({"kind": "withdraw-links", "supports": [("b", "a")]}, 1 / 1.4),
        ({"kind": "add-links", "attacks": [("d", "a")]}, 1 / 1.3),
        ({"kind": "add-argument", "argument": "c", "opinion": 0.6, "supports": [("c", "a")]}, 1.6),
        ({"kind": "add-argument", "argument": "c", "supports": [("b", "c")]}, 1),
    ],
)
def test_changes_to_the_graph_are_news_once(event, expected):
    run = credalsim.run(alone({"a": 0.5, "b": 0.8, "d": 0.3}, [{"step": 2, **event}], supports=[("b", "a", 0.5)]))
    assert [odds(run, "a", step) for step in (1, 2, 3)] == approx([1, expected, expected])


def test_with_no_news_not_a_bit_moves():
    scenario = {
        "framework": {"kind": "random", "arguments": 12, "attacks": 20, "supports": 15},
        "agents": {"all": {"count": 30, "holds": 0.8}},
        "rule": {"kind": "reflection", "evidence": 3.7},
        "events": [{"step": 2, "kind": "set", "values": {"rule.evidence": 91.3}}],
    }
    run = credalsim.run({**scenario, "steps": 3, "seed": 1, "semantics": []})
    assert run.opinions(3).equals(run.opinions(0))


def test_great_news_for_and_against_cancels_without_overflow():
    pros, cons = ([f"{side}{number}" for number in range(60)] for side in ("a", "b"))
    links = {"supports": [(pro, "z") for pro in pros], "attacks": [(con, "z") for con in cons]}
    rule = {"kind": "reflection", "evidence": 1e6}
    model = credalsim.DeliberationModel(alone({"z": 0.3} | dict.fromkeys(pros + cons, 0), rule=rule, **links))
    (ann,) = model.agents
    ann.opinion = dict.fromkeys(pros + cons, 1)
    ann.step()
    assert ann.belief("z") == approx(0.3)


def test_an_agent_that_steps_alone_uses_up_only_its_own_news():
    agents = {"all": {"count": 2, "distribution": 0.5}}
    model = credalsim.DeliberationModel(alone({"a": 0, "b": 0}, agents=agents, supports=[("b", "a")]))
    first, second = model.agents
    first.opinion = second.opinion = {"b": None}
    first.step()
    assert (first.belief("a"), second.belief("a")) == approx((0.4, 0.5))
    model.step()
    assert (first.belief("a"), second.belief("a")) == approx((0.4, 0.4))


@pytest.mark.parametrize(
    ("keys", "step", "belief"), [({"adopt": 1}, 2, 0.8), ({"debate": {"private": {"b": "bob"}}}, 1, 0.65)]
)
def test_an_argument_that_is_adopted_or_put_forward_is_news(keys, step, belief):
    agents = {"all": {"opinions": {"ann": {"a": 0.5, "b": None}, "bob": {"a": 0.5, "b": 0.8}}}}
    run = credalsim.run(alone({"a": 0, "b": 0}, agents=agents, supports=[("b", "a")], **keys))
    assert [odds(run, "a", when) for when in (step - 1, step, 3)] == approx([1, 1 + belief, 1 + belief])


def eventful(seed):
    rng = random.Random(seed)
    pairs = rng.sample([(*rng.sample(pair, 2), rng.choice([1, 0.4])) for pair in combinations("abcde", 2)], 10)
    rules = [{"kind": "degroot", "rate": 0.3}, {"kind": "reflection", "evidence": 3}]
    events = [
        {"kind": "add-argument", "argument": "f", "opinion": 0.7, "attacks": [("f", "a")], "supports": [("b", "f")]},
        {"kind": "withdraw-argument", "argument": "e"},
        {"kind": "set", "values": {"agents.late.rule": rules}},
        {"kind": "leave", "agents": "early-2"},
        {"kind": "join", "group": "new", "count": 2, "distribution": 0.6},
    ]
    return {
        "arguments": list("abcde"),
        "attacks": [*pairs[:5], ("c", "c", 1)],
        "supports": pairs[5:],
        "agents": {"early": {"count": 3, "holds": 0.8}, "late": {"count": 2, "rule": rules[0]}},
        "rule": rules,
        "events": [{"step": step, **event} for step, event in zip(rng.sample(range(1, 7), 5), events, strict=True)],
        "rationality": "report",
        "semantics": [],
        "steps": 7,
        "seed": seed,
    }


def twin_reflection(now, graph, last, last_graph):
    def g(opinion, source, weight):
        belief = opinion.get(source, nan)
        return 1 + 2 * weight * (0 if isnan(belief) else belief)

    result = {}
    for target, belief in now.items():
        ratio = 1
        for sign, kind in ((1, "supports"), (-1, "attacks")):
            for source, end, weight in getattr(graph, kind):
                if end == target != source:
                    ratio *= g(now, source, weight) ** sign
            for source, end, weight in getattr(last_graph if target in last else graph, kind):
                if end == target != source:
                    ratio /= g(last, source, weight) ** sign
        result[target] = belief * ratio / (belief * ratio + 1 - belief)
    return result


@pytest.mark.parametrize("seed", range(6))
def test_against_a_literal_twin(seed):
    scenario = eventful(seed)
    run = credalsim.run(scenario)
    graph, opinions = run.framework_at(0), run.opinions(0).to_dict("index")
    last = {agent: (dict(own), graph) for agent, own in opinions.items()}
    late_start = next(event["step"] for event in scenario["events"] if event["kind"] == "set")
    for step in range(1, 8):
        graph, found = run.framework_at(step), run.opinions(step)
        first = {agent: 0.7 if agent in opinions else 0.6 for agent in found.index}
        opinions = {n: {a: opinions.get(n, {}).get(a, first[n]) for a in graph.arguments} for n in found.index}
        last = {agent: last.get(agent, (own, graph)) for agent, own in opinions.items()}
        means = {a: np.nanmean([own[a] for own in opinions.values()]) for a in graph.arguments}
        for agent, own in opinions.items():
            opinions[agent] = heard = {a: belief + 0.3 * (means[a] - belief) for a, belief in own.items()}
            if step >= late_start or not agent.startswith("late"):
                opinions[agent], last[agent] = twin_reflection(heard, graph, *last[agent]), (heard, graph)
            assert found.loc[agent].to_dict() == approx(opinions[agent], nan_ok=True)


def test_a_copy_goes_on_bit_for_bit():
    simulation, copies = Simulation(credalsim.load_scenario(eventful(0))), []
    while simulation.state.running:
        simulation.step()
        copies.append(simulation.copy())
    for copy in copies[::2]:
        copy.run()
        assert_same_run(copy.to_run(), simulation.to_run())


def test_a_later_rule_needs_its_memory_from_the_start():
    later = [{"step": 2, "kind": "set", "values": {"rule": "reflection"}}]
    plain, changed = (credalsim.load_scenario(alone({"a": 0.5}, events, rule="degroot")) for events in ([], later))
    assert memories_needed(changed) > memories_needed(plain)


def test_which_rules_follow_links():
    assert {kind for kind, rule in RULES.items() if rule.follows_links} == {"reflection", "argument-exchange"}
    assert Custom.follows_links is None
