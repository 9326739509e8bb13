import numpy as np
import pytest
from pytest import approx
from scipy import stats

import credalsim
import twins
from cases import one_group, random_case, seeds


@pytest.mark.parametrize("seed", seeds(25, quick=8))
def test_measures_match_their_definitions(seed):
    case = random_case(seed, agents=15)
    gap, truth = case.rng.choice([0.01, 0.07, 0.2]), {a: case.rng.choice([0, 0.5, 1]) for a in case.arguments[:3]}
    run = credalsim.run(case.scenario(steps=1, cluster_gap=gap, truth=truth, rule={"kind": "degroot", "rate": 0.6}))
    for step, table in run.arguments.groupby("step"):
        opinions, row = run.opinions(step), run.summary.iloc[step]
        expected = {
            "spread": opinions.std(ddof=0),
            "clusters": 1 + (np.diff(np.sort(opinions, axis=0), axis=0) > gap + 1e-12).sum(axis=0),
            "polarisation": 4 * np.minimum((opinions - 0.5).clip(0).mean(), (0.5 - opinions).clip(0).mean()),
        }
        for name, values in expected.items():
            assert list(table[name]) == approx(list(values), abs=1e-11)
            assert row[name] == approx(values.mean(), abs=1e-11)
        assert row.brier == approx(np.mean([(opinions[a] - value) ** 2 for a, value in truth.items()]))
        assert row.coverage == approx(
            np.mean([opinions[a].min() <= value <= opinions[a].max() for a, value in truth.items()])
        )
    before, now = (table["rank"] for _, table in run.arguments.groupby("step"))
    if before.nunique() > 1 and now.nunique() > 1:
        assert run.summary.rank_stability[1] == approx(stats.spearmanr(before, now).statistic)


def test_with_no_truth_there_is_no_score():
    assert credalsim.run("pagerank").summary[["brier", "coverage"]].isna().all(axis=None)


@pytest.mark.parametrize("seed", seeds(10, quick=4))
def test_bounds_per_group(seed):
    case = random_case(seed, agents=9)
    spans = {"few": slice(0, 3), "none": slice(3, 3), "rest": slice(3, 9)}
    agents = {name: {"opinions": dict(zip(case.names[s], case.opinions[s], strict=True))} for name, s in spans.items()}
    run = credalsim.evaluate(case.scenario(agents=agents, trim=0.2, semantics=["complete"]))
    assert set(run.group_arguments.group) == set(run.group_extensions.group) == {"few", "rest"}
    for row in run.group_arguments.itertuples():
        opinions, names = case.opinions[spans[row.group]], case.names[spans[row.group]]
        lower, upper, lowest, _ = twins.interval([opinion[row.argument] for opinion in opinions], trim=0.2)
        assert (row.lower, row.upper, row.lower_witness) == (lower, upper, names[lowest])
        strengths = [twins.strengths(opinion, case.supports, case.attacks)[row.argument] for opinion in opinions]
        assert (row.strength_upper, row.strength_mean) == approx(
            (twins.interval(strengths, 0.2)[1], np.mean(strengths))
        )
    for row in run.group_extensions.itertuples():
        expected = twins.bounds(
            run.members[row.extension], case.opinions[spans[row.group]], case.supports, "components", trim=0.2
        )
        assert (row.lower, row.upper, row.mean) == approx(expected)


def test_one_group_s_bounds_are_the_overall_ones():
    table = credalsim.evaluate(one_group({"a": [0.2, 0.6]})).group_arguments
    assert table[["group", "argument", "lower", "upper"]].to_numpy().tolist() == [["all", "a", 0.2, 0.6]]


@pytest.mark.parametrize(
    ("keys", "last_step"),
    [
        ({}, 6),
        ({"stop": {"tolerance": 0.01, "patience": 3}}, 8),
        ({"events": [{"step": 20, "kind": "evidence", "argument": "a", "likelihood_ratio": 1}]}, 21),
    ],
)
def test_a_run_stops_at_convergence_and_keeps_its_last_step(keys, last_step, tmp_path):
    # The change at step t is 2 ** -(t + 1).
    scenario = one_group(
        {"a": [0, 1]}, rule={"kind": "degroot", "rate": 0.5}, stop={"tolerance": 0.01}, keep_opinions=100
    )
    credalsim.run({**scenario, **keys}, tmp_path)
    run = credalsim.open_run(tmp_path)
    assert (run.complete, run.converged, run.last_step) == (True, True, last_step)
    assert run.opinions().a.iloc[0] == approx(0.5 - 2.0 ** -(last_step + 1))
