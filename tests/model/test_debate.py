from collections import Counter

import pytest
from pytest import approx

import credalsim
from cases import assert_same_run, problems_of

OPINIONS = {
    "first": {"a": 0.9, "x": 0.6, "y": 0.7},
    "second": {"a": 0.8, "y": 0.95, "doubted": 0.5},
    "third": {"a": 0.7, "z": 0.8, "x": 0.1},
}
PRIVATE = {"x": "first", "y": ["first", "second"], "z": "third", "doubted": "second"}


def debate(steps=6, seed=1, **keys):
    return {
        "arguments": ["a", "x", "y", "z", "doubted"],
        "attacks": [("x", "a"), ("a", "x")],
        "agents": {"all": {"opinions": OPINIONS}},
        "debate": {"private": PRIVATE, **keys},
        "rule": "fixed",
        "semantics": ["preferred"],
        "dependence": "comonotone",
        "steps": steps,
        "seed": seed,
    }


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, {1: "first puts forward y", 2: "third puts forward z", 3: "first puts forward x"}),
        (
            {"protocol": "most-convinced", "start": 2, "every": 2},
            {2: "second puts forward y", 4: "third puts forward z", 6: "first puts forward x"},
        ),
    ],
)
def test_who_speaks_when(keys, expected):
    assert credalsim.run(debate(**keys)).events.set_index("step").description.to_dict() == expected


@pytest.mark.slow
def test_at_random_what_more_people_know_comes_out_sooner():
    scenario = credalsim.load_scenario(debate(steps=1, protocol="random"))
    firsts = Counter(credalsim.run(scenario.with_settings(seed=seed)).framework.arguments[-1] for seed in range(120))
    assert {argument: count / 120 for argument, count in firsts.items()} == approx(
        {"x": 0.25, "y": 0.5, "z": 0.25}, abs=0.12
    )


def test_an_argument_put_forward_changes_the_preferred_extensions_and_their_bounds():
    run = credalsim.run(debate())
    found = {
        step: {"".join(sorted(run.members[row.extension])): (row.lower, row.upper) for row in table.itertuples()}
        for step, table in run.extensions.groupby("step")
    }
    assert found[0] == {"a": (0.7, 0.9)}
    assert found[2] == {"ayz": approx((0.6, 0.65))}
    # The first two would believe x, at 0.6 and 0.55, but they believe a more firmly.
    assert found[3] == {"ayz": approx((0.6, 0.65)), "xyz": approx((0.35, 0.5))}
    assert "doubted" not in set(run.arguments.argument)


def test_what_the_others_first_believe():
    scenario = {**debate(steps=3, prior=0.2, trust=0.25, evidence=4), "rationality": "report"}
    end = credalsim.run(scenario).opinions()
    # The knower keeps its own; the others go a quarter of the way from the prior, or from their own given value.
    assert list(end.x) == approx([0.6, 0.3, 0.225])
    assert list(end.a / (1 - end.a)) == approx([9, 4 * 4**-0.3, 7 / 3 * 4**-0.225])


def test_drawn_agents_hold_no_opinion_on_what_they_do_not_know():
    agents = {"knowers": {"count": 1, "distribution": 0.9}, "others": {"count": 5}}
    scenario = {"arguments": ["a", "x"], "agents": agents, "debate": {"private": {"x": "knowers"}}, "rule": "fixed"}
    assert list(credalsim.run(scenario).opinions().x) == approx([0.9] + [0.7] * 5)


def test_convergence_waits_for_the_debate_and_a_saved_one_reruns(tmp_path):
    (tmp_path / "panel.csv").write_text(
        "agent,a,x,y,z,doubted\nfirst,0.9,0.6,0.7,,\nsecond,0.8,,0.95,,0.5\nthird,0.7,0.1,,0.8,\n"
    )
    scenario = {**debate(steps=50, start=10), "stop": {"tolerance": 0}}
    run = credalsim.run({**scenario, "agents": {"all": {"opinions": tmp_path / "panel.csv"}}}, tmp_path / "run")
    assert (run.last_step, run.converged) == (13, True)
    assert_same_run(credalsim.run(tmp_path / "run"), run)
    assert_same_run(credalsim.run(credalsim.load_scenario(scenario).to_dict()), run)


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"debate.private.x": "second"}, "the opinion on x is missing for second"),
        ({"debate.private.x": "nobody"}, "unknown agent or group"),
        ({"debate.private.q": "first"}, "unknown argument 'q'"),
        ({"debate.private.a": "first"}, "at least one argument must be public"),
        ({"debate.trust": 2}, "outside [0, 1]"),
        ({"events": [{"step": 3, "kind": "evidence", "argument": "x", "likelihood_ratio": 2}]}, "may be absent"),
        ({"supports": [("y", "a")], "conditionals.a": {"likelihood": 1, "otherwise": 0}}, "y starts private"),
    ],
)
def test_faults(overrides, cause):
    assert cause in problems_of(debate(), overrides)[0]
