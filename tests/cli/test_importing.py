import json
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
