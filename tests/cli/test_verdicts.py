"""What `run` and `evaluate` say of the verdicts and of the network."""

from pathlib import Path

import pytest

import credalsim
from credalsim.cli.verdicts import show_verdicts
from credalsim.results.rule_wording import rules_in_force

# Each of three rational agents believes two of a, b and c. So the majority accepts all three, and c has an attacker.
PANEL = """
arguments: {a: "[bold]Build it", b: "", c: "", d: "", e: ""}
attacks: [[d, c]]
truth: {a: true, d: true, e: false}
agents:
  all:
    opinions:
      ann: {a: 0.9, b: 0.9, c: 0.1, d: 0.1, e: 0.9}
      bob: {a: 0.9, b: 0.1, c: 0.9, d: 0.1, e: 0.5}
      cy: {a: 0.1, b: 0.9, c: 0.9, d: 0.1, e: 0.1}
"""


def said(run, capsys, rows=20):
    show_verdicts(run, rows)
    return capsys.readouterr().out


def test_evaluate_says_the_verdicts_without_a_deliberation(command):
    Path("panel.yaml").write_text(PANEL)
    out = command("evaluate", "panel.yaml").out.partition("Verdicts on the opinions as given\n")[2]
    assert out.startswith("The group accepts 3 arguments:\n  a (“[bold]Build it”): 2 for, 1 against\n")
    assert "It rejects 1 argument:\n  d: 0 for, 3 against\n" in out
    assert "It leaves open 1 argument:\n  e: 1 for, 1 against, 1 undecided\n" in out
    assert all(text in out for text in ("cannot defend c.", "1 right, 1 wrong, 1 open", "more than 50%"))
    assert "step" not in out
    out = command("evaluate", "panel.yaml", "--set", "vote.threshold=0.7").out
    assert all(text in out for text in ("The group accepts nothing.", "more than 70%"))


def test_a_run_says_what_has_changed_and_what_was_never_said(capsys):
    out = said(credalsim.run("jury"), capsys)
    assert "guilty (“The defendant did it”): 0 for, 12 against (at step 0: 12 for, 0 against)" in out
    assert "Changed since step 0: guilty." in out
    out = said(credalsim.run("hidden-profile", overrides={"steps": 15}), capsys)
    assert "Never put forward, and so without a verdict: audit." in out


def test_of_many_verdicts_the_clearest_are_shown(capsys):
    opinions = {f"p{agent}": {f"a{n}": float(agent <= 20 + n) for n in range(20)} for agent in range(40)}
    out = said(
        credalsim.evaluate({"arguments": list(opinions["p0"]), "agents": {"all": {"opinions": opinions}}}), capsys
    )
    assert "accepts 20 arguments. The clearest:\n  a19: 40 for, 0 against\n  a18: 39" in out
    assert "a16" not in out


def test_an_older_run_has_no_verdicts(capsys):
    assert said(credalsim.open_run(Path(__file__).parents[1] / "results" / "saved-by-0.3.0"), capsys) == ""


RING = {"kind": "watts-strogatz", "k": 2}


@pytest.mark.parametrize(
    ("overrides", "warns"),
    [({}, False), ({"network": RING}, True), ({"network": RING, "debate.audience": "neighbours"}, False)],
)
def test_a_statement_that_ignores_the_network_is_pointed_out(overrides, warns):
    run = credalsim.run("hidden-profile", overrides={**overrides, "steps": 1})
    assert ("even those with no tie to the speaker" in rules_in_force(run)) == warns


def test_a_new_network_is_not_a_new_rule():
    sentence = rules_in_force(credalsim.run("citizens-assembly"))
    assert "tables of up to 6, seated anew every 4 steps (balanced). Events change the network at step 17." in sentence
    assert "another" not in sentence
    later = {"step": 1, "kind": "set", "values": {"network": {**RING, "rewire": {"rate": 0.1}}}}
    assert "no tie" in rules_in_force(credalsim.run("hidden-profile", overrides={"events": [later], "steps": 1}))
    rewired = credalsim.run("jury", overrides={"network": later["values"]["network"]})
    assert "With the chance 0.1 at each step, an agent rewires" in rules_in_force(rewired)
