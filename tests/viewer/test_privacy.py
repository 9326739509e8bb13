"""By default a report names nobody, wherever in the scenario the names stand."""

import warnings
from pathlib import Path

import pytest

import credalsim
from credalsim.cli import main
from credalsim.viewer.sweeps import content
from pages import data_of

# Every agent's name, and that of the group of one, starts with Qx.
OPINIONS = {f"Qx{n}": {"a": 0.123457 + n / 10, "b": 0.5, "hidden": 0.9} for n in range(6)}
PEOPLE = {
    "name": "Qx0's panel",
    "description": "Qx1 chairs the panel.",
    "notes": ["Qx2 arrived late."],
    "arguments": ["a", "b", "hidden"],
    "attacks": [["a", "b"], ["b", "a"]],
    "agents": {
        "panel": {"opinions": OPINIONS | {"QxSilent": dict.fromkeys(["a", "b", "hidden"])}},
        "QxAlone": {"count": 1, "zealots": True},
    },
    "rule": {"kind": "degroot", "rate": {"Qx0": 0.2, "panel": 0.1}},
    "network": {"kind": "erdos-renyi", "p": 0.5},
    "debate": {"private": {"hidden": "Qx3"}},
    "questions": [{"argument": "a", "than": "b"}],
    "events": [
        {"step": 1, "kind": "evidence", "argument": "a", "likelihood_ratio": 2, "agents": ["Qx0", "Qx1"]},
        {"step": 1, "kind": "evidence", "argument": "b", "likelihood_ratio": 2},
        {"step": 2, "kind": "persuade", "argument": "a", "opinion": 0.765432, "agents": "Qx4"},
        {"step": 2, "kind": "add-ties", "ties": [["Qx0", "Qx5"]]},
        {"step": 2, "kind": "cut-ties", "ties": [["Qx0", "Qx1"]]},
        {"step": 3, "kind": "join", "group": "QxLate", "count": 1, "rule": "degroot"},
        {"step": 4, "kind": "set", "values": {"agents.QxLate.rule.rate": 0.3}},
        {"step": 4, "kind": "leave", "agents": "Qx5"},
    ],
    "steps": 4,
    "seed": 1,
}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("ignore", credalsim.CredalsimWarning)


def test_only_names_puts_people_in_a_runs_report():
    run = credalsim.run(PEOPLE, "run")
    main(["report", "run", "--out", "plain.html"])
    main(["report", "run", "--out", "named.html", "--names"])
    plain, named = (Path(name).read_text("utf-8") for name in ("plain.html", "named.html"))
    for private in ("Qx", "0.123457", "0.765432", '_witness":'):
        assert private in named
        assert private not in plain
    assert [words for _, words, _ in data_of(run, Path())["events"]] == [
        "evidence on a reaches 2 agents",
        "evidence on b reaches everyone",
        "an agent puts forward hidden",
        "persuasion on a moves 1 agent",
        "ties are added",
        "ties are cut",
        "an agent joins",
        "settings change, among them an agent's rule",
        "1 agent leaves",
    ]


def test_a_scenario_with_parts_withheld_cannot_be_run_as_if_it_were_whole():
    Path("again.yaml").write_text(data_of(credalsim.run("jury"), Path())["reproduction"]["listing"], "utf-8")
    with pytest.raises(credalsim.InputError, match="events"):
        credalsim.run("again.yaml")


def test_those_who_were_left_out_of_a_file_are_not_named_either():
    Path("survey.csv").write_text("agent,a,b\nQxOne,0.2,0.3\nQxTwo,0.4,\nQxThree,0.9,0.1\n")
    opinions = {"file": "survey.csv", "missing": "drop"}
    run = credalsim.run({"arguments": ["a", "b"], "agents": {"all": {"opinions": opinions}}, "steps": 1})
    assert "QxTwo" in " ".join(run.notes)
    page = credalsim.write_report(run, "report.html").read_text("utf-8")
    assert "Qx" not in page
    assert "1 agent with a blank." in page


def test_a_sweep_withholds_free_text_that_may_name_those_in_its_files():
    Path("survey.csv").write_text("agent,a\nQxOne,0.2\nQxTwo,0.4\n")
    agents = {"all": {"opinions": {"file": "survey.csv"}}}
    scenario = {"description": "QxOne chairs.", "notes": ["QxTwo was late."], "arguments": ["a"], "agents": agents}
    plan = {"description": "For QxTwo.", "scenario": scenario, "vary": {"steps": [1, 2]}}
    sweep = credalsim.sweep(plan, "sweep", workers=1)
    assert ["Qx" in str(data_of(sweep, Path(), names=names)) for names in (False, True)] == [False, True]


@pytest.mark.parametrize(("size", "names", "is_shown"), [(5, False, True), (4, False, False), (4, True, True)])
def test_a_small_groups_own_figures_are_left_out(size, names, is_shown):
    groups = {"many": {"count": 20, "distribution": 0.9}, "few": {"count": size, "distribution": 0.1}}
    keys = {"arguments": ["a", "b"], "attacks": [["a", "b"], ["b", "a"]], "agents": groups}
    (frame,) = data_of(credalsim.evaluate(keys), Path(), names=names)["frames"]
    assert (frame["columns"].get("groups", [None])[0] == [["many", [20, 0, 0]], ["few", [0, size, 0]]]) == is_shown
    assert bool(frame["disputes"]["shown"][0]["sides"][0]["groups"]) == is_shown


def test_a_groups_few_holders_are_counted_with_another_groups():
    opinions = {"north": [0.9] * 8, "south": [0.1] * 6, "late": [0.9, None, None, None, None]}
    agents = {
        group: {"opinions": {f"{group} {n}": {"a": own, "b": 0.5} for n, own in enumerate(column)}}
        for group, column in opinions.items()
    }
    run = credalsim.evaluate({"arguments": ["a", "b"], "agents": agents})
    plain, named = (dict(data_of(run, Path(), names=names)["frames"][0]["columns"]["groups"][0]) for names in (0, 1))
    assert plain == {"north": [8, 0, 0], "south and late": [1, 6, 0]}
    assert named == {"north": [8, 0, 0], "south": [0, 6, 0], "late": [1, 0, 0]}


@pytest.mark.slow
@pytest.mark.parametrize("measures", [4, content.MOST_MEASURES])
def test_only_names_puts_people_in_a_sweeps_report(measures, monkeypatch):
    monkeypatch.setattr(content, "MOST_MEASURES", measures)
    vary = {"events.2.agents": ["Qx4", "Qx3"], "rule.rate.Qx0": [0.1, 0.2], "rationality": ["strict", "report"]}
    sweep = credalsim.sweep({"scenario": PEOPLE, "vary": vary, "keep": "trajectories"}, "sweep", workers=1)
    assert sweep.failed
    plain, named = (data_of(sweep, Path(), names=names) for names in (False, True))
    for private in ("Qx", "0.123457"):
        assert private in str(named)
        assert private not in str(plain)
    assert len({tuple(point[1:]) for point in plain["points"]}) == 8
