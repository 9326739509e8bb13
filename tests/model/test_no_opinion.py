"""No opinion, through the random rules, the timeline, adoption, users' own code and a saved run."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import credalsim
from cases import assert_same_run, one_group, problems_of

pytestmark = pytest.mark.filterwarnings("ignore:.*(no opinion at all|nobody holds)")
CROWD = {
    "arguments": ["claim", "pro", "con"],
    "supports": [["pro", "claim"]],
    "attacks": [["con", "claim"]],
    "truth": {"claim": True},
    "agents": {"all": {"count": 200, "holds": 0.6}},
    "steps": 5,
    "seed": 1,
}


def history(run, argument, column):
    return run.arguments[run.arguments.argument == argument][column].tolist()


@pytest.mark.parametrize("network", ["complete", "ring"])
@pytest.mark.parametrize(
    "rule",
    [
        {"kind": "deffuant", "epsilon": 1},
        {"kind": "bayesian", "accuracy": 0.8},
        {"kind": "stay-or-move"},
        {"kind": "like-minded"},
        {"kind": "argument-exchange", "homophily": 2, "bias": 1, "forgetting": 1},
    ],
    ids=lambda rule: rule["kind"],
)
def test_no_random_rule_or_evidence_gives_an_opinion_or_takes_one(rule, network):
    evidence = {"step": 2, "kind": "evidence", "argument": "pro", "likelihood_ratio": 3}
    run = credalsim.run({**CROWD, "rule": rule, "network": network, "events": [evidence]})
    first, last = run.opinions(0), run.opinions()
    assert last.isna().equals(first.isna())
    assert (last.claim - first.claim).abs().max() > 0.01


def test_meetings_conserve_the_holders_mean():
    run = credalsim.run({**CROWD, "rule": {"kind": "deffuant", "epsilon": 1}, "rationality": "report"})
    assert run.opinions().mean().tolist() == approx(run.opinions(0).mean().tolist())


def test_in_an_exchange_only_a_holder_takes_a_statement_on():
    opinions = {"pro": [0.9, *[0.1, None] * 20], "claim": [0.5] * 41}
    scenario = one_group(opinions, supports=[("pro", "claim")], rule="argument-exchange", steps=200)
    last = credalsim.run(scenario).opinions()
    # The odds are multiplied by 2 to the power of the rise.
    assert last.claim[1:].tolist() == approx([1 / (1 + 2**-0.8), 0.5] * 20)


def test_the_summary_is_over_the_arguments_that_have_holders():
    opinions = {"a": [0.2, 0.8, None], "b": [None] * 3, "c": [1, 1, 1]}
    run = credalsim.evaluate(one_group(opinions, truth={"a": 0.5, "b": 1, "c": 0}))
    expected = {
        "mean_width": 0.3,
        "spread": 0.15,
        "clusters": 1.5,
        "polarisation": 0.3,
        "brier": 0.545,
        "coverage": 0.5,
    }
    assert run.summary.iloc[0][list(expected)].to_dict() == approx(expected)
    assert run.arguments.iloc[1].dropna().index.tolist() == [
        *("step", "argument", "status", "repairs", "holders", "unconverged", "verdict", "defended")
    ]
    assert run.density().sum(axis=1).tolist() == [2, 0, 3]
    with pytest.raises(credalsim.QuestionError, match="b is unranked: nobody has an opinion"):
        run.why("b", position=1)
    with pytest.raises(credalsim.QuestionError, match="nobody has an opinion on every member"):
        run.why(extension="E1")


def test_holds_is_a_chance_by_argument_that_shifts_no_other_draw():
    def drawn(**keys):
        return credalsim.evaluate({**CROWD, "agents": {"all": {"count": 4000, **keys}}}).opinions()

    some, everything = drawn(holds={"claim": 0.3, "pro": 0}), drawn()
    assert some.notna().mean().tolist() == approx([0.3, 0, 1], abs=0.025)
    assert some.equals(everything.where(some.notna()))
    assert drawn(holds="30%").claim.equals(some.claim)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"agents.all.holds": 1.5}, "outside [0, 1]"),
        ({"agents.all.holds": {"clam": 0.5}}, "did you mean 'claim'"),
        ({"agents.all": {"opinions": np.ones((1, 3)), "holds": 0.5}}, "draws nothing"),
        ({"agents.all.holds": {"pro": 0.5}, "debate.private.pro": "all"}, "`debate.private` says who holds it"),
        ({"adopt": 2}, "outside [0, 1]"),
        ({"trim": 0.1, "coalition": 0.5}, "`trim` and `coalition`"),
    ],
)
def test_bad_keys(keys, cause):
    assert cause in problems_of(CROWD, keys)[0]


class TestAdoption:
    def test_it_travels_one_tie_a_step_and_passes_no_zealot(self):
        agents = {
            "source": {"count": 1, "distribution": 0.9},
            "near": {"count": 5, "holds": 0},
            "deaf": {"count": 1, "holds": 0, "zealots": True},
        }
        run = credalsim.run({"arguments": ["a"], "agents": agents, "network": "ring", "adopt": 1, "steps": 7})
        assert history(run, "a", "holders") == [1, 2, 3, 4, 5, 6, 6, 6]
        assert set(run.opinions().a.dropna()) == {0.9}

    def test_its_rate(self):
        agents = {"source": {"count": 1}, "rest": {"count": 5000, "holds": 0}}
        run = credalsim.run({"arguments": ["a"], "agents": agents, "adopt": 0.2, "steps": 3, "seed": 1})
        assert history(run, "a", "holders") == approx([1 + 5000 * (1 - 0.8**step) for step in range(4)], rel=0.06)

    def test_a_run_does_not_converge_while_an_argument_may_still_spread(self):
        scenario = one_group({"a": [0.9, None]}, adopt=0.02, stop={"tolerance": 1e-9}, steps=2000)
        run = credalsim.run(scenario)
        assert run.converged
        assert history(run, "a", "holders")[-3:] == [1, 2, 2]


def test_newcomers_keep_their_blanks_but_hear_what_was_put_forward():
    newcomer = {"step": 2, "kind": "join", "group": "late", "opinions": {"new": {"a": None}}}
    scenario = one_group({"a": [0.6], "secret": [0.9]}, debate={"private": {"secret": "all"}}, rule="fixed", steps=2)
    assert credalsim.run({**scenario, "events": [newcomer]}).opinions().loc["new"].dropna().to_dict() == {"secret": 0.5}


class TestOwnCode:
    SCENARIO = one_group({"a": [0.2, 0.8, None]}, steps=1)

    def test_a_rule_sees_nan_and_cannot_fill_it(self):
        def fill(view):
            assert np.isnan(view.opinions[2, 0])
            return np.nan_to_num(view.mean, nan=0.3)

        assert credalsim.run({**self.SCENARIO, "rule": fill}).opinions().a.tolist() == approx(
            [0.5, 0.5, np.nan], nan_ok=True
        )

    def test_nan_for_an_opinion_that_was_held_is_an_error(self):
        with pytest.raises(credalsim.RuleError, match=r"nan for agent all-1 on a, where an opinion was held.*nanmean"):
            credalsim.run({**self.SCENARIO, "rule": lambda view: view.opinions * view.everyone.mean(axis=0)})

    def test_an_agent_loses_an_opinion_only_by_none_and_a_new_one_is_its_first(self):
        rule = {"kind": "friedkin-johnsen", "stubbornness": 0.5}
        model = credalsim.DeliberationModel({**self.SCENARIO, "rule": rule})
        first, _, third = model.agents
        third.opinion = third.opinion
        with pytest.raises(credalsim.InputError, match="assign None"):
            first.opinion = [np.nan]
        first.opinion, third.opinion = {"a": None}, {"a": 0.4}
        model.step()
        assert model.opinions[:, 0].tolist() == approx([np.nan, 0.7, 0.5], nan_ok=True)

    def test_a_composed_strength_is_never_given_what_is_not_held(self):
        def count(total, strength):
            return total + 1

        strength = {"aggregation": count, "influence": "reciprocal"}
        run = credalsim.evaluate(one_group({"a": [1, 1], "b": [0, None]}, attacks=[("b", "a")], strength=strength))
        assert run.arguments.loc[0, ["strength_lower", "strength_upper"]].tolist() == [0.5, 1]


def test_a_saved_run_keeps_its_blanks_and_its_notes(tmp_path):
    (tmp_path / "poll.csv").write_text("agent,claim,pro,con\nx,0.9,,0.2\ny,,,\n")
    agents = {
        "poll": {"opinions": {"file": str(tmp_path / "poll.csv"), "missing": "abstain"}},
        "typed": {"opinions": {"z": {"claim": None, "pro": 0.7, "con": 0.9}}},
        "drawn": {"count": 5, "holds": {"pro": 0.5}},
    }
    with pytest.warns(credalsim.CredalsimWarning, match="blank"):
        run = credalsim.run({**CROWD, "agents": agents, "adopt": 0.1, "coalition": 0.5}, tmp_path / "run")
    assert run.notes == [
        "Assumed: 4 of 6 opinions (66.7%) are blank, and count as no opinion.",
        "Assumed: 1 agent with no opinion at all, kept so: y.",
    ]
    for again in (credalsim.open_run(tmp_path / "run"), credalsim.run(tmp_path / "run")):
        assert_same_run(again, run)
        assert again.notes == run.notes
    other = credalsim.load_scenario(tmp_path / "run", {"agents.poll.opinions": np.ones((1, 3))})
    assert credalsim.evaluate(other).notes[-1].endswith("before an override replaced agents.poll.opinions.")
    credalsim.export(run, tmp_path / "csv")
    assert pd.read_csv(tmp_path / "csv" / "run_notes.csv").note.tolist() == [*run.notes, run.bounding.sentence]
    assert run.notes[0] in credalsim.write_report(run, tmp_path / "report.html").read_text("utf-8")


def test_the_axioms_are_checked_among_those_who_hold_everything():
    scenario = one_group({"a": [0.2, 0.6, 0.9], "b": [0.5, 0.7, None]}, supports=[("b", "a")])
    assert "among the 2 agents with an opinion on every argument" in str(credalsim.check_axioms(scenario))
    with pytest.raises(credalsim.InputError, match="opinion on every argument"):
        credalsim.check_axioms(one_group({"a": [0.2, None], "b": [None, 0.7]}))
