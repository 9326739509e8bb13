import json
import warnings
from pathlib import Path

import credalsim


def test_from_a_spreadsheet_to_a_plot(command):
    Path("my survey.csv").write_text("Name;Tax;Ban\nx;1;\ny;4;5\n")
    refusal = command("import", "my survey.csv", status=2).err
    assert "my survey.csv:3, agent y, column Tax: 4 is outside" in refusal
    assert "give --scale" in refusal
    assert "count as no opinion" in command("import", "my survey.csv", "--scale", "1..5", "--out", "other.yaml").out
    said = command("import", "my survey.csv", "--scale", "1..5", "--missing", "0.5").out
    assert "1 of 4 opinions (25.0%) are blank" in said
    assert said.endswith("credalsim run 'my survey.yaml'\n")
    command("run", "my survey.yaml", "--out", "run", "--set", "agents.people.opinions.missing=mean")
    assert credalsim.open_run("run").opinions(0).to_dict("list") == {"Tax": [0, 0.75], "Ban": [1, 1]}
    assert Path("run/bounds.png").exists()
    assert "already there" in command("import", "my survey.csv", "--out", "my survey.yaml", status=2).err


def test_a_framework_runs_as_it_is_and_converts(command):
    Path("f.tgf").write_text("a First\nb\n#\na b\nb a support\n")
    shown = command("evaluate", "f.tgf", "--set", "agents.people.count=7")
    assert "7 agents, 2 arguments" in shown.out
    assert "f.tgf: left out: 1 support on a pair that also has an attack" in shown.err
    assert "does not hold the arguments' texts" in command("convert", "f.tgf", "--out", "f.af").err
    assert Path("f.af").read_text() == "p af 2\n# 1 a\n# 2 b\n1 2\n"
    assert "cannot hold" in command("convert", "diagnosis", "--out", "d.af", status=2).err
    assert json.loads(command("schema").out)["required"] == ["agents"]


def opinions_of(scenario):
    with warnings.catch_warnings(action="ignore", category=credalsim.CredalsimWarning):
        return credalsim.evaluate(scenario).opinions().fillna(-1).to_dict("list")


def test_codes_for_no_opinion(command):
    Path("poll.csv").write_text("id,tram,buses\np1,8,2\np2,77,6\np3,4,99\n")
    refusal = command("import", "poll.csv", "--scale", "0..10", status=2).err
    assert "poll.csv:3, agent p2, column tram: 77 is outside the scale" in refusal
    assert "--blank" in refusal
    assert "2 of 6 opinions" in command("import", "poll.csv", "--scale", "0..10", "--blank", "77,99").out
    assert opinions_of("poll.yaml") == {"tram": [0.8, -1, 0.4], "buses": [0.2, 0.6, -1]}


def test_an_answer_with_a_comma(command):
    Path("poll.csv").write_text('id,tram,buses\np1,"Neither agree, nor disagree",Agree\np2,Agree,"Sorry, no"\n')
    command("import", "poll.csv", "--values", "Neither agree, nor disagree=0.4,Agree=0.9", "--blank", '-9,"Sorry, no"')
    assert opinions_of("poll.yaml") == {"tram": [0.4, 0.9], "buses": [0.9, -1]}
    for faulty in ("Agree=0,9,Disagree=0", "Agree", "Agree=0.9,Disagree", "=1"):
        assert "expected WORD=MEANING" in command("import", "poll.csv", "--values", faulty, status=2).err


def test_rows_columns_and_groups_are_chosen(command):
    Path("poll.csv").write_text("id,wave,site,Q1,Q2,Q3\np1,1,a,-2,0,1\np1,2,a,0,0,0\np2,1,b,2,1,1\n")
    options = ["--scale", "-2..2", "--where", "wave=1", "--groups", "site", "--columns", "Q2,Q1=tram"]
    assert "Read: the arguments Q2, tram." in command("import", "poll.csv", *options).out
    assert opinions_of("poll.yaml") == {"Q2": [0.5, 0.75], "tram": [0, 1]}
    assert [group.name for group in credalsim.load_scenario("poll.yaml").population.groups] == ["a", "b"]
