import numpy as np
import pytest

import credalsim
from cases import assert_same_run, one_group, problems_of, quick_first, slow

SCENARIO = {
    "arguments": ["a", "b", "c"],
    "attacks": [["a", "b"], ["b", "a"]],
    "supports": [["c", "a"]],
    "agents": {"crowd": {"count": 9, "holds": 0.8}},
    "network": {"kind": "watts-strogatz", "k": 4},
    "rule": [{"kind": "deffuant", "epsilon": 0.6}, "stay-or-move"],
    "events": [{"step": 5, "kind": "evidence", "argument": "b", "likelihood_ratio": 3}],
    "steps": 7,
    "seed": 3,
}
PERSUADE = {"step": 4, "kind": "persuade", "agents": ["crowd-2"], "argument": "a", "opinion": 0.1}
JOIN = {"step": 4, "kind": "join", "group": "late", "count": 2}


def after(steps, scenario=SCENARIO):
    model = credalsim.DeliberationModel(scenario)
    for _ in range(steps):
        model.step()
    return model


def finished(model):
    model.run_model()
    return model.to_run()


@pytest.mark.parametrize(
    "event",
    quick_first(
        [
            PERSUADE,
            JOIN,
            {**PERSUADE, "step": 5, "argument": "b", "opinion": {"kind": "uniform"}},
            {"step": 4, "kind": "leave", "agents": "crowd-1"},
            {"step": 4, "kind": "withdraw-argument", "argument": "c"},
            {"step": 4, "kind": "add-argument", "argument": "d", "attacks": [["d", "a"], ["a", "d"]]},
            {"step": 4, "kind": "set", "values": {"rule": {"kind": "friedkin-johnsen", "stubbornness": 0.5}}},
        ],
        2,
    ),
    ids=lambda event: event["kind"],
)
def test_a_fork_equals_a_run_that_had_the_event_from_the_start(event):
    model = after(3)
    other = model.fork(events=[event])
    assert_same_run(finished(model), credalsim.run(SCENARIO))
    run = finished(other)
    assert_same_run(run, credalsim.run({**SCENARIO, "events": [*SCENARIO["events"], event]}))
    assert_same_run(run, credalsim.run(run.scenario))
    assert list(other.datacollector.get_model_vars_dataframe().step) == list(range(8))
    assert other.agents.get("name") == list(run.opinions().index)
    assert len(set(other.agents.get("unique_id"))) == len(other.agents)
    assert other.steps == 7


@pytest.mark.parametrize(
    "network",
    [{"kind": "tables", "size": 3, "every": 2, "seating": "balanced"}, {"kind": "ring", "rewire": {"rate": 0.5}}],
)
@pytest.mark.parametrize(
    "event", [slow(PERSUADE), slow(JOIN), {"step": 5, "kind": "set", "values": {"network": "star"}}]
)
def test_so_it_does_where_the_network_changes_and_the_debate_is_local(network, event):
    keys = {"network": network, "rule": ["degroot", "reflection"], "agents": {"crowd": {"count": 9}}}
    scenario = {
        **SCENARIO,
        **keys,
        "debate": {"private": {"c": ["crowd-1", "crowd-5"]}, "audience": "neighbours", "every": 2},
    }
    run, whole = (
        finished(after(3, scenario).fork([event])),
        credalsim.run({**scenario, "events": [*SCENARIO["events"], event]}),
    )
    assert_same_run(run, whole)
    assert all(run.ties(step).equals(whole.ties(step)) for step in range(1, 8))


def test_a_fork_of_a_settled_run_goes_on_to_its_event():
    scenario = one_group({"a": [0.2, 0.4]}, rule="degroot", stop={"tolerance": 1e-9})
    event = {"step": 6, "kind": "persuade", "agents": "all-1", "argument": "a", "opinion": 0.9}
    model = credalsim.DeliberationModel(scenario)
    model.run_model()
    run = finished(model.fork([event]))
    assert (model.step_count, run.last_step) == (2, 7)
    assert_same_run(run, credalsim.run({**scenario, "events": [event]}))


class Restless(credalsim.Deliberator):
    def __init__(self, model):
        super().__init__(model)
        self.moves = []

    def revise(self):
        self.moves.append(self.rng.random())
        return {"a": (np.mean(self.moves) + self.neighbours[0].belief("a")) / 2}


def test_agents_of_your_own_class_are_copied_with_their_attributes():
    scenario = {**SCENARIO, "rule": Restless, "agents": {"crowd": {"count": 5}}}
    model = after(3, scenario)
    other = model.fork([PERSUADE])
    assert_same_run(finished(model), credalsim.run(scenario))
    assert_same_run(finished(other), credalsim.run({**scenario, "events": [*SCENARIO["events"], PERSUADE]}))
    assert all(agent.model is other for agent in other.agents)


def test_changes_by_hand_are_kept_and_stay_apart():
    model = after(3)
    next(iter(model.agents)).remove()
    assert len(model.network) == 8
    other = model.fork()
    next(iter(other.agents)).remove()
    assert (len(finished(model).opinions()), len(finished(other).opinions())) == (8, 7)
    assert other.to_run().manifest.edited


def test_a_fork_that_would_lose_changes_by_hand_is_refused():
    model = after(3)
    next(iter(model.agents)).opinion = {"a": 0.5}
    with pytest.raises(credalsim.CredalsimError, match="changes made by hand"):
        model.fork([JOIN])


@pytest.mark.parametrize(
    ("events", "cause"),
    [([{**PERSUADE, "step": 3}], "step 3 is past"), ([{**PERSUADE, "agents": "x"}], "unknown"), (PERSUADE, "a list")],
)
def test_bad_events_are_refused(events, cause):
    with pytest.raises(credalsim.InputError, match=cause):
        after(3).fork(events)


@pytest.mark.filterwarnings("ignore:.*no opinion at all")
class TestPersuade:
    def test_it_moves_those_named_even_a_zealot_or_someone_with_no_opinion(self):
        agents = {
            "firm": {"opinions": {"z": {"a": 1}}, "zealots": True},
            "all": {"opinions": {"x": {"a": None}, "y": {"a": 0.5}}},
        }
        event = {
            "step": 1,
            "kind": "persuade",
            "agents": ["z", "x"],
            "argument": "a",
            "opinion": {"z": 0.25, "x": 0.75},
        }
        run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": "fixed", "events": [event], "steps": 2})
        assert run.opinions().a.to_dict() == {"z": 0.25, "x": 0.75, "y": 0.5}

    def test_it_moves_no_anchor_but_gives_a_first_one(self):
        event = {"step": 1, "kind": "persuade", "argument": "a", "opinion": 1}
        rule = {"kind": "friedkin-johnsen", "stubbornness": 0.5}
        run = credalsim.run(one_group({"a": [0, np.nan]}, rule=rule, events=[event], steps=1))
        assert list(run.opinions().a) == [0.5, 1]

    def test_an_opinion_outside_the_scale_is_refused(self):
        assert "outside [0, 1]" in problems_of({**SCENARIO, "events": [{**PERSUADE, "opinion": 2}]})[0]
