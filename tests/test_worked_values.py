"""The papers' examples, with the corrections listed in docs/mathematics.md, and the Brexit conversation."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import credalsim
from cases import DATA, needs_data, one_group

BOTH = "more_precise_and_better_located"


def bounds_of(members, scenario="diagnosis", **overrides):
    spec = credalsim.load_scenario(scenario, {"track": {"set": list(members)}, "semantics": [], **overrides})
    return credalsim.evaluate(spec).extensions.iloc[0]


@pytest.mark.parametrize(("dependence", "expected"), [("independent", [0.1125, 0.234]), ("comonotone", [0.3, 0.55])])
def test_three_events(dependence, expected):
    scenario = one_group({"x": [0.3, 0.6, 0.45], "y": [0.5, 0.7, 0.65], "z": [0.75, 0.55, 0.8]})
    assert list(bounds_of("xyz", scenario, dependence=dependence)[["lower", "upper"]]) == approx(expected)


class TestDiagnosis:
    def test_extensions(self):
        framework = credalsim.load_scenario("diagnosis").framework
        assert len(framework.extensions("conflict-free")) == 112
        assert len(framework.extensions("admissible")) == 64
        for semantics in ("complete", "grounded", "preferred", "stable"):
            assert list(framework.extensions(semantics)) == [frozenset("CDEFGH")]

    def test_causality_graph(self):
        caused, causing, isolated = credalsim.load_scenario("diagnosis").framework.causality
        assert (caused, causing, isolated) == (set("ABG"), set("CDFGH"), set("E"))

    @pytest.mark.parametrize("dependence", ["causal", "algorithm-1"])
    @pytest.mark.parametrize(
        ("members", "expected"),
        [
            ("CDEFGH", [0.0117, 0.088]),
            ("ADEFGH", [0.0975, 0.525]),
            ("ADFGH", [0.15, 0.75]),
            ("BCGH", [0.1, 0.4]),
            ("A", [0.2, 0.75]),
            ("DEFGH", [0.0156, 0.4032]),
            ("", [0, 1]),
        ],
    )
    def test_bounds(self, members, expected, dependence):
        assert list(bounds_of(members, dependence=dependence)[["lower", "upper"]]) == approx(expected)

    def test_the_agents_that_the_paper_missed_are_the_witnesses(self):
        assert bounds_of("CDEFGH").upper_witness == "student-3"
        assert bounds_of("ADEFGH").lower_witness == bounds_of("ADFGH").lower_witness == "student-2"

    def test_what_would_give_the_printed_bounds(self):
        without_third = credalsim.load_scenario("diagnosis").to_dict()
        del without_third["agents"]["open-minded"]["opinions"]["student-3"]
        assert bounds_of("CDEFGH", without_third).upper == approx(0.0806, abs=5e-5)
        without_low_d = {"agents.open-minded.opinions.student-2.D": 1}
        assert bounds_of("ADEFGH", **without_low_d).lower == approx(0.13)
        assert bounds_of("ADFGH", **without_low_d).lower == approx(0.2)
        free_c = bounds_of("BCGH", supports=[("H", "G"), ("G", "B")])
        assert [free_c.lower, free_c.upper] == approx([0.02, 0.1875])

    def test_violations(self):
        found = credalsim.evaluate("diagnosis").violations()
        assert found[["agent", "attacker", "target"]].to_numpy().tolist() == [
            ["student-1", "F", "B"],
            ["student-1", "D", "B"],
            ["student-2", "C", "A"],
        ]

    @pytest.mark.parametrize(("policy", "first_loses"), [("strongest", ["D", "F"]), ("attacker", ["B"])])
    def test_repair(self, policy, first_loses):
        expected = credalsim.evaluate("diagnosis").opinions()
        expected.loc["student-1", first_loses] = expected.loc["student-2", "A"] = 0.5
        run = credalsim.run(credalsim.load_scenario("diagnosis", {"rationality": policy, "steps": 0}))
        pd.testing.assert_frame_equal(run.opinions(0), expected, check_exact=True)
        assert run.summary.repairs[0] == len(first_loses) + 1

    def test_strengths(self):
        table = credalsim.evaluate("diagnosis").arguments.set_index("argument")
        expected = np.array([[0.7136, 0.9729], [0.2059, 0.8967], [0.8077, 1]])
        assert table.loc[list("ABG"), ["strength_lower", "strength_upper"]].to_numpy() == approx(expected, abs=5e-5)


@pytest.mark.parametrize(("dependence", "expected"), [("causal", 0.5), ("algorithm-1", 0.25)])
def test_a_cause_shared_by_two_tops(dependence, expected):
    scenario = one_group({"H": [0.5], "G": [1], "X": [1]}, supports=[("H", "G"), ("H", "X")])
    assert bounds_of("HGX", scenario, dependence=dependence).lower == expected


class TestPageRank:
    @pytest.mark.parametrize(
        ("page", "strength", "scores", "rank"),
        [
            ("A", [0, 0.7], [0.3, 0.35, 0.105], 6),
            ("B", [0.23, 0.81], [0.42, 0.52, 0.22], 5),
            ("C", [0.2, 0.66], [0.54, 0.43, 0.23], 4),
            ("D", [0.67, 0.94], [0.73, 0.81, 0.59], 2),
            ("E", [0.64, 0.8], [0.84, 0.72, 0.61], 1),
            ("F", [0.5, 0.74], [0.76, 0.62, 0.47], 3),
        ],
    )
    def test_printed_table(self, page, strength, scores, rank):
        row = credalsim.evaluate("pagerank").arguments.set_index("argument").loc[page]
        assert [row.strength_lower, row.strength_upper] == approx(strength, abs=0.005)
        assert [row.prec, row.loca, row.comb] == approx(scores, abs=0.01)
        assert row["rank"] == rank

    def test_explanations(self):
        run = credalsim.run("pagerank")
        assert run.why("A", position=3).reasons == [(BOTH, "F", "A"), (BOTH, "C", "A"), (BOTH, "B", "A")]
        assert run.why("E", than="D").reasons == run.why("D", than="E").reasons == [("more_precise", "E", "D")]

    def test_scores_that_the_paper_misprints(self):
        table = credalsim.evaluate(one_group({"x": [0.4, 0.8], "y": [0.5, 0.7], "E": [0.64, 0.8]})).arguments
        assert list(table.loca[:2]) == approx([0.6, 0.6])
        assert table.comb[2] == approx(0.6048)

    def test_marginals_need_not_cohere_across_arguments(self):
        conditionals = credalsim.load_scenario("pagerank").to_dict()["conditionals"]
        assert np.all(np.greater(conditionals["E"]["marginal"], conditionals["B"]["marginal"]))


@needs_data
def test_brexit():
    run = credalsim.run(credalsim.load_scenario(DATA / "brexit" / "scenario.yaml", {"preset": "papers"}))
    assert (run.summary.irrational_agents[0], run.summary.agents[0]) == (64, 204)
    assert list(run.summary.mean_width[[1, 10]]) == approx([0.59789, 0.10381], abs=5e-6)
    s8 = run.arguments.query("step == 10 and argument == 's8'").iloc[0]
    assert [s8.lower, s8.upper] == approx([0.45211, 0.55604], abs=5e-6)
    grounded = run.extensions.query("step == 10 and semantics == 'grounded'").iloc[0]
    assert len(run.members[grounded.extension]) == grounded["size"] == 32
    assert [grounded.lower, grounded.upper] == approx([1.0748e-8, 8.3424e-8], abs=5e-13)


@needs_data
@pytest.mark.parametrize(("policy", "expected"), [("strongest", 0.5), ("report", 0.566)])
def test_repair_drags_a_brexit_statement_down(policy, expected):
    run = credalsim.run(credalsim.load_scenario(DATA / "brexit" / "scenario.yaml", {"rationality": policy}))
    assert run.opinions().s8.mean() == approx(expected, abs=5e-4)


class TestUnderTheDefaults:
    @pytest.mark.parametrize(
        ("members", "expected"),
        [("CDEFGH", [0.0975, 0.32]), ("ADEFGH", [0.0975, 0.525]), ("ADFGH", [0.15, 0.75]), ("BCGH", [0.1, 0.4])],
    )
    def test_the_diagnosis_sets(self, members, expected):
        assert list(bounds_of(members, preset=None)[["lower", "upper"]]) == approx(expected)

    def test_the_diagnosis_strengths(self):
        run = credalsim.evaluate(credalsim.load_scenario("diagnosis", {"preset": "none"}))
        found = run.arguments.set_index("argument").loc[
            ["A", "B"], ["strength_lower", "strength_upper", "strength_mean"]
        ]
        assert found.to_numpy() == approx(np.array([[0.5579, 0.9664, 0.8042], [0.0391, 0.6452, 0.3334]]), abs=5e-5)

    @needs_data
    def test_the_brexit_scenario(self):
        table = credalsim.run(DATA / "brexit" / "scenario.yaml").ranking(40).set_index("argument")
        found = table.loc[["s1", "s8"], ["rank", "strength_mean"]].to_numpy()
        assert found == approx(np.array([[1, 0.8117], [15, 0.5975]]), abs=5e-5)

    @needs_data
    @pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")
    @pytest.mark.parametrize(
        ("statement", "expected"),
        [
            ("14", [167, 0.8186, 0.7871, 0.85, 0.8111, 0.9341, 1]),
            ("8", [163, 0.5752, 0.3003, 0.85, 0.5734, 0.5153, 28]),
            ("0", [173, 0.1803, 0.15, 0.2107, 0.1876, 0.0173, 48]),
        ],
    )
    def test_the_brexit_export(self, statement, expected):
        row = credalsim.evaluate(DATA / "polis" / "brexit-consensus").arguments.set_index("argument").loc[statement]
        assert list(row[["holders", "mean", "lower", "upper", "score", "believing", "rank"]]) == approx(
            expected, abs=5e-5
        )
