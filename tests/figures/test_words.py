"""Overlapping sets are named by the members that tell them apart."""

import random
import re

import credalsim
from cases import one_group
from credalsim.cli.display import _show_sets
from credalsim.cli.disputes import show_disputes
from credalsim.words import told_apart

SHARED = [f"s{number}" for number in range(37)]


def test_large_sets_are_named_by_where_they_differ():
    sets = {"E1": [*SHARED, "x", "p"], "E2": [*SHARED, "x", "q"], "E3": [*SHARED, "y", "q"], "E4": SHARED}
    assert told_apart(sets) == {
        "E1": "39 arguments, with p",
        "E2": "39 arguments, with x, q",
        "E3": "39 arguments, with y",
        "E4": "37 arguments, without x, q",
    }


def test_small_sets_and_a_set_alone_are_listed():
    assert told_apart({"E1": ["b", "a"], "E2": []}) == {"E1": "b, a", "E2": "no argument"}
    assert told_apart({"E1": SHARED, "same": SHARED}, 2) == dict.fromkeys(["E1", "same"], "s0, s1 and 35 more")
    assert told_apart({}) == {}


def test_a_phrase_is_true_of_its_own_set_and_of_no_other():
    def is_true(phrase, members):
        count, has, lacks = re.fullmatch(r"(\d+) arguments, (?:with (.*?))?(?: but )?(?:without (.*))?", phrase).groups(
            ""
        )
        has, lacks = (set(filter(None, names.split(", "))) for names in (has, lacks))
        return int(count) == len(members) and has <= set(members) and not lacks & set(members)

    draw = random.Random(1)
    for _ in range(100):
        sets = {f"E{n}": SHARED[:3] + [a for a in "abcdefg" if draw.random() < 0.7] for n in range(draw.randint(8, 40))}
        for label, phrase in told_apart(sets, most=2).items():
            assert {other for other in sets if is_true(phrase, sets[other])} == {
                other for other in sets if sets[other] == sets[label]
            }


def test_the_terminal_and_explain_tell_large_sides_apart(capsys):
    # Each of the two sides has fourteen arguments in common with the other, and those come first.
    shared = [f"a{n}" for n in range(14)]
    attacks = [("x", "y"), ("y", "x"), ("x", "w"), ("y", "w"), *(("w", name) for name in shared)]
    opinions = {name: [0.9] for name in [*shared, "x"]} | {"y": [0.1], "w": [0.1]}
    run = credalsim.evaluate(one_group(opinions, attacks=attacks, semantics="preferred"))
    show_disputes(run, 10, "")
    printed = " ".join(capsys.readouterr().out.split())
    for said in (printed, " ".join(run.why("x", than="y").sentences)):
        assert "15 arguments, with x" in said
        assert "15 arguments, with y" in said


def test_the_terminal_tells_large_extensions_apart(capsys):
    # The first choice settles thirteen more arguments, which hide the second choice if members are only listed.
    following = [(choice, f"{other}{n}") for choice, other in ("ab", "ba") for n in range(13)]
    attacks = [("a", "b"), ("b", "a"), ("x", "y"), ("y", "x"), *following]
    opinions = {name: [0.5] for pair in attacks for name in pair}
    run = credalsim.evaluate(one_group(opinions, attacks=attacks, semantics="preferred"))
    _show_sets(run, run.extensions.to_dict("records"), "Sets", 4)
    assert len(set(re.findall(r"15 arguments, with \w+, \w+", capsys.readouterr().out))) == 4
