"""Each bundled scenario shows what its comments say that it shows."""

import credalsim


def run(name, **overrides):
    return credalsim.run(credalsim.load_scenario(name, overrides))


def history(run, argument):
    return run.arguments[run.arguments.argument == argument].set_index("step")


def test_diagnosis():
    result = run("diagnosis")
    assert list(result.opinions(30).loc["student-1", ["A", "B"]]) == [0.5, 0.8]
    assert result.opinions().loc["student-1", "A"] > 0.6


def test_polarisation():
    split = history(run("polarisation"), "policy").polarisation
    mixed = history(run("polarisation", **{"rule.homophily": 0, "rule.bias": 0}), "policy").polarisation
    assert split.iloc[0] < 0.1 < mixed.iloc[-1] < 0.45 < 0.6 < split.iloc[-1]


def test_jury():
    result = run("jury")
    guilty, unreflective = history(result, "guilty"), history(run("jury", **{"rule.1.evidence": 1}), "guilty")
    assert (12 * guilty.believing[[19, 20, 25, 35]]).round().tolist() == [12, 8, 6, 0]
    assert guilty["mean"][[44, 45]].round(2).tolist() == [0.16, 0.11]
    assert abs(unreflective["mean"][45] - unreflective["mean"][44]) < 0.001
    assert result.summary.brier[60] < result.summary.brier[30] / 3


def test_hidden_profile():
    spoken, silent = (run("hidden-profile", **{"debate.start": start}).opinions().mean() for start in (10, 100))
    assert spoken.outsider > 0.5 > spoken.insider
    assert silent.insider > 0.5 > silent.outsider


def test_stubborn_minority():
    assert run("stubborn-minority").opinions().rival.min() > 0.8
    assert run("stubborn-minority", **{"agents.minority.count": 0}).opinions().rival.max() < 0.3


def test_expert_panel():
    talking, silent = (run("expert-panel", **{"rule.1.rate": rate}).summary.brier for rate in (0.3, 0))
    assert talking.iloc[-1] < silent.iloc[-1] / 2 < talking.iloc[0] / 4


def test_citizens_assembly():
    rotating, fixed = (run("citizens-assembly", **{"network.every": every}) for every in (4, 100))
    for argument in ("traffic", "floods", "grant", "access"):
        assert history(rotating, argument).holders[4] == history(fixed, argument).holders[16] == 12
    assert history(rotating, "tram").verdict[[4, 8, 22]].tolist() == ["rejected", "accepted", "accepted"]
    assert history(fixed, "tram").verdict[[16, 22]].tolist() == ["rejected", "accepted"]


def test_a_sweep_can_measure_the_polarisation_of_one_argument():
    camps = {
        "for": {"count": 2, "distribution": 1},
        "against": {"count": 2, "distribution": 1, "by_argument": {"a": 0}},
    }
    scenario = {"arguments": ["a", "b"], "agents": camps, "rule": "fixed", "steps": 3}
    row = credalsim.outcomes(scenario, keep={"arguments": "all"})
    assert (row["clusters[a]"], row["clusters[b]"], row["spread[b]"], row["polarisation[b]"]) == (2, 1, 0, 0)
    assert row["polarisation[a]"] == 2 * row["polarisation"] > 0
