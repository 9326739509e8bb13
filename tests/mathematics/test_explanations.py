import random

import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from cases import one_group, opinions_at, random_case, seeds
from credalsim.credal.explanation.contrasts import LOGGED_PER_SIDE, RankedScores, logged_contrasts


def ranks_and_scores_at(run, step, case, rank_by):
    strengths = [twins.strengths(opinion, case.supports, case.attacks) for opinion in opinions_at(run, step)]
    score = {a: twins.scores_of([own.get(a) for own in strengths]) for a in case.arguments}
    return twins.ranks({argument: own[rank_by] for argument, own in score.items()}), score


@pytest.mark.filterwarnings("ignore:.*(no opinion at all|nobody holds)")
@pytest.mark.parametrize("seed", seeds(36, quick=8))
def test_questions_and_the_log_match_their_twins(seed):
    case = random_case(seed, most_arguments=6, agents=3, coarse=seed % 3 > 0, blanks=0.4 * (seed % 4 > 1))
    rank_by = case.rng.choice(["mean", "mean", "mean", "comb", "prec", "loca", "lower"])
    run = credalsim.run(case.scenario(steps=1, rank_by=rank_by, rule={"kind": "degroot", "rate": 0.5 + seed % 2 / 2}))
    (then, _), (rank, score) = ranks_and_scores_at(run, 0, case, rank_by), ranks_and_scores_at(run, 1, case, rank_by)

    def reasons(a, rivals):
        return sorted(twins.reason(a, b, rank, score, rank_by) for b in rivals)

    for a in rank:
        for position in range(1, len(rank) + 1):
            found = run.why(a, position=position, brief=True)
            assert sorted(found.reasons) == reasons(a, twins.position_rivals(a, position, rank))
        for b in rank.keys() - {a}:
            assert run.why(a, than=b).reasons == reasons(a, [b])
        assert sorted(run.why(a, since=0).reasons) == reasons(a, twins.changed_rivals(a, then, rank))

    logged = run.explanations.query("step == 1")
    order = sorted(rank, key=lambda a: (rank[a], a))
    neighbours = logged[logged.kind == "O"]
    assert (list(neighbours.argument), list(neighbours.other)) == (order[:-1], order[1:])
    for row in logged.fillna("").itertuples():
        predicate, ahead, _ = twins.reason(row.argument, row.other, rank, score, rank_by)
        assert (row.reason, row.ahead) == (predicate, "" if predicate == "tied" else ahead)
    assert set(logged[logged.kind == "T"].argument) == {a for a in rank if twins.changed_rivals(a, then, rank)}


@pytest.mark.parametrize("seed", range(100))
def test_the_log_holds_the_nearest_changes_on_each_side(seed):
    rng = random.Random(seed)
    size, levels = rng.randint(1, 25), rng.choice([2, 5, 1000])
    before = {a: rng.randrange(levels) for a in range(size)}
    after = {a: rng.randrange(levels) if rng.random() < seed / 100 else score for a, score in before.items()}
    then, now = twins.ranks(before), twins.ranks(after)
    ranked = RankedScores(np.array([list(now.values())]), *np.zeros((3, 1, size)), False, np.arange(size))
    _, kinds, logged = logged_contrasts(ranked, np.array([list(then.values())]))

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
    run = credalsim.run(one_group({"wide": [0.5, 1], "narrow": [0.6, 0.7]}, rule="degroot", steps=1, preset="papers"))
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


def test_under_the_mean_a_sentence_goes_on_to_precision_and_location():
    run = credalsim.run(one_group({"wide": [0.5, 1], "narrow": [0.6, 0.7]}, rule="degroot", steps=1))
    assert str(run.why("narrow", than="wide", step=0)).splitlines()[1] == (
        "- wide is stronger on average than narrow (mean strength 0.7500 against 0.6500). It is less precise and "
        "better located (PREC 0.5000 against 0.9000, LOCA 0.7500 against 0.6500, COMB 0.3750 against 0.5850)."
    )
    assert "Its mean strength went from 0.7500 to 0.7500." in str(run.why("wide", since=0))


def test_one_vote_loses_for_too_few_opinions():
    # (1 + 2) / 5 against 0.7.
    why = credalsim.evaluate(one_group({"lone": [1, *[None] * 5], "broad": [0.7] * 6})).why("lone", than="broad")
    assert why.reasons == [("too_few_opinions", "broad", "lone")]
    assert "mean strength 0.7000 against 1.0000, mean score 0.7000 against 0.6000, holders 6 against 1" in str(why)
    assert "It has 1 holder among 6 agents." in str(why)
    assert "Every holder of both (1 agent) finds lone stronger than broad." in str(why)
    # With one other left, lone has (1 + 1 / 2) / 2.
    assert (len(why.counterfactual.absent), why.counterfactual.is_fewest) == (4, True)


def test_a_bare_number_is_given_its_text_and_a_coalition_s_bounds_are_named():
    scenario = one_group(
        {"7": [0.2, 0.4, 0.6, 0.8], "b": [0.1] * 4}, arguments={7: "Close it.", "b": "B"}, coalition=0.5
    )
    why = credalsim.evaluate(scenario).why(7, than="b")
    assert "7 (“Close it”) has strength [0.3000, 0.7000]" in str(why)
    assert "mean over any 50% of the holders" in str(why)
    assert why.witnesses["7"] == (None, None)
    assert "sets its" not in str(why)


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
