import random

import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from cases import one_group, random_case
from credalsim.core.explanation.contrasts import LOGGED_PER_SIDE, Standing, logged_contrasts


def standing_at(run, step, rank_by):
    rows = run.arguments[run.arguments.step == step].itertuples()
    score = {row.argument: twins.scores(row.strength_lower, row.strength_upper) for row in rows}
    return twins.ranks({argument: own[rank_by] for argument, own in score.items()}), score


@pytest.mark.parametrize("seed", range(30))
def test_questions_and_the_log_match_their_twins(seed):
    case = random_case(seed, most_arguments=6, agents=2, coarse=seed % 3 > 0)
    rank_by = case.rng.choice(["comb", "prec", "loca", "lower"])
    run = credalsim.run(case.scenario(steps=1, rank_by=rank_by, rule={"kind": "degroot", "rate": 0.5 + seed % 2 / 2}))
    (then, _), (rank, score) = standing_at(run, 0, rank_by), standing_at(run, 1, rank_by)

    def reasons(a, rivals):
        return sorted(twins.reason(a, b, rank, score) for b in rivals)

    for a in case.arguments:
        for position in range(1, len(rank) + 1):
            assert sorted(run.why(a, position=position).reasons) == reasons(a, twins.position_rivals(a, position, rank))
        for b in set(case.arguments) - {a}:
            assert run.why(a, than=b).reasons == reasons(a, [b])
        assert sorted(run.why(a, since=0).reasons) == reasons(a, twins.changed_rivals(a, then, rank))

    logged = run.explanations.query("step == 1")
    order = sorted(rank, key=lambda a: (rank[a], a))
    neighbours = logged[logged.kind == "O"]
    assert (list(neighbours.argument), list(neighbours.other)) == (order[:-1], order[1:])
    for row in logged.fillna("").itertuples():
        predicate, ahead, _ = twins.reason(row.argument, row.other, rank, score)
        assert (row.reason, row.ahead) == (predicate, "" if predicate == "tied" else ahead)
    assert set(logged[logged.kind == "T"].argument) == {a for a in rank if twins.changed_rivals(a, then, rank)}


@pytest.mark.parametrize("seed", range(100))
def test_the_log_holds_the_nearest_changes_on_each_side(seed):
    rng = random.Random(seed)
    size, levels = rng.randint(1, 25), rng.choice([2, 5, 1000])
    before = {a: rng.randrange(levels) for a in range(size)}
    after = {a: rng.randrange(levels) if rng.random() < seed / 100 else score for a, score in before.items()}
    then, now = twins.ranks(before), twins.ranks(after)
    standing = Standing(np.array(list(now.values())), np.zeros(size), np.zeros(size), np.arange(size))
    kinds, logged = logged_contrasts(standing, np.array(list(then.values())))

    order = sorted(now, key=lambda a: (now[a], then[a], a))
    expected = []
    for place, a in enumerate(order):
        changed = twins.changed_rivals(a, then, now)
        for side in (order[:place][::-1], order[place + 1 :]):
            expected += [(a, b) for b in side if b in changed][:LOGGED_PER_SIDE]
    assert list(zip(logged.argument[kinds == 1], logged.other[kinds == 1], strict=True)) == expected


@pytest.mark.parametrize("size", [255, 256, 257])
def test_the_log_names_the_right_arguments_where_their_numbers_outgrow_a_byte(size):
    rising = {f"a{place}": [place / size] for place in range(size)}
    logged, best_first = credalsim.evaluate(one_group(rising)).explanations, list(rising)[::-1]
    assert list(logged.argument) == list(logged.ahead) == best_first[:-1]
    assert list(logged.other) == best_first[1:]


def test_sentences_carry_their_numbers():
    run = credalsim.run(one_group({"wide": [0.5, 1], "narrow": [0.6, 0.7]}, rule="degroot", steps=1))
    assert str(run.why("wide", than="narrow", step=0)).splitlines()[:3] == [
        "At step 0, wide is 2nd and narrow is 1st because:",
        "- narrow is more precise than wide "
        "(PREC 0.9000 against 0.5000, LOCA 0.6500 against 0.7500, COMB 0.5850 against 0.3750).",
        "wide has strength [0.5000, 1.0000] and mean strength 0.7500 (1st by mean); its grounded status is in. "
        "all-1 sets its lower bound and all-2 its upper.",
    ]
    since = run.why("wide", since=0)
    assert since.comb_change == approx((0.375, 0))
    assert "COMB from 0.3750 to 0.7500: +0.3750 from precision and +0.0000 from location" in str(since)


def test_close_numbers_are_printed_apart():
    run = credalsim.evaluate(one_group({"a": [0.5000001], "b": [0.5]}))
    assert "LOCA 0.5000001 against 0.5000000" in str(run.why("a", than="b"))


def test_an_elicited_strength_says_what_it_is_conditional_on():
    assert "given that the supporters hold" in str(credalsim.evaluate("pagerank").why("E", than="D"))
    assert "given that" not in str(credalsim.evaluate("diagnosis").why("A", than="B"))


@pytest.mark.parametrize(
    ("argument", "question", "cause"),
    [
        ("a", {"position": 1}, "did you mean 'A'"),
        ("A", {"than": "Z"}, "unknown argument 'Z'"),
        ("A", {"than": "A"}, "itself"),
        ("A", {"position": 7}, "from 1 to 6"),
        ("A", {"position": 0}, "0 is below 1"),
        ("A", {"since": 0}, "earlier than step 0"),
        ("A", {"position": 1, "step": -1}, "no step -1"),
        ("A", {}, "exactly one"),
        ("A", {"position": 1, "than": "B"}, "exactly one"),
    ],
)
def test_bad_questions(argument, question, cause):
    with pytest.raises(credalsim.QuestionError, match=cause):
        credalsim.evaluate("pagerank").why(argument, **question)
