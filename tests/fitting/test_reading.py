import re

import pandas as pd
import pyreadstat
import pytest
from pytest import approx

import credalsim
from credalsim.cli import main
from credalsim.experiments.fitting.rounds import in_order, split_titles
from panels import OPPOSED

pytestmark = pytest.mark.slow

# Each goes half the way to their pair's mean on tram, and a quarter on buses.
WIDE = """id,group,tram,buses,T2tram,T2buses
p1,1,1,9,2,8
p2,1,5,1,4,2
p3,2,1,1,3,2
p4,2,9,9,7,8
"""
BY_ROUND = """id,group,wave,tram,buses
p1,1,1,1,9
p2,1,1,5,1
p3,2,1,1,1
p4,2,1,9,9
p1,1,2,2,8
p2,1,2,4,2
p3,2,2,3,2
p4,2,2,7,8
"""
IN_SCIENTIFIC_FORM = re.sub(r",(\d)", r",\1E+00", BY_ROUND)


@pytest.fixture
def fitted(tmp_path):
    def fitted(text, **options):
        (tmp_path / "panel.csv").write_text(text, encoding="utf-8")
        return credalsim.fit(tmp_path / "panel.csv", **{"rules": ["degroot"], **options})

    return fitted


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (WIDE, {}),
        (WIDE, {"rounds": ["", "T2"]}),
        (WIDE.replace("tram,buses,T2tram,T2buses", "tram_pre,Buses (pre),TRAM_post,buses (post)"), {}),
        (WIDE.replace("tram,buses,T2tram,T2buses", "tramW1,busesW1,tramW2,busesW2"), {}),
        (WIDE.replace("tram,buses,T2tram,T2buses", "tram_1,buses_1,tram_2,buses_2"), {"rounds": [1, 2]}),
        (WIDE.replace("T2tram,T2buses", "c,d"), {"columns": {"tram": None, "buses": "y", "c": "T2tram", "d": "T2y"}}),
        (WIDE.replace("id,", "e-mail,").replace("\np", "\nname@example.org.p"), {}),
        (WIDE + "Average,,4,5,4,5\n", {}),
        (BY_ROUND, {}),
        (IN_SCIENTIFIC_FORM, {}),
        (IN_SCIENTIFIC_FORM, {"rounds": [1, 2]}),
        (IN_SCIENTIFIC_FORM, {"rounds": ["1E+00", "2E+00"]}),
        (BY_ROUND.replace("p2,1", "p2,1.00E+00"), {}),
        (WIDE.replace("p2,1", "p2,1.0").replace("p3,2", "p3,02"), {}),
        (BY_ROUND.replace("\n", ",41\n").replace("buses,41", "buses,Duration (in seconds)"), {}),
        (BY_ROUND + "p5,2,1,77,Don't know\n", {"blank": [77]}),
        (BY_ROUND + "p1,1,3,high,99\n", {"rounds": [1, 2]}),
        (BY_ROUND.replace("p3", "p1").replace("p4", "p2"), {"person": "group,id"}),
    ],
)
def test_wide_tables(fitted, text, options):
    found = fitted(text, scale=[1, 9], **options)
    assert found.data.startswith("8 revisions by 4 people on 2 items, in 2 panels")
    # The changes are 1, 1, 2 and 2 on one item, and 1 on the other, of a scale that is 8 long.
    assert found.table.crps["no change"] == approx(10 / 8 / 8)


@pytest.mark.parametrize(("text", "columns"), [(WIDE, "tram"), (WIDE, "tram,T2tram"), (BY_ROUND, ["tram"])])
def test_a_single_item(fitted, text, columns):
    found = fitted(text, scale=[1, 9], columns=columns)
    assert found.data.startswith("4 revisions by 4 people on 1 item,")
    assert found.rule == approx({"kind": "degroot", "rate": 0.5}, abs=0.002)


def test_one_item_in_one_panel_holds_out_people(fitted):
    found = fitted("before,after\n0.2,0.35\n0.5,0.5\n0.8,0.65\n")
    assert (found.held_out, found.rule["rate"]) == ("person", approx(0.5, abs=0.002))


def test_words_have_the_values_that_import_gives_them(fitted, tmp_path):
    found = fitted("id,a_pre,a_post\np,Strongly disagree,Disagree\nq,Strongly agree,Agree\nr,Neutral,Don't know\n")
    imported = credalsim.import_scenario(tmp_path / "panel.csv", tmp_path / "panel.yaml").scenario
    answers = imported.population.opinions(["a_pre", "a_post"], seed=None)
    assert found.table.crps["no change"] == approx(abs(answers[:2, 0] - answers[:2, 1]).mean())
    assert "1 blank" in found.data


def test_an_spss_file_with_labelled_rounds_and_missing_codes(tmp_path):
    table = pd.DataFrame({"id": [1, 2, 3] * 2, "wave": [1] * 3 + [2] * 3, "q": [1, 5, 3, 2, 4, 9]})
    labels = {"variable_value_labels": {"wave": {1: "Arrival", 2: "Departure"}}, "missing_ranges": {"q": [9]}}
    pyreadstat.write_sav(table, tmp_path / "poll.sav", column_labels={"q": "The tram will pay"}, **labels)
    for rounds in (None, [1, 2], ["arrival", "departure"]):
        found = credalsim.fit(tmp_path / "poll.sav", scale=[1, 5], rules=["degroot"], rounds=rounds)
        assert found.data.startswith("2 revisions")
        assert found.rule["rate"] == approx(0.5, abs=0.002)
    assert found.scenario().framework.texts == {"q": "The tram will pay"}


def test_each_survey_has_its_own_scale_items_and_people(fitted, tmp_path):
    text = "form,id,before,after\nold,1,1,2\nold,2,5,4\nnew,1,-4,-2\nnew,2,4,2\n"
    (tmp_path / "scales.csv").write_text("form,low,high\nold,1,5\nnew,-4,4\n")
    for options in ({"scales": tmp_path / "scales.csv"}, {"survey": "form", "scales": {"old": [1, 5], "new": [-4, 4]}}):
        found = fitted(text, **options)
        assert found.data.startswith("4 revisions by 4 people on 2 items, in 2 panels")
        assert (found.table.crps["no change"], found.influence) == (approx(0.25), "untestable")
    with pytest.raises(credalsim.InputError, match=r"panel.csv:4: the survey 'new' has no scale"):
        fitted(text, survey="form", scales={"old": [1, 5]})


def test_someone_who_drops_out_is_heard_but_not_scored(fitted):
    answers = ("p", 1, 0), ("q", 1, 1), ("p", 2, 0.25), ("q", 2, "")
    found = fitted("\n".join(["person,item,round,value", *(f"{p},{x},{r},{v}" for x in "xy" for p, r, v in answers)]))
    assert found.rule == approx({"kind": "degroot", "rate": 0.5}, abs=0.005)
    assert "2 revisions" in found.data
    assert "2 values with no neighbouring round, and 2 blanks" in found.data


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda text: "Study 1\n\n" + text.replace(",", ";").replace(".", ",").replace("person", "Person"), {}),
        (lambda text: text.replace("0.", ""), {"scale": 10}),
        (lambda text: text.replace("0.", "1"), {"scale": [10, 20]}),
        (lambda text: text.replace("\n", "0%\n").replace("0.", "").replace("value0%", "value"), {"scale": 100}),
        (lambda text: text.replace(",1,", ",round 9,").replace(",2,", ",round 10,"), {}),
        (lambda text: text.replace(",1,", ",2024.9,").replace(",2,", ",2024.10,"), {}),
        (lambda text: text.replace(",1,", ",before,").replace(",2,", ",after,"), {}),
        (lambda text: text.replace(",1,", ",spring,").replace(",2,", ",autumn,"), {"rounds": ["spring", "autumn"]}),
        (lambda text: text + "r,x,1,0.9\n", {"where": {"person": ["p", "q"]}}),
        (lambda text: text.replace("p,", "p q,").replace("p q", "p\N{NO-BREAK SPACE} q", 1), {}),
        (lambda text: text.replace("p,", "NA,").replace("q,", "007,"), {}),
    ],
)
def test_the_same_data_spelt_otherwise(fitted, change, options):
    found = fitted(change(OPPOSED), **options)
    assert found.table.loc["degroot", ["crps", "width", "observed_width"]].tolist() == approx([0.2, 0.3, 0.1])


@pytest.mark.parametrize(
    "rounds",
    [
        ["2024.9", "2024.10", "2025.1"],
        ["2024.1", "2024.2", "2024.10"],
        ["2024.09", "2024.10"],
        ["-1", "0", "0.5", "10"],
        ["Pre-Delib", "Post-Delib"],
        ["2024-09-30", "2024-10-01"],
        ["wave-2", "Wave-10"],
        ["9E+00", "1E+01", "11"],
        ["-1.000e+00", "0.000e+00", "5.000e-01", "2,0E+00"],
        ["-1", "0", "+1"],
    ],
)
def test_rounds_in_order(rounds):
    assert in_order(rounds[::-1]) == rounds


@pytest.mark.parametrize(
    "rounds",
    [["0.5", "0.25"], ["2024.9", "2024.1"], ["1", "01"], ["1", "1E+00"], ["1/2/2024", "2/1/2024"], ["T1", "follow-up"]],
)
def test_rounds_whose_order_is_in_doubt(rounds):
    with pytest.raises(ValueError, match="--rounds"):
        in_order(rounds)


@pytest.mark.parametrize(
    "titles", [["statement1", "statement2"], ["Q1_1", "Q1_2"], ["Q1r1", "Q1r2"], ["R1", "R2"], ["president", "postage"]]
)
def test_the_items_of_one_round_are_not_taken_for_rounds(titles):
    assert split_titles(titles, None) == {}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (OPPOSED.replace("0.8", "80"), {}, r"panel.csv:3, column value: 80 is outside .*--scale 100"),
        (WIDE, {"scale": [1, 8]}, r"panel.csv:2, column buses: 9 is outside the scale.*`blank`.*In all, 3 cells"),
        ("person,item,round,value\n", {}, "no rows"),
        (OPPOSED.replace("0.8", "high"), {}, r"panel.csv:3, column value: expected a number"),
        (OPPOSED.replace("q,x,1", "p,x,1"), {}, r"panel.csv:3: p already has a value on x.*--where"),
        (OPPOSED.replace("q,x,1", ",x,1"), {}, r"panel.csv:3: the person is blank"),
        (OPPOSED.replace(",2,", ",later,"), {}, "--rounds"),
        (OPPOSED.replace("person", "who"), {}, r"unknown column 'person'.*--person"),
        (OPPOSED, {"where": {"item": "z"}}, "unknown value 'z'"),
        (OPPOSED, {"where": {"round": 1}}, "two rounds or more"),
        (OPPOSED, {"where": {"item": "x", "person": "p"}}, "two people, or on two items"),
        (OPPOSED, {"rounds": [1]}, "two or more different rounds"),
        (OPPOSED, {"rounds": [1, 3]}, "unknown value '3'"),
        (OPPOSED, {"rules": ["bayesian"]}, "needs a --truth column"),
        (OPPOSED, {"truth": "value", "value": "value"}, "more than one truth"),
        (OPPOSED, {"scale": 0}, "two ends"),
        (BY_ROUND.replace("p4,2,2", "p4,1,2"), {"scale": 9}, r"csv:9: p4 is in the panel 1 .* 2 at .*csv:5.*group,id"),
        (OPPOSED + "r,x,3,0.1\n", {}, r"panel.csv:10: the rounds 2 and 3 have nobody in common.*--person"),
        (OPPOSED + "p,z,3,0.1\n", {}, r"panel.csv:10: nobody answered the same item.*--item"),
        (WIDE.replace("p3,2", "p3,NA"), {"scale": 9}, "panel.csv:4: the panel is blank"),
        (WIDE, {"scale": 9, "item": "tram"}, "--columns tram"),
        (WIDE.replace("T2", "x"), {"scale": 9}, "no two titles differ only by marks.*--rounds"),
    ],
)
def test_bad_input_names_its_cause(fitted, text, options, cause):
    with pytest.raises(credalsim.InputError, match=cause) as caught:
        fitted(text, **options)
    assert len(caught.value.problems) == 1


def test_a_round_given_twice_gets_a_message(tmp_path, capsys):
    (tmp_path / "panel.csv").write_text(OPPOSED)
    with pytest.raises(SystemExit):
        main(["fit", str(tmp_path / "panel.csv"), "--rounds", "1,1"])
    assert "two or more different rounds" in capsys.readouterr().err
