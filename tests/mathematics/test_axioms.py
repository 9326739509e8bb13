from functools import cache
from pathlib import Path

import pytest

import credalsim
from cases import one_group, quick_first
from credalsim.argumentation.strength.formulas import BIPOLAR
from credalsim.credal.axioms.verdicts import Verdict, classes

KINDS = ["bayes", "bayes with conditionals", *BIPOLAR]


@cache
def searched(kind):
    return credalsim.search_axioms(kind.split()[0], conditionals=" " in kind, frameworks=400)


def verdicts(report):
    return {(verdict.axiom, verdict.form): verdict for verdict in report.verdicts}


def checked(opinions, supports, **keys):
    return verdicts(credalsim.check_axioms(one_group(opinions, supports=[tuple(link) for link in supports], **keys)))


# Under bayes a certain supporter doubles the odds: 0.5 becomes 2/3, and 0 and 1 stay.
@pytest.mark.parametrize(
    ("axiom", "form", "opinions", "supports", "cases", "violations"),
    [
        ("minimality", "absolute", {"a": [0.5], "s": [1], "t": [0.2]}, ["sa"], 2, 0),
        ("strengthening", "loca", {"a": [0.5], "s": [1]}, ["sa"], 1, 0),
        ("strengthening", "loca", {"a": [0], "s": [1]}, ["sa"], 1, 1),
        ("strengthening", "loca", {"a": [0.5], "s": [0.5]}, ["sa"], 0, 0),
        ("strengthening", "prec", {"a": [0, 0.5], "s": [1, 1]}, ["sa"], 1, 1),
        ("strengthening-soundness", "prec", {"a": [0.5, 1], "s": [1, 1]}, ["sa"], 1, 0),
        ("strengthening-soundness", "prec", {"a": [0.5, 1], "s": [1, 0]}, ["sa"], 1, 1),
        ("equivalence", "absolute", {"a": [0.5, 1], "b": [1, 0.5], "s": [1, 1]}, ["sa", "sb"], 1, 0),
        ("equivalence", "absolute", {"a": [0.5, 1], "b": [1, 0.5], "s": [1, 0]}, ["sa", "sb"], 1, 1),
        ("equivalence", "credal-sets", {"a": [0.5, 1], "b": [1, 0.5], "s": [1, 0]}, ["sa", "sb"], 0, 0),
        ("equivalence", "loca", {"a": [0, 1], "b": [0.5, 0.5], "s": [1, 1]}, ["sa", "sb"], 1, 1),
        ("dummy", "absolute", {"a": [0.5], "b": [0.5], "s": [0]}, ["sb"], 1, 0),
        ("dummy", "prec", {"a": [0.5, 0.5], "b": [0.5, 0.5], "s": [0, 1]}, ["sb"], 1, 1),
        ("dummy", "loca", {"a": [0.5, 0.5], "b": [0.5, 0.5], "s": [0, 1]}, ["sb"], 0, 0),
        ("counting", "loca", {"a": [0.5], "b": [0.5], "s": [1]}, ["sb"], 1, 0),
        ("counting", "prec", {"a": [0.5], "b": [0.5], "s": [1]}, ["sb"], 1, 1),
        ("counting", "loca", {"a": [1], "b": [1], "s": [0.5]}, ["sb"], 0, 0),
        ("counting", "loca", {"a": [0.5], "b": [0.5], "s": [0]}, ["sb"], 0, 0),
    ],
)
def test_cases_worked_by_hand(axiom, form, opinions, supports, cases, violations):
    verdict = checked(opinions, supports)[axiom, form]
    assert (verdict.cases, verdict.violations) == (cases, violations)
    wording = "violated" if violations else f"no counterexample in {cases} case" if cases else "premise never held"
    assert str(verdict).startswith(wording)


@pytest.mark.parametrize("kind", quick_first(KINDS))
def test_each_saved_counterexample_is_small_and_violates_its_axiom(kind, tmp_path):
    report = searched(kind)
    violated = [key for key, verdict in verdicts(report).items() if verdict.violations]
    files = report.save(tmp_path)
    assert len(files) == len(violated) > 5
    for key, file in zip(violated, files, strict=True):
        scenario = credalsim.load_scenario(file)
        assert len(scenario.framework.arguments) <= 6
        assert verdicts(credalsim.check_axioms(scenario))[key].violations
    assert "prove" not in str(report)
    with pytest.raises(credalsim.StoreError, match="not empty"):
        report.save(tmp_path)


@pytest.mark.parametrize("kind", quick_first(KINDS, 2))
def test_the_table_in_the_docs(kind):
    rows = [
        line.strip("| \n").split(" | ")
        for line in (Path(__file__).parents[2] / "docs/axioms.md").open(encoding="utf-8")
    ]
    start = next(number for number, row in enumerate(rows) if row[:2] == ["Axiom", "Form"])
    column = [title.replace("`", "") for title in rows[start]].index(kind)
    report = searched(kind)
    *cells, named_class = (row[column] for row in rows[start + 2 : start + 3 + len(report.verdicts)])
    # The table comes from a far longer search, so this one may miss a rare counterexample or three.
    assert all(cell == "violated" for cell, v in zip(cells, report.verdicts, strict=True) if v.violations)
    assert cells.count("violated") - len(report.counterexamples()) <= 3
    as_tabled = [
        Verdict(v.axiom, v.form, cell != "never", cell == "violated")
        for cell, v in zip(cells, report.verdicts, strict=True)
    ]
    assert named_class == (", ".join(classes(as_tabled)) or "none")


def test_theorem_1_holds_for_our_one_absolute_semantics():
    report = searched("h-categoriser")
    assert all(v.stands for v in report.verdicts if v.axiom in ("equivalence", "dummy"))
    assert report.classes == ["absolute", "combined"]


@pytest.mark.slow
def test_theorem_1_fails_in_general():
    """Squaring maps equal intervals to equal ones, but [0, 1] and [0.5, 0.5] to different midpoints."""
    found = verdicts(credalsim.search_axioms({"influence": lambda base, support, attack: base * base}, frameworks=150))
    for axiom in ("equivalence", "dummy"):
        assert found[axiom, "absolute"].stands
        assert found[axiom, "loca"].violations


def test_theorem_2_holds_for_minimality_and_fails_for_soundness():
    assert verdicts(searched("bayes with conditionals"))["minimality", "absolute"].stands
    # In the paper's own form: a goes from [0.1, 0.5] to [0.4, 0.5].
    conditionals = {"a": {"likelihood": [0.8, 0.5], "marginal": [0.2, 0.5]}}
    found = checked({"a": [0.1, 0.5], "s": [0, 1]}, ["sa"], conditionals=conditionals)
    assert found["strengthening-soundness", "prec"].violations
    assert found["strengthening-soundness", "comb"].violations


@pytest.mark.parametrize("kind", quick_first(KINDS, 2))
def test_theorem_3(kind):
    verdict = verdicts(searched(kind))["equivalence", "credal-sets"]
    assert verdict.stands
    assert verdict.cases > 30


@pytest.mark.parametrize(
    ("fulfilled", "expected"),
    [
        ({"minimality": "absolute", "equivalence": "absolute", "dummy": "absolute"}, ["absolute"]),
        ({"minimality": "absolute", "dummy": "absolute prec"}, ["one-criterion (PREC)"]),
        ({"dummy": "prec loca comb"}, ["two-criteria", "combined"]),
        ({"dummy": "prec comb", "counting": "loca"}, []),
        ({}, []),
    ],
)
def test_classes(fulfilled, expected):
    found = [Verdict(axiom, form, cases=1) for axiom, forms in fulfilled.items() for form in forms.split()]
    assert classes([*found, Verdict("strengthening", "prec", 3, 1), Verdict("strengthening", "loca")]) == expected


def test_a_scenario_is_checked_without_its_attacks_and_says_so():
    report = credalsim.check_axioms(credalsim.load_scenario("diagnosis", {"strength": "df-quad"}))
    assert "without its 5 attacks" in str(report)
    assert verdicts(report)["minimality", "absolute"].stands
