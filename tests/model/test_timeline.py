import networkx as nx
import pytest
from pytest import approx

import credalsim
import twins
from cases import Case, assert_same_run, one_group, problems_of, random_case, seeds
from checks import check_arguments, check_extensions


def at(step, kind, **keys):
    return {"step": step, "kind": kind, **keys}


def random_timeline(case, steps):
    """Events, and the graph after each step."""
    rng, events, graphs = case.rng, [], [case]
    arguments, attacks, supports = list(case.arguments), list(case.attacks), list(case.supports)
    for step in range(1, steps + 1):
        choice, other = rng.randrange(6), rng.choice(arguments)
        if choice == 0:
            new = f"n{step}"
            arguments, attacks = [*arguments, new], [*attacks, (new, other), (other, new)]
            events.append(at(step, "add-argument", argument=new, attacks=attacks[-2:], opinion="uniform"))
        elif choice == 1 and len(arguments) > 1:
            arguments = [a for a in arguments if a != other]
            attacks, supports = ([link for link in links if other not in link] for links in (attacks, supports))
            events.append(at(step, "withdraw-argument", argument=other))
        elif choice == 2 and attacks:
            events.append(at(step, "withdraw-links", attacks=attacks[:1]))
            attacks = attacks[1:]
        elif choice == 3:
            events.append(at(step, "join", group=f"late{step}", count=2))
        elif choice == 4:
            events.append(at(step, "leave", agents=f"p{step}"))
        else:
            events.append(at(step, "evidence", argument=other, likelihood_ratio=3))
        graphs.append(Case(arguments, attacks, supports, [], rng))
    return events, graphs


@pytest.mark.parametrize("seed", seeds(30, quick=2))
def test_tables_labels_and_explanations_stay_right_across_events(seed, tmp_path):
    case = random_case(seed, most_arguments=5, agents=7)
    events, graphs = random_timeline(case, steps=5)
    network = case.rng.choice(["complete", "ring"])
    run = credalsim.run(case.scenario(events=events[::-1], steps=5, semantics=["preferred"], network=network), tmp_path)
    ranks = [table.set_index("argument")["rank"].to_dict() for _, table in run.arguments.groupby("step")]
    for step, graph in enumerate(graphs):
        opinions = run.opinions(step).to_dict("records")
        assert list(opinions[0]) == graph.arguments
        assert not any(twins.broken_attacks(opinion, graph.attacks) for opinion in opinions)
        check_arguments(run, step, graph, opinions)
        check_extensions(run, step, graph, opinions)
        labels = run.extensions.extension[run.extensions.step == step]
        assert {run.members[label] for label in labels} == twins.extensions(graph.arguments, graph.attacks)["preferred"]
        if step:
            assert run.summary.max_change[step] == (run.opinions(step) - run.opinions(step - 1)).abs().max(axis=None)
            now = {a: rank for a, rank in ranks[step].items() if a in ranks[step - 1]}
            changed = {a: twins.changed_rivals(a, ranks[step - 1], now) for a in now}
            logged = run.explanations.query(f"step == {step} and kind == 'T'")
            assert set(logged.argument) == {a for a in changed if changed[a]}
            assert all(b in changed[a] for a, b in zip(logged.argument, logged.other, strict=True))
            for a in now:
                assert {x for r in run.why(a, since=step - 1, step=step).reasons for x in r[1:]} - {a} == changed[a]
    assert len(set(run.extensions.extension.map(run.members))) == run.extensions.extension.nunique()
    assert_same_run(credalsim.run(tmp_path), run)


def test_extensions_are_solved_again_only_for_a_new_attack_graph(monkeypatch):
    solved, extensions = [], credalsim.Framework.extensions
    monkeypatch.setattr(credalsim.Framework, "extensions", lambda *a, **k: solved.append(a) or extensions(*a, **k))
    events = [
        at(1, "add-links", supports=[("a", "c")]),
        at(2, "add-links", attacks=[("a", "b")]),
        at(3, "join", group="late", count=1),
        at(4, "withdraw-links", attacks=[("a", "b")]),
    ]
    run = credalsim.run(one_group({a: [0.4] for a in "abc"}, events=events, semantics="preferred", steps=4))
    assert len(solved) == 2
    assert list(run.extensions.extension) == ["E1", "E1", "E2", "E2", "E1"]
    assert list(run.frameworks) == [0, 1, 2, 4]


def test_a_tracked_set_is_bounded_while_it_is_whole_and_conflict_free():
    events = [at(2, "add-argument", argument="b"), at(4, "add-links", attacks=[("a", "b")])]
    run = credalsim.run(one_group({"a": [0.4]}, events=events, track={"both": ["a", "b"]}, semantics=[], steps=5))
    assert run.extensions[["step", "lower"]].to_numpy().tolist() == [[2, 0.2], [3, 0.2]]


def test_evidence_multiplies_the_odds_of_those_it_reaches_but_not_of_zealots():
    agents = {name: {"opinions": [[0.5]], "zealots": name == "firm"} for name in ("told", "firm", "untold")}
    events = [at(1, "evidence", argument="a", likelihood_ratio=3, agents=["told", "firm"])]
    run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": "fixed", "events": events, "steps": 1})
    assert list(run.opinions().a) == [0.75, 0.5, 0.5]
    assert run.events.to_numpy().tolist() == [[1, "evidence", "evidence on a reaches told, firm"]]


def test_parameters_and_the_policy_change_from_their_step():
    events = [
        at(2, "set", values={"rule.rate": 0.5}),
        at(3, "set", values={"agents.all.rule": "fixed", "rationality": "strongest"}),
    ]
    scenario = one_group(
        {"a": [0.6, 1], "b": [0.6, 0.6]}, attacks=[("a", "b")], rationality="report", events=events, steps=3
    )
    run = credalsim.run({**scenario, "rule": {"kind": "degroot", "rate": 0}})
    assert [run.opinions(step).a.iloc[0] for step in range(4)] == approx([0.6, 0.6, 0.7, 0.7])
    assert list(run.summary.repairs) == [0, 0, 0, 2]


def test_a_rule_brought_in_later_still_anchors_on_step_0():
    events = [at(2, "set", values={"rule": {"kind": "friedkin-johnsen", "stubbornness": 1}})]
    assert list(credalsim.run(one_group({"a": [0, 1]}, rule="degroot", events=events, steps=2)).opinions().a) == [0, 1]


def test_mesa_s_agents_follow_arrivals_and_departures():
    events = [at(1, "join", group="late", count=2), at(2, "leave", agents="all-1")]
    scenario = one_group({"a": [0.1] * 8}, events=events, network={"kind": "ring", "k": 4}, rule="fixed")
    model = credalsim.DeliberationModel(scenario)
    model.step()
    late = model.agents.select(lambda agent: agent.group == "late")
    assert [len(agent.neighbours) for agent in late] == [4, 4]
    model.step()
    opinions = model.to_run().opinions().a
    assert {agent.name: agent.belief("a") for agent in model.agents} == opinions.to_dict()
    assert list(opinions.index[[0, -1]]) == ["all-2", "late-2"]
    assert not model.to_run().manifest.edited


def test_listed_ties_may_name_newcomers():
    events = [at(2, "join", group="late", opinions={"new": {"a": 1}})]
    scenario = one_group({"a": [0, 0]}, events=events, network=nx.DiGraph([("new", "all-2")]), rule="degroot", steps=2)
    assert list(credalsim.run(scenario).opinions().a) == [0, 0.5, 1]


def test_conditionals_follow_the_supporters_and_the_agents():
    def given(likelihood):
        return {"a": {"likelihood": likelihood, "otherwise": 0.2}}

    events = [
        at(1, "join", group="late", opinions=[[0.5, 1]], conditionals=given(0.8)),
        at(2, "add-argument", argument="t", supports=[("t", "a")], opinion=1, conditionals=given(0.3)),
        at(3, "withdraw-argument", argument="t", conditionals={"a": "none"}),
    ]
    scenario = one_group(
        {"a": [0.5], "s": [1]}, supports=[("s", "a")], conditionals=given(0.6), events=events, rule="fixed", steps=3
    )
    run = credalsim.run(scenario)
    table = run.arguments.query("argument == 'a'")
    assert (list(table.strength_lower), list(table.strength_upper)) == (
        approx([0.75, 0.75, 0.6, 2 / 3]),
        approx([0.75, 0.8, 0.6, 2 / 3]),
    )
    assert ["given that" in str(run.why("a", than="s", step=step)) for step in (2, 3)] == [True, False]
    assert_same_run(credalsim.run(run.scenario.to_dict()), run)


def test_a_t_contrast_names_arguments_that_came_and_went():
    events = [at(1, "add-argument", argument="new", opinion=0.9), at(1, "withdraw-argument", argument="old")]
    run = credalsim.run(one_group({"a": [0.5], "old": [0.8]}, events=events, steps=1))
    assert (
        "New to the ranking since then, and ahead of it: new.\nAhead of it then, and now gone from the ranking: old."
        in str(run.why("a", since=0))
    )
    with pytest.raises(credalsim.QuestionError, match="at step 0: unknown argument 'new'"):
        run.why("new", since=0)


def test_too_many_extensions_later_on_are_refused_before_the_run():
    events = [at(40, "add-links", attacks=[("a", "b"), ("b", "a")])]
    with pytest.raises(credalsim.TooManyExtensionsError, match="from step 40"):
        credalsim.DeliberationModel(one_group({"a": [0.5], "b": [0.5]}, events=events, limits={"extensions": 1}))


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([at(0, "leave", agents="all-1")], "events.0.step: step 0 is outside the run"),
        ([at(51, "leave", agents="all-1")], "step 51 is outside the run"),
        ([at(1, "evidnce")], "did you mean 'evidence'"),
        ([at(1, "evidence", argument="a")], "likelihood_ratio: this key is required"),
        ([at(1, "evidence", argument="a", likelihood_ratio=-1)], "outside"),
        ([at(1, "evidence", argument="a", likelihood_ratio={"all-1": 2})], "no value for all-2"),
        ([at(1, "evidence", argument="a", likelihood_ratio={"all-1": 2}, agents="all-2")], "no value for all-2"),
        (
            [at(3, "evidence", argument="b", likelihood_ratio=2), at(2, "withdraw-argument", argument="b")],
            "b has been withdrawn",
        ),
        (
            [at(1, "evidence", argument="n", likelihood_ratio=2), at(2, "add-argument", argument="n")],
            "at step 1: unknown argument",
        ),
        ([at(1, "add-argument", argument="a")], "already there"),
        ([at(1, "add-argument", argument="n", opinion=2)], "outside [0, 1]"),
        ([at(1, "add-links", attacks=[("a", "s")])], "both an attack and a support"),
        ([at(1, "add-links", supports=[("s", "a")])], "adds no link"),
        ([at(1, "withdraw-links", attacks=[("a", "b")])], "it is not so that a attacks b"),
        ([at(1, "add-links", supports=[("b", "a")])], "must bring new `conditionals`"),
        (
            [at(1, "add-links", supports=[("b", "a")], conditionals={"a": {"likelihood": 1}})],
            "`likelihood` and `otherwise`",
        ),
        ([at(1, "join", group="late", count=1)], "newcomers must bring `conditionals`"),
        ([at(1, "join", group="all", count=1)], "already a group"),
        ([at(1, "leave", agents="all-1"), at(2, "leave", agents="all-2")], "leaves no agent at step 2"),
        ([at(1, "leave", agents="all-1"), at(2, "leave", agents="all-1")], "has left by step 2"),
        ([at(1, "leave", agents="nobody")], "unknown agent or group"),
        ([at(1, "set", values={"rule.rate": 2})], "outside [0, 1]"),
        ([at(1, "set", values={"trim": 0.1})], "during a run, set"),
    ],
)
def test_an_impossible_timeline_is_refused_before_the_run(events, cause):
    conditionals = {"a": {"likelihood": 0.9, "otherwise": 0.1}}
    scenario = one_group(
        {a: [0.5, 0.5] for a in "abs"}, supports=[("s", "a")], conditionals=conditionals, events=events
    )
    (problem,) = problems_of(scenario)
    assert problem.startswith("events.")
    assert cause in problem
