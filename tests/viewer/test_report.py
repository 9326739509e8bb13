"""A run's report, as far as it can be checked without a browser."""

import random

import pytest

import credalsim
from cases import (
    SMALL_SCENARIO,
    assert_same_run,
    awkward_names,
    awkward_runs,
    hostile_scenario,
    one_group,
    slow,
)
from credalsim.credal.explanation.movements import Standings, greatest_moves, places_gained
from credalsim.credal.explanation.wording import in_words
from credalsim.rules import RULES
from credalsim.viewer import meanings, report
from pages import assert_frames_match, data_of


def answers(frame):
    return {question: in_words(remark) for question, remark in frame["answers"].items()}


def test_the_answers_by_hand(tmp_path):
    # The means are 0.7, 0.2 and 0.4, and everyone goes there in one step.
    opinions = {"a": [0.9, 0.9, 0.3], "b": [0.1, 0.1, 0.4], "c": [0.6, 0.6, 0.0]}
    keys = {"rule": {"kind": "degroot", "rate": 1}, "steps": 1, "attacks": [("a", "b"), ("b", "a")]}
    first, last = data_of(credalsim.run(one_group(opinions, **keys)), tmp_path)["frames"]
    assert answers(first) == {
        "accepted": "2 of 3 arguments, most firmly a (2 for, 1 against).",
        "rejected": "1 of 3 arguments: b (0 for, 3 against).",
        "divided": "2 arguments, with the largest minority (1 agent) on each of a, c.",
        "disputes": "1 between arguments that attack each other. 67% side with a, and 33% side with b.",
    }
    assert answers(last) == {
        "accepted": "1 of 3 arguments (2 at the start): a (3 for, 0 against; at the start 2 for, 1 against).",
        "rejected": "2 of 3 arguments (1 at the start), most firmly b (0 for, 3 against).",
        "divided": "Nothing any longer. At the start it was divided on 2 arguments, with the largest minority "
        "(1 agent) on each of a, c.",
        "disputes": "1 between arguments that attack each other. Everyone with an opinion takes the same side. "
        "At the start, 67% sided with a, and 33% sided with b.",
        "changed": "1 verdict: c, which was accepted and is now rejected. Opinions have drawn together: on average, "
        "their standard deviation went from 0.24 to 0.00.",
    }


def test_no_answer_picks_one_of_several_that_tie(tmp_path):
    opinions = {"a": [0.9, 0.9, 0.1], "b": [0.1, 0.1, 0.9], "c": [0.1, 0.9, 0.9], "d": [0.8, 0.2, 0.2]}
    run = credalsim.evaluate(one_group(opinions, attacks=[tuple(own) for own in ("ab", "ba", "cd", "dc")]))
    found = answers(data_of(run, tmp_path)["frames"][0])
    assert found["accepted"] == "2 of 4 arguments. Tied as the firmest: a, c."
    assert found["rejected"] == "2 of 4 arguments, most firmly b (1 for, 2 against)."
    assert "In one of the closest, 67% side with" in found["disputes"]


def test_the_answers_say_where_groups_lean_opposite_ways(tmp_path):
    # All three split the crowd, but `mixed` not along the groups' line, and `slight` barely so.
    north = {"wedge": [0.9] * 6, "mixed": [0.9, 0.1] * 3, "slight": [0.9] * 4 + [0.1] * 2}
    south = {"wedge": [0.1] * 5 + [0.9], "mixed": [0.9, 0.1] * 3, "slight": [0.9] * 2 + [0.1] * 4}
    agents = {
        group: {"opinions": {f"{group} {n}": {a: own[n] for a, own in opinions.items()} for n in range(6)}}
        for group, opinions in {"north": north, "south": south}.items()
    }
    run = credalsim.run({"arguments": list(north), "agents": agents, "rule": "degroot", "steps": 1})
    first, last = data_of(run, tmp_path)["frames"]
    assert (first["opposed"], last["opposed"]) == (["wedge", "slight"], [])
    clearest = "on 2 arguments, most clearly wedge (north: 6 for, 0 against; south: 1 for, 5 against)."
    assert answers(first)["groups"] == f"They lean opposite ways {clearest}"
    assert answers(last)["groups"] == f"They no longer lean opposite ways. At the start they did {clearest}"


def test_the_premise_owns_up_to_averaging_and_to_scripted_events(tmp_path):
    averaging = data_of(credalsim.run(one_group({"a": [0, 1]}, rule="degroot", steps=1)), tmp_path)
    assert averaging["premise"].endswith("agreement is assumed here, and not found.")
    run = credalsim.run("jury", overrides={"stop.at": 25})
    jury, accepted = data_of(run, tmp_path), run.summary["accepted"]
    assert jury["premise"].endswith("supports or attacks. The scenario also scripts 2 events.")
    counts = f"{accepted[25]} of 5 arguments ({accepted[0]} of 4 at the start)"
    assert answers(jury["frames"][-1])["accepted"].startswith(counts)
    assert [argument for *_, argument in jury["events"]] == ["alibi", "alibi"]


def test_every_rule_and_parameter_has_a_meaning():
    assert meanings.HABITS.keys() >= RULES.keys()
    assert all(meanings.of_parameter(kind, name) for kind, rule in RULES.items() for name in rule.declarations())


def test_the_map_shows_where_long_texts_differ(tmp_path):
    stem = "Thinking of all that you have read, heard or seen in the last twelve months, do you agree that it is"
    texts = {"a": f"{stem} measles?", "b": f"{stem} chickenpox?", "c": "No\nmore"}
    run = credalsim.evaluate({"arguments": texts, "attacks": [["a", "b"], ["c", "a"]], "agents": {"all": {"count": 2}}})
    labels = {name: label for name, _, _, label in data_of(run, tmp_path)["graph"]["boxes"]}
    assert ["measles" in labels["a"], "chickenpox" in labels["b"], labels["c"]] == [True, True, texts["c"]]
    assert len(labels["a"]) < len(stem)


@pytest.mark.parametrize("name", awkward_names("unconverged", "no extension", "no opinion at all", "hostile"))
def test_the_frames_hold_the_tables_numbers(name, tmp_path):
    run = awkward_runs(tmp_path)[name]()
    assert_frames_match(data_of(run, tmp_path)["frames"], run)


def standings(step, **ranks):
    return Standings(step, [{"argument": argument, "rank": rank} for argument, rank in ranks.items()])


def test_a_move_is_counted_from_an_arguments_entry_and_in_others_passed():
    start, entry = standings(0, a=1, b=2, c=3), standings(5, a=1, b=2, c=3, late=4)
    moves = greatest_moves(standings(9, late=1, c=2, b=3), {"a": start, "b": start, "c": start, "late": entry})
    assert list(map(in_words, moves)) == [
        "The greatest rise in the ranking, up past 2 others: late entered 4th at step 5, and is now 1st.",
        "The greatest fall in the ranking, down past 1 other: b was 2nd, and is now 3rd.",
    ]
    # Neither a withdrawal nor the breaking of a tie is a move.
    assert not list(greatest_moves(standings(9, b=1, c=2), dict.fromkeys("abc", start)))
    tied = standings(0, a=1, b=1, c=1, d=4)
    assert not list(greatest_moves(standings(9, a=1, b=2, c=3, d=4), dict.fromkeys("abcd", tied)))
    fall = list(greatest_moves(standings(9, a=1, b=2, d=3, c=4), dict.fromkeys("abcd", tied)))[-1]
    assert in_words(fall).endswith("down past 1 other: c was tied 1st with 2 others, and is now 4th.")


@pytest.mark.parametrize("seed", range(20))
def test_places_gained_against_the_definition(seed):
    rng = random.Random(seed)
    *earlier, now = (standings(step, **{a: rng.randint(1, 4) for a in rng.sample("abcdefg", 5)}) for step in range(3))
    entries = {a: next((own for own in earlier if a in own.rank), now) for a in now.rank}

    def passed(one, other, then):
        return then.rank[one] > then.rank[other] and now.rank[one] < now.rank[other]

    assert places_gained(now, entries) == {
        a: sum(passed(a, b, then) - passed(b, a, then) for b in now.rank if b in then.rank)
        for a, then in entries.items()
    }


def test_the_late_alibi_is_the_greatest_rise_even_if_its_step_is_left_out(tmp_path, monkeypatch):
    run = credalsim.run("jury")
    entered = run.ranking(20).set_index("argument")["rank"]["alibi"]
    monkeypatch.setattr("credalsim.viewer.runs.content.MOST_FRAMES", 2)
    frames = data_of(run, tmp_path)["frames"]
    assert [frame["step"] for frame in frames] == [0, 60]
    assert f"alibi entered {entered}" in in_words(frames[-1]["moves"][0])


def test_tied_extensions_are_called_tied_and_told_apart(tmp_path):
    opinions = {f"a{number}": [0.5] for number in range(40)}
    run = credalsim.evaluate(one_group(opinions, attacks=[("a38", "a39"), ("a39", "a38")], semantics="preferred"))
    (preferred,) = data_of(run, tmp_path)["frames"][0]["sets"]
    assert preferred["sentence"] == "There are 2 preferred extensions. 2 of them tie for first place."
    assert [(own["place"], own["phrase"]) for own in preferred["sets"]] == [
        ("tied 1st", "39 arguments, with a38"),
        ("tied 1st", "39 arguments, with a39"),
    ]
    assert [own["particular"] for own in preferred["sets"]] == [["a38"], ["a39"]]


@pytest.mark.parametrize(
    "scenario",
    [
        slow("jury"),
        slow("hidden-profile"),
        hostile_scenario(),
        {**SMALL_SCENARIO, "arguments": ["a", "b", "c", "007", "null", "1.10"]},
    ],
)
def test_the_reports_scenario_gives_the_run_again(scenario, tmp_path):
    run = credalsim.run(scenario, tmp_path / "run")
    (tmp_path / "run" / "again.yaml").write_text(data_of(run, tmp_path, names=True)["reproduction"]["listing"], "utf-8")
    assert_same_run(credalsim.run(tmp_path / "run" / "again.yaml"), run)


def test_a_report_is_thinned_until_it_fits(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "LARGEST", 400_000)
    monkeypatch.setattr(report, "THINNINGS", (8, 32))
    run = credalsim.run({"arguments": list(range(150)), "agents": {"all": {"count": 3}}, "steps": 300, "seed": 1})
    data = data_of(run, tmp_path)
    assert (tmp_path / "report.html").stat().st_size <= 400_000
    shown = len(data["frames"][-1]["columns"]["argument"])
    assert f"{len(data['frames'])} of the 301 steps" in " ".join(data["omissions"])
    assert f"{150 - shown} are left out" in " ".join(data["omissions"])
    assert sum(data["frames"][-1]["verdicts"]["counts"][kind] for kind in ("accepted", "rejected", "open")) == 150
    with pytest.raises(credalsim.StoreError, match="already there"):
        credalsim.write_report(run, tmp_path / "report.html")


@pytest.mark.slow
def test_a_crowds_long_run_stays_under_ten_megabytes(tmp_path):
    arguments = {f"a{number}": f"Statement {number}. " * 10 for number in range(50)}
    attacks = [(f"a{number}", f"a{number ^ 1}") for number in range(12)]
    groups = {name: {"count": 5000} for name in ("north", "south")}
    run = credalsim.run({"arguments": arguments, "attacks": attacks, "agents": groups, "steps": 1000}, tmp_path / "run")
    assert len(data_of(run, tmp_path, names=True)["frames"]) > 50
    assert (tmp_path / "report.html").stat().st_size < 10_000_000
