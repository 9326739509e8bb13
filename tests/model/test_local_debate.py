"""Debate among neighbours, the order of speakers and the facilitator, against a literal twin."""

import random
from collections import Counter
from itertools import combinations
from math import nan

import networkx as nx
import pytest
from pytest import approx

import credalsim
from cases import assert_same_run, problems_of
from credalsim.engine.simulation import Simulation

NAMES = [f"p{number}" for number in range(12)]
ORDER = ["p7", "p3", "p11"]
PROTOCOLS = [{}, {"order": ORDER}, {"protocol": "most-convinced"}, {"protocol": "facilitator"}]
CLIQUES = nx.Graph(pair for start in (0, 4, 8) for pair in combinations(NAMES[start : start + 4], 2))


def assembly(seed, network="complete", **debate):
    rng = random.Random(seed)
    private = {argument: rng.sample(NAMES, size) for argument, size in zip("wxyz", (5, 3, 2, 1), strict=True)}
    opinions = {name: {"a": rng.uniform(0.2, 0.8)} for name in NAMES}
    for argument, knowers in private.items():
        for name in knowers:
            opinions[name][argument] = rng.uniform(0.4, 1)
    return {
        "arguments": ["a", *private],
        "supports": [("w", "a"), ("x", "a")],
        "attacks": [("y", "a")],
        "agents": {"all": {"opinions": opinions}},
        "network": network,
        "debate": {"private": private, "audience": "neighbours", "trust": 0.8, "evidence": 2, **debate},
        "rule": "fixed",
        "rationality": "report",
        "semantics": [],
        "steps": 6,
        "seed": seed,
    }


def twin(scenario, audiences_at):
    """Each step's opinions. `audiences_at(step)` gives, by name, the others who hear each agent."""
    debate, known = scenario["debate"], scenario["agents"]["all"]["opinions"]
    held = {name: {"a": known[name]["a"]} for name in NAMES}
    last_spoke, order = dict.fromkeys(NAMES, 0), [*debate.get("order", []), *NAMES]
    for step in range(1, scenario["steps"] + 1):
        audience, offers, busy = audiences_at(step), [], set()
        for name in NAMES:
            for argument, belief in (known[name] | held[name]).items():
                if belief > 0.5 and any(argument not in held[other] for other in audience[name]):
                    knowing = sum(argument in known[other] | held[other] for other in audience[name])
                    priority = {"in-turn": (last_spoke[name], order.index(name)), "facilitator": (knowing,)}
                    first = priority.get(debate.get("protocol", "in-turn"), ())
                    offers.append((first, -belief, NAMES.index(name), argument, name))
        for _, minus_belief, _, argument, name in sorted(offers):
            if not busy & (circle := {name, *audience[name]}):
                busy |= circle
                last_spoke[name] = step
                for hearer in (other for other in circle if argument not in held[other]):
                    held[hearer][argument] = belief = known[hearer].get(argument, 0.5 + 0.8 * (-minus_belief - 0.5))
                    if argument not in known[hearer]:
                        ratio, old = 2 ** (belief * {"w": 1, "x": 1, "y": -1, "z": 0}[argument]), held[hearer]["a"]
                        held[hearer]["a"] = old * ratio / (old * ratio + 1 - old)
        yield step, held


def assert_as_twin(run, scenario, audiences_at):
    for step, held in twin(scenario, audiences_at):
        found = run.opinions(step)
        assert set(found.columns) == {argument for own in held.values() for argument in own}
        for name, own in found.to_dict("index").items():
            assert own == approx({argument: held[name].get(argument, nan) for argument in own}, nan_ok=True)


@pytest.mark.parametrize("keys", PROTOCOLS)
@pytest.mark.parametrize("shape", ["cliques", "connected", "directed"])
def test_against_a_literal_twin_on_listed_ties(shape, keys):
    drawn = nx.gnm_random_graph(12, 24, seed=1, directed=shape == "directed")
    graph = CLIQUES if shape == "cliques" else nx.relabel_nodes(drawn, dict(enumerate(NAMES)))
    scenario = assembly(len(shape), graph, **keys)
    assert_as_twin(credalsim.run(scenario), scenario, lambda _: graph.adj)


@pytest.mark.parametrize("keys", PROTOCOLS)
def test_against_a_literal_twin_at_rotating_tables(keys):
    scenario = assembly(5, {"kind": "tables", "size": 3, "every": 2}, **keys)
    model, audiences = credalsim.DeliberationModel(scenario), {}
    for step in range(1, scenario["steps"] + 1):
        model.step()
        audiences[step] = {agent.name: [other.name for other in agent.neighbours] for agent in model.agents}
    assert audiences[2] != audiences[3]
    assert_as_twin(model.to_run(), scenario, audiences.get)


@pytest.mark.parametrize("keys", PROTOCOLS)
def test_everyone_is_as_neighbours_on_a_complete_network(keys):
    for scenario in (assembly(2, CLIQUES, audience="everyone", **keys), assembly(2, **keys)):
        assert_as_twin(credalsim.run(scenario), scenario, lambda _: nx.complete_graph(NAMES).adj)


def test_a_tie_with_no_weight_carries_nothing():
    graph = nx.Graph([("p0", "p1", {"weight": 0}), ("p0", "p2", {"weight": 0.1})])
    agents = {"all": {"opinions": {"p0": {"a": 0.5, "x": 0.9}, "p1": {"a": 0.5}, "p2": {"a": 0.5}}}}
    debate = {"private": {"x": "p0"}, "audience": "neighbours"}
    run = credalsim.run({"arguments": ["a", "x"], "agents": agents, "network": graph, "debate": debate, "steps": 1})
    assert run.opinions().x.notna().tolist() == [True, False, True]


@pytest.mark.parametrize("protocol", ["in-turn", "random"])
def test_one_table_changes_nothing_at_another(protocol):
    scenario = {**assembly(3, CLIQUES, protocol=protocol), "rule": [{"kind": "degroot", "rate": 0.2}, "reflection"]}
    leave = {"step": 1, "kind": "leave", "agents": NAMES[:8]}
    whole, last_table = (credalsim.run({**scenario, "events": events}).opinions() for events in ([], [leave]))
    assert whole.loc[NAMES[8:]].dropna(axis=1, how="all").equals(last_table)


def test_many_tables_draw_their_speakers_evenly_and_fill_one_row_for_each_argument():
    agents = {name: {"count": 600, "distribution": 0.9} for name in ("first", "second")}
    graph = nx.Graph((f"first-{number}", f"second-{number}") for number in range(1, 601))
    debate = {"private": {"x": "first", "y": ["first", "second"]}, "audience": "neighbours", "protocol": "random"}
    run = credalsim.run(
        {"arguments": ["a", "x", "y"], "agents": agents, "network": graph, "debate": debate, "steps": 1, "seed": 1}
    )
    tables = Counter(run.opinions().iloc[:600].x.notna())
    assert tables[True] == approx(200, abs=40)
    assert [text.partition(" and ")[2] for text in run.events.description] == [
        f"{tables[True] - 1} others put forward x, which is new to {tables[True]} agents",
        f"{tables[False] - 1} others put forward y, which is new to 0 agents",
    ]


def line(**keys):
    agents = {"all": {"opinions": {name: {"a": 0.5} for name in NAMES[:4]} | {"p0": {"a": 0.5, "x": 0.9}}}}
    debate = {"private": {"x": "p0"}, "audience": "neighbours", "every": 5}
    network = nx.path_graph(NAMES[:4])
    return {"arguments": ["a", "x"], "agents": agents, "network": network, "debate": debate, "rule": "fixed", **keys}


def test_stopping_waits_while_an_argument_is_passed_on():
    run = credalsim.run(line(stop={"tolerance": 0}, steps=50))
    assert (run.last_step, run.converged) == (12, True)
    assert run.opinions().x.tolist() == approx([0.9, 0.7, 0.6, 0.55])


@pytest.mark.parametrize(("rotation", "holders"), [({}, 2), ({"every": 4}, 4)])
def test_stopping_waits_for_the_tables_to_rotate(rotation, holders):
    tables = {"kind": "tables", "size": 2, **rotation}
    for seed in range(4):
        run = credalsim.run(line(network=tables, stop={"tolerance": 0}, steps=200, seed=seed))
        assert (run.converged, run.opinions().x.count()) == (True, holders)


def test_a_first_hearing_is_the_anchor_and_a_newcomer_has_heard_nothing():
    join = {"step": 12, "kind": "join", "group": "late", "count": 1}
    run = credalsim.run(line(rule={"kind": "friedkin-johnsen", "stubbornness": 1}, events=[join], steps=12))
    assert run.opinions().x.tolist() == approx([0.9, 0.7, 0.6, 0.55, nan], nan_ok=True)


def test_a_silent_knower_adopts_its_own_opinion():
    overrides = {"agents.all.opinions.p2.x": 0.2, "debate.private.x": ["p0", "p2"]}
    assert credalsim.run(line(adopt=1, steps=1), overrides=overrides).opinions().x["p2"] == 0.2


def test_a_copy_and_a_saved_run_go_on_bit_for_bit(tmp_path):
    scenario = credalsim.load_scenario({**assembly(4, CLIQUES, order=ORDER), "rule": ["degroot", "reflection"]})
    whole, simulation = credalsim.run(scenario, tmp_path / "run"), Simulation(scenario)
    simulation.step()
    for each in (simulation.copy(), simulation):
        each.run()
        assert_same_run(each.to_run(), whole)
    assert_same_run(credalsim.run(tmp_path / "run"), whole)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"order": ["p1", "nobody"]}, "unknown agent or group 'nobody'"),
        ({"order": ["p1", "p2", "p1"]}, "name each speaker once"),
        ({"order": ["p1"], "protocol": "random"}, "needs `protocol: in-turn`"),
        ({"audience": "table"}, "unknown audience"),
    ],
)
def test_faults(keys, cause):
    assert cause in problems_of(assembly(1, **keys))[0]
