"""Tables, rewiring, the events that change a network, and its log."""

import math
from collections import Counter
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import credalsim
import twins
from credalsim.engine.simulation import Simulation

RING = {"kind": "ring", "k": 4, "rewire": {"rate": 0.5, "candidates": 3}}
PROGRAMME = [
    {"step": 2, "kind": "leave", "agents": ["g-1", "h-2"]},
    {"step": 3, "kind": "set", "values": {"network": "complete"}},
    {"step": 4, "kind": "set", "values": {"network": RING}},
    {"step": 5, "kind": "add-ties", "ties": [["g-1", "g-2"], ["g-3", "h", 2.5], ["g-4", "g-4", 3]]},
    {"step": 6, "kind": "join", "group": "k", "count": 4},
    {"step": 7, "kind": "set", "values": {"network.rewire.rate": 0}},
    {"step": 7, "kind": "cut-ties", "ties": [["g", "h"], ["g-1", "g-2"]]},
    {"step": 8, "kind": "set", "values": {"network": {"kind": "tables", "size": 5, "every": 1, "seating": "balanced"}}},
    {"step": 9, "kind": "set", "values": {"network.size": 3}},
]


def scenario(network, steps=9, **keys):
    agents = {"g": {"count": 9, "holds": 0.8}, "h": {"count": 5}}
    base = {"arguments": list("abc"), "agents": agents, "seed": 3, "keep_opinions": "all", "semantics": []}
    return {**base, "network": network, "steps": steps, **keys}


def held(run, step):
    rows = run.opinions(step).to_dict("index")
    return {agent: {a: p for a, p in row.items() if not math.isnan(p)} for agent, row in rows.items()}


def distance(one, other):
    shared = one.keys() & other.keys()
    return math.sqrt(sum((one[a] - other[a]) ** 2 for a in shared) / len(shared)) if shared else math.inf


def graph_at(run, step):
    graph = nx.from_pandas_edgelist(run.ties(step))
    graph.add_nodes_from(run.opinions(step).index)
    return graph


@pytest.mark.parametrize(
    "rule",
    [
        {"kind": "bounded-confidence", "epsilon": 0.3, "rate": 0.2},
        {"kind": "bounded-confidence", "epsilon": 0.3, "rate": 0.2, "distance": "whole"},
        {"kind": "biased-assimilation"},
    ],
)
def test_twins_over_the_logged_ties_give_the_logged_opinions_and_measures(rule):
    run = credalsim.run(scenario({"kind": "tables", "size": 4}, rule=rule, events=PROGRAMME))
    for step in (1, 2, 3, 4, 5, 7, 8, 9):
        before, after, ties = held(run, step - 1), held(run, step), run.ties(step).to_numpy()
        for agent, opinion in after.items():
            circle = {agent: 1} | {source: weight for source, target, weight in ties if target == agent}
            assert opinion == pytest.approx(twins.revise(agent, before, before, circle, rule), abs=1e-12)
        gaps = [distance(after[source], after[target]) for source, target, _ in ties if source != target]
        mean = math.nan if step == 3 else np.mean([gap for gap in gaps if gap < math.inf])
        assert run.summary.tie_distance[step] == pytest.approx(mean, nan_ok=True)
        assert run.summary.components[step] == nx.number_connected_components(graph_at(run, step))
    assert not [edge for edge in graph_at(run, 7).edges if {name[0] for name in edge} == {"g", "h"}]


@pytest.mark.parametrize("size", [5, 120])
@pytest.mark.parametrize("rule", [{"kind": "deffuant", "epsilon": 0.4}, {"kind": "biased-assimilation"}])
def test_tables_act_as_their_listed_ties(size, rule):
    keys = scenario({"kind": "tables", "size": size}, 2, rule=rule, adopt=0.5)
    keys["agents"]["g"]["count"] = 2 * size - 6
    run = credalsim.run(keys)
    listed = credalsim.run({**keys, "network": {"file": run.ties()}})
    np.testing.assert_allclose(run.opinions(), listed.opinions(), atol=1e-12)


@pytest.mark.parametrize("seating", ["random", "by-group", "balanced"])
def test_seatings_keep_their_promises_as_agents_come_and_go(seating):
    events = [PROGRAMME[0], {**PROGRAMME[4], "step": 3, "count": 7}, {"step": 6, "kind": "leave", "agents": "g"}]
    run = credalsim.run(scenario({"kind": "tables", "size": 4, "every": 3, "seating": seating}, events=events))
    seatings = [set(map(frozenset, nx.connected_components(graph_at(run, step)))) for step in range(10)]
    assert seatings[0] == seatings[1]
    assert seatings[3] != seatings[4] == seatings[5]
    for tables in seatings:
        sizes = list(map(len, tables))
        assert len(tables) == math.ceil(sum(sizes) / 4)
        assert np.ptp(sizes) <= 1
        counts = np.array([[sum(name[0] == group for name in table) for group in "ghk"] for table in tables])
        if seating == "balanced":
            assert np.ptp(counts, axis=0).max() <= 1
        if seating == "by-group":
            assert np.count_nonzero(counts) <= len(tables) + 2


def test_nine_people_meet_everyone_once_in_four_balanced_rounds():
    tables = {"kind": "tables", "size": 3, "every": 1, "seating": "balanced"}
    run = credalsim.run(scenario(tables, 4, agents={"g": {"count": 9}}))
    met = Counter(frozenset(edge) for step in range(1, 5) for edge in graph_at(run, step).edges)
    assert met == Counter(map(frozenset, combinations(run.opinions().index, 2)))


def test_settled_tables_do_not_stop_a_run_before_they_are_mixed():
    keys = scenario({"kind": "tables", "size": 4, "every": 20}, 2000, agents={"g": {"count": 12}})
    run = credalsim.run({**keys, "rule": {"kind": "degroot", "rate": 1}, "stop": {"tolerance": 1e-6}})
    assert run.converged
    assert run.summary.spread.iloc[-1] < 1e-4


def test_a_listener_swaps_its_furthest_source_for_the_nearest_stranger():
    graph = nx.gnp_random_graph(14, 0.3, seed=1, directed=True)
    nx.set_edge_attributes(graph, {edge: 1 + number for number, edge in enumerate(graph.edges)}, "weight")
    keys = scenario(graph, 1, arguments=list("abcdefghijk"))
    run = credalsim.run(keys, overrides={"network.rewire": {"rate": 1, "candidates": 99}})
    opinions, before, after = held(run, 0), run.ties(0).to_numpy(), run.ties(1).to_numpy()
    for agent, own in opinions.items():
        heard = {source: weight for source, target, weight in before if target == agent}
        gaps = {other: distance(own, opinions[other]) for other in opinions.keys() - {agent}}
        if heard:
            nearest = min(gaps.keys() - heard.keys(), key=gaps.get)
            heard[nearest] = heard.pop(max(heard, key=gaps.get))
        assert heard == {source: weight for source, target, weight in after if target == agent}


def test_rewiring_on_a_scale_does_not_depend_on_the_order_of_arguments():
    rng = np.random.default_rng(1)
    answers = pd.DataFrame(rng.choice([0.1, 0.3, 0.7, 0.9], (200, 7)), columns=list("abcdefg"))
    keys = {"agents": {"all": {"opinions": answers}}, "rule": "fixed", "steps": 3, "seed": 1}
    keys["network"] = {**RING, "rewire": {"rate": 1}}
    one, other = (credalsim.run(keys | {"arguments": list(order)}).ties(3) for order in ("abcdefg", "gcaefbd"))
    pd.testing.assert_frame_equal(one, other)


def test_rewiring_keeps_the_number_of_ties():
    run = credalsim.run(scenario({**RING, "rewire": {"rate": 1}}))
    assert {graph_at(run, step).number_of_edges() for step in range(10)} == {28}
    assert not run.ties(0).equals(run.ties(9))


def test_copies_and_saved_runs_have_the_same_ties(tmp_path, monkeypatch):
    monkeypatch.setattr("credalsim.engine.observers.network.MOST_FIRST_TIES", 5)
    keys = scenario(RING, events=PROGRAMME)
    run, simulation = credalsim.run(keys, tmp_path), Simulation(credalsim.load_scenario(keys))
    for _ in range(9):
        simulation = simulation.copy()
        simulation.step()
    for other in (simulation.to_run(), credalsim.open_run(tmp_path), credalsim.run(tmp_path)):
        assert other.summary.equals(run.summary)
        assert all(other.ties(step).equals(run.ties(step)) for step in range(10))
    assert len(run.ties(1)) == 56


def test_a_fixed_network_is_logged_once():
    assert len(credalsim.run(scenario("ring")).arrow("network_changes")) == 1


def test_without_a_log_the_ties_come_from_the_scenario_and_no_code_runs(tmp_path, monkeypatch):
    (tmp_path / "rule.py").write_text("def stay(view):\n    return view.opinions\n")
    keys = scenario("ring", 6, events=[PROGRAMME[0], PROGRAMME[4]], rule=f"{tmp_path / 'rule.py'}:stay")
    logged = credalsim.run(keys)
    monkeypatch.setattr("credalsim.engine.observers.network.NetworkObserver.observe", lambda *_: None)
    credalsim.run(keys, tmp_path / "run")
    monkeypatch.setattr("credalsim.scenario.code._run_file", None)
    saved = credalsim.open_run(tmp_path / "run")
    assert all(saved.ties(step).equals(logged.ties(step)) for step in (0, 2, 6))


def test_a_run_of_0_3_0_has_ties():
    run = credalsim.open_run(Path(__file__).parents[1] / "results" / "saved-by-0.3.0")
    agents = len(run.opinions())
    assert len(run.ties()) == agents * (agents - 1)


@pytest.mark.parametrize(
    ("network", "event", "cause"),
    [
        ({"kind": "tables", "size": 1}, None, "network.size"),
        ({"rewire": {"rate": 0.1}}, None, "complete network has no strangers"),
        ({"kind": "tables", "size": 3, "rewire": {"rate": 0.1}}, None, "tables cannot be rewired"),
        ({"kind": "tables", "size": 3}, {"kind": "set", "values": {"network.size": 1}}, "values.network.size"),
        ("complete", {"kind": "set", "values": {"network.rewire.rate": 0.1}}, "no strangers"),
        ("complete", {"kind": "cut-ties", "ties": [["g", "h"]]}, "no ties to add or cut"),
        ("ring", {"kind": "add-ties", "ties": [["g", "nobody"]]}, "unknown agent"),
        ("ring", {"kind": "add-ties", "ties": [["g"]]}, "source, target"),
    ],
)
def test_bad_networks_are_refused(network, event, cause):
    with pytest.raises(credalsim.InputError, match=cause):
        credalsim.load_scenario(scenario(network, events=[{"step": 1, **event}] if event else []))


@pytest.mark.parametrize("network", [RING, {"kind": "tables", "size": 4}])
def test_the_figure_has_a_dot_for_each_holder(network):
    run = credalsim.run(scenario(network, 1))
    dots = credalsim.plot_network(run, "a", ax=Figure().add_subplot()).collections[1]
    assert len(dots.get_offsets()) == run.opinions()["a"].count()
