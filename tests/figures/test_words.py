"""Overlapping sets are named by the members that tell them apart."""

import random
import re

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
