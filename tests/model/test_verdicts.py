from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest

import credalsim
from cases import one_group, opinions_at, problems_of, random_case, seeds
from credalsim.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:.*no opinion at all")


def literal_verdict(beliefs, agents, threshold):
    needed = Fraction(str(threshold)) * (len(beliefs) + min(4, agents - len(beliefs)))
    for verdict, sign in (("accepted", 1), ("rejected", -1)):
        side = sum(sign * (belief - 0.5) > 1e-12 for belief in beliefs)
        if side > needed or side == agents:
            return verdict
    return "open"


def largest_admissible(accepted, attacks):
    """Among the accepted arguments that are in no attack between them, by trying every subset."""
    free = accepted - {end for attack in attacks if set(attack) <= accepted for end in attack}
    subsets = (set(chosen) for size in range(len(free), -1, -1) for chosen in combinations(free, size))

    def is_defended(chosen):
        answered = {target for source, target in attacks if source in chosen}
        return all(source in answered for source, target in attacks if target in chosen)

    return next(filter(is_defended, subsets))


@pytest.mark.parametrize("seed", seeds(40, quick=16))
def test_verdicts_equal_their_definition(seed):
    case = random_case(seed, most_arguments=9, agents=seed % 12 + 1, blanks=seed % 3 * 0.15)
    case.opinions = [{a: p**0.4 for a, p in opinion.items()} if seed % 2 else opinion for opinion in case.opinions]
    threshold, truth = (0.5, 0.5, 0.6, 1)[seed % 4], {a: case.rng.choice([0, 0.5, 0.8]) for a in case.arguments}
    keys = {"rationality": "report", "vote": {"threshold": threshold}, "truth": truth, "semantics": "grounded"}
    run = credalsim.run(case.scenario(**keys, steps=1, rule={"kind": "degroot", "rate": 0.5}))
    for step in (0, 1):
        opinions = opinions_at(run, step)
        held = {a: [opinion[a] for opinion in opinions if a in opinion] for a in case.arguments}
        expected = {a: literal_verdict(beliefs, len(opinions), threshold) for a, beliefs in held.items()}
        accepted = {a for a, verdict in expected.items() if verdict == "accepted"}
        defended = largest_admissible(accepted, case.attacks)
        table, summary = run.table("arguments", [step]).set_index("argument"), run.summary.iloc[step]
        assert table.verdict.to_dict() == expected
        assert set(table.index[table.defended]) == defended
        assert (summary.accepted, summary.undefended) == (len(accepted), len(accepted - defended))
        right = [expected[a] == ("accepted" if p > 0.5 else "rejected") for a, p in truth.items() if p != 0.5]
        assert summary.correct == pytest.approx(np.mean(right) if right else np.nan, nan_ok=True)


def test_a_loss_passes_down_a_chain():
    names = "abcdef"
    opinions = {a: [0.9 if a in "bdf" else 0.1] for a in names}
    run = credalsim.evaluate(one_group(opinions, attacks=list(pairwise(names))))
    assert (run.summary.accepted[0], run.summary.undefended[0]) == (3, 3)


def test_a_majority_of_rational_agents_can_accept_what_it_cannot_defend():
    run = credalsim.evaluate(one_group({"a": [0.9, 0.9, 0.1], "b": [0.1, 0.1, 0.9]}, attacks=[("b", "a")]))
    assert list(run.arguments.verdict) == ["accepted", "rejected"]
    assert not run.arguments.defended.any()


@pytest.mark.parametrize(("believers", "verdict"), [(57, "open"), (58, "accepted")])
def test_rounding_decides_no_vote(believers, verdict):
    scenario = one_group({"a": [0.9] * believers + [0.5] * (100 - believers)}, vote={"threshold": 0.57})
    assert credalsim.evaluate(scenario).arguments.verdict[0] == verdict


def test_sweeps_get_verdicts():
    found = credalsim.outcomes(one_group({"a": [0.9], "b": [0.1]}, attacks=[("b", "a")]), keep={"arguments": "all"})
    names = ("accepted", "undefended", "accepted[a]", "defended[a]", "rejected[a]", "rejected[b]")
    assert [found[name] for name in names] == [1, 1, 1, 0, 0, 1]


def test_a_threshold_under_half_is_refused():
    assert "outside [0.5, 1]" in problems_of(one_group({"a": [0.5]}, vote={"threshold": 0.4}))[0]


def test_the_summary_says_which_verdicts_are_barely_reached(tmp_path, capsys):
    (tmp_path / "near.csv").write_text("agent,a,b,c\nx,0.499,0.6,0.5\ny,0.498,0.7,0.5")
    main(["evaluate", str(tmp_path / "near.csv")])
    assert "Barely decided, with a mean opinion within 0.01 of one half: a.\n" in capsys.readouterr().out
