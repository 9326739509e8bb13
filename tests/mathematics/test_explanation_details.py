"""What explanations give beyond their reasons, against the twins and against scenarios run without the part."""

import math
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from cases import one_group, problems_of, random_case, seed_batches, seeds, slow
from credalsim.argumentation.strength.bayes import BayesStrength
from credalsim.credal.explanation import counterfactuals

pytestmark = pytest.mark.filterwarnings("ignore:.*(no opinion at all|nobody holds)")
BOUNDINGS = [{}, {"trim": 0.25}, {"coalition": 0.5}]


def twin_strengths(case, without=None):
    """Each argument's, by agent."""
    opinions = ({a: p for a, p in opinion.items() if a != without} for opinion in case.opinions)
    own = [twins.strengths(opinion, case.supports, case.attacks) for opinion in opinions]
    return {a: [strengths.get(a) for strengths in own] for a in case.arguments}


@pytest.mark.parametrize("seed", seeds(40, quick=12))
def test_the_two_partial_orders(seed):
    case, bounding = random_case(seed, blanks=seed % 2 / 3), BOUNDINGS[seed % 3]
    run, values = credalsim.evaluate(case.scenario(**bounding)), twin_strengths(case)
    bounds = {a: twins.interval(own, **bounding) for a, own in values.items()}
    pairs = [(a, b) for a in case.arguments for b in case.arguments]

    def verdicts(a, b):
        return {round(x, 12) > round(y, 12) for x, y in zip(values[a], values[b], strict=True) if None not in (x, y)}

    dominance = {(a, b) for a, b in pairs if round(bounds[a][0], 12) > round(bounds[b][1], 12)}
    unanimity = {(a, b) for a, b in pairs if verdicts(a, b) == {True}}
    orders, ranking = run.orders(), run.ranking().dropna(subset="rank")
    for column, expected in (("dominates", dominance), ("unanimously_above", unanimity)):
        assert set(orders[orders[column]][["argument", "other"]].itertuples(index=False)) == expected
        assert ranking[column].tolist() == [sum(a == own for a, _ in expected) for own in ranking.argument]
    assert ranking["rank"].is_monotonic_increasing


@pytest.mark.parametrize("seed", seeds(126, quick=21))
def test_witnesses_removals_and_the_fewest_absent(seed):
    case, bounding = random_case(seed, coarse=False, blanks=seed % 2 / 4), BOUNDINGS[seed % 3]
    rank_by, values = ("comb", "prec", "loca", "lower", "mean", "mean", "mean")[seed % 7], twin_strengths(case)
    if len(ranked := [a for a in case.arguments if twins.held(values[a])]) < 2:
        return
    a, b = ranked[:2]
    why = credalsim.evaluate(case.scenario(rank_by=rank_by, **bounding)).why(a, than=b)
    for name in (a, b):
        setters = twins.interval(values[name], **bounding)[2:]
        assert why.witnesses[name] == tuple(None if row is None else case.names[row] for row in setters)

    def score(strengths):
        return twins.scores_of(strengths, **bounding)[rank_by]

    links = [link[:2] for link in case.attacks + case.supports if link[1] in (a, b) and link[0] != link[1]]
    assert sorted((removal.removed, removal.target) for removal in why.removals) == sorted(links)
    for removal in why.removals:
        then = twin_strengths(case, without=removal.removed)[removal.target]
        expected = *twins.interval(then, **bounding)[:2], score(then) - score(values[removal.target])
        assert (removal.lower, removal.upper, removal.score_change) == approx(expected, abs=1e-11)
    sizes = [round(abs(removal.score_change), 12) for removal in why.removals if removal.target == a]
    assert sizes == sorted(sizes, reverse=True)

    leader, follower = (b, a) if round(score(values[b]), 12) >= round(score(values[a]), 12) else (a, b)

    def swaps(absent):
        left = {n: [v for row, v in enumerate(values[n]) if row not in absent] for n in (a, b)}
        return round(score(left[follower]), 12) > round(score(left[leader]), 12)

    agents = range(len(case.names))
    fewest = next((size for size in agents if any(map(swaps, combinations(agents, size)))), None)
    if fewest is None:
        assert why.counterfactual is None
        assert "There is no group" in str(why)
    else:
        assert why.counterfactual[1:] == (follower, leader, True)
        assert len(why.counterfactual.absent) == fewest
        assert swaps([case.names.index(name) for name in why.counterfactual.absent])


@pytest.mark.parametrize("blanks", [0, slow(0.4)])
@pytest.mark.parametrize("keys", [{}, {"trim": 0.05}, {"coalition": 0.5}, {"rank_by": "mean"}])
def test_a_counterfactual_in_a_crowd_holds_when_the_scenario_is_run_without_them(keys, blanks):
    rng = np.random.default_rng(1)
    opinions = {"a": rng.beta(9, 5, 3000), "b": rng.beta(6, 5, 3000), "c": rng.random(3000)}
    opinions = {name: np.where(rng.random(3000) < blanks, np.nan, values) for name, values in opinions.items()}
    scenario = one_group(opinions, supports=[("c", "a"), ("c", "b")], **{"rank_by": "comb", **keys})
    scenario["conditionals"] = {"a": {"likelihood": 0.9, "otherwise": 0.6}}
    found = credalsim.evaluate(scenario).why("b", than="a").counterfactual
    assert (found.ahead, found.behind, found.is_fewest) == ("b", "a", "rank_by" in keys and not blanks)
    left = np.delete(np.arange(3000), [int(name.removeprefix("all-")) - 1 for name in found.absent])
    rerun = {**scenario, **one_group({name: values[left] for name, values in opinions.items()})}
    rank = credalsim.evaluate(rerun).arguments.set_index("argument")["rank"]
    assert rank["b"] < rank["a"]


def test_the_greedy_search_alone_finds_the_outliers(monkeypatch):
    monkeypatch.setattr(counterfactuals, "MOST_GROUPS_TRIED", 0)
    narrow = np.linspace(0.5, 0.6, 500)
    spoilt = np.concatenate([np.linspace(0.7, 0.8, 497), [0.01, 0.02, 0.03]])
    why = credalsim.evaluate(one_group({"narrow": narrow, "spoilt": spoilt}, rank_by="comb")).why("spoilt", position=1)
    assert why.counterfactual == (["all-498", "all-499", "all-500"], "spoilt", "narrow", False)
    assert "(3 agents, the fewest found)" in str(why)
    assert "spoilt would be 1st and narrow 2nd" in str(why)


EVENTFUL = {
    **one_group({"a": [0.9, 0.8], "b": [0.4, 0.3], "c": [0.6, 0.6]}, attacks=[("a", "b")], rule="fixed", steps=4),
    "events": [{"step": step, "kind": "evidence", "argument": "b", "likelihood_ratio": 3} for step in (1, 3)],
    "track": {"pair": ["a", "c"], "alone": ["b"]},
}


def test_a_t_contrast_gives_the_events_and_repairs_in_between():
    # Each piece of evidence lifts both agents' b above a half, and repair lowers it again.
    run = credalsim.run(EVENTFUL)
    for since, step, steps in ((0, 4, [1, 3]), (1, 3, [3]), (1, 2, [])):
        why = run.why("b", since=since, step=step)
        assert ([at for at, _ in why.events], why.repairs) == (steps, 2 * len(steps))
    assert run.why("a", since=0).repairs == 0
    assert "repair lowered 4 values, 4 of them for b; the run logged 2 events" in str(run.why("b", since=0))


def test_logged_answers_are_those_that_why_gives(tmp_path):
    questions = [
        {"argument": "b", "than": "c"},
        {"argument": "b", "position": 1},
        {"argument": "b", "since": 1},
        {"argument": "b", "since": "previous"},
        {"extension": "pair", "than": "alone"},
        {"extension": "E1"},
    ]
    credalsim.run({**EVENTFUL, "questions": questions}, tmp_path / "run")
    run = credalsim.open_run(tmp_path / "run")
    by_question = run.answers.groupby("question", sort=False)
    assert by_question.step.min().to_dict() == {
        **dict.fromkeys(["b than c", "b position 1", "extension pair than alone", "extension E1"], 0),
        **{"b since previous": 1, "b since 1": 2},
    }
    assert (by_question.step.max() == 4).all()
    for row in run.answers.itertuples():
        asked = next(q for q in run.scenario.settings.questions if str(q) == row.question)
        why = run.why(**dict(asked), step=row.step)
        assert (row.text, [tuple(reason.values()) for reason in row.reasons]) == (str(why), why.reasons)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"argument": "z", "than": "a"}, "unknown argument 'z'"),
        ({"argument": "a"}, "exactly one"),
        ({"argument": "a", "position": 4}, "no position 4"),
        ({"argument": "a", "since": 4}, "no step after 4"),
        ({"extension": "pear"}, "did you mean 'pair'"),
        ({"extension": "pair", "since": 0}, "takes no"),
    ],
)
def test_a_bad_question_is_refused_before_the_run(question, cause):
    assert cause in problems_of({**EVENTFUL, "questions": [question]})[0]


def test_without_the_opinions_an_explanation_says_what_it_left_out():
    run = credalsim.run({**EVENTFUL, "keep_opinions": 4})
    why = run.why("b", than="a", step=2)
    assert why.reasons
    assert not why.removals
    assert "were not tried: the opinions at step 2 were not kept" in str(why)
    assert run.orders(2).unanimously_above.isna().all()
    assert run.ranking(2).dominates.tolist() == [2, 1, 0]


@pytest.mark.parametrize("dependence", ["causal", "algorithm-1", "independent", "comonotone", "frechet"])
@pytest.mark.parametrize("batch", seed_batches(12, quick=4))
def test_what_holds_a_bound_down(dependence, batch):
    for seed in batch:
        case = random_case(seed, coarse=False)
        run = credalsim.evaluate(case.scenario(dependence=dependence, semantics=["conflict-free"]))
        members = run.members["E1"]
        found = run.why(extension="E1").bottlenecks
        assert len(found) == (2 if members else 0)
        for side, bottleneck in enumerate(found):
            values = [round(v, 12) for v in twins.set_values(members, case.opinions, case.supports, dependence)[side]]
            row = twins.interval(values)[2 + side]
            weakest = min(members, key=case.opinions[row].get)
            assert (bottleneck.agent, bottleneck.argument) == (case.names[row], weakest)
            groups = twins.groups(members, case.supports, dependence.replace("frechet", "independent"))
            assert frozenset(bottleneck.group) in {group for group in groups if weakest in group}


def test_what_holds_a_coalition_s_bound_down_is_judged_on_its_holders():
    opinions = {"a": [0.2, 0.9, 0.9, 0.9, 0], "b": [0.6, 0.6, 0.5, 0.5, None]}
    why = credalsim.evaluate(one_group(opinions, coalition=0.5)).why(extension="E1")
    assert [found[1:] for found in why.bottlenecks] == [(end, None, ["b"], "b", 0.55) for end in ("lower", "upper")]
    assert "It has 4 holders among 5 agents." in str(why)
    assert "Without b it would be 0.55." in str(why)


@pytest.mark.parametrize("seed", seeds(30, quick=10))
def test_the_fewest_absent_between_two_sets(seed):
    case = random_case(seed, agents=6, coarse=False, blanks=seed % 2 / 6)
    rank_by, bounding = ("mean", "comb")[seed % 5 % 2], BOUNDINGS[seed % 3]
    run = credalsim.evaluate(case.scenario(semantics=["conflict-free"], rank_by=rank_by, **bounding))
    labels = run.extensions.query("size > 0 and holders > 0").sort_values("rank").extension.tolist()[:2]
    if len(labels) < 2:
        return

    def swaps(absent):
        left = [opinion for row, opinion in enumerate(case.opinions) if row not in absent]
        found = (twins.bounds(run.members[label], left, case.supports, "components", **bounding) for label in labels)
        old, new = (mean if rank_by == "mean" else twins.scores(lower, upper)["comb"] for lower, upper, mean in found)
        return new > old * (1 + 1e-9)

    fewest = next((size for size in range(6) if any(map(swaps, combinations(range(6), size)))), None)
    found = run.why(extension=labels[1], than=labels[0]).counterfactual
    assert (found and len(found.absent)) == fewest


@pytest.mark.parametrize(("rank_by", "reason"), [("comb", "better_located"), ("mean", "stronger_on_average")])
def test_sets_are_contrasted_even_where_their_bounds_underflow(rank_by, reason):
    crowd = {f"x{n}": [0.5, 0.5, 0.5] for n in range(1100)}
    opinions = crowd | {"a": [0.4, 0.4, 0.4], "b": [0.5, 0.01, 0.6]}
    track = {"with-a": [*crowd, "a"], "with-b": [*crowd, "b"]}
    run = credalsim.evaluate(one_group(opinions, track=track, semantics=[], rank_by=rank_by))
    why = run.why(extension="with-b", than="with-a")
    assert why.reasons == [(reason, "with-a", "with-b")]
    assert why.counterfactual == (["all-2"], "with-b", "with-a", True)
    exponent = 1100 * math.log10(0.5)
    assert f"Without b it would be {10 ** (exponent % 1):.4f}e{math.floor(exponent)}" in str(why)


def test_logged_answers_prepare_each_graph_once_and_follow_its_changes(monkeypatch):
    prepared, prepare = [], BayesStrength.__init__
    monkeypatch.setattr(BayesStrength, "__init__", lambda *given: prepared.append(given[1]) or prepare(*given))
    events = [{"step": 5, "kind": "withdraw-argument", "argument": "doubt"}]
    links = {"supports": [("proof", "claim")], "attacks": [("doubt", "claim")]}
    keys = {"rule": "fixed", "rationality": "report", "steps": 9, "events": events, **links}
    scenario = one_group({"claim": [0.5], "proof": [1], "doubt": [1]}, **keys)
    model = credalsim.DeliberationModel(scenario | {"questions": [{"argument": "claim", "position": 1}]})
    for _ in range(9):
        model.step()
    # Two graphs for the steps; for the answers, those, the first without proof, and claim alone.
    assert len(prepared) == 6
    removals = model.to_run().answers["removals"]
    without_proof = [own["lower"] for step in removals for own in step if own["removed"] == "proof"]
    assert without_proof == approx([1 / 3] * 5 + [1 / 2] * 5)
