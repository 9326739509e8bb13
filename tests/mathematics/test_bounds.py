import math

import numpy as np
import pytest
from pytest import approx

import credalsim
import twins
from cases import one_group, random_case, seeds
from credalsim.credal import bounds as bounds_module
from credalsim.credal.bounding import Bounding
from credalsim.credal.bounds import SetEvaluator

RULES = ["causal", "algorithm-1", "components", "independent", "comonotone", "frechet"]


def all_bounds(case, dependence, **bounding):
    sets = twins.subsets(case.arguments)[1:]
    columns = [frozenset(map(case.arguments.index, members)) for members in sets]
    evaluator = SetEvaluator(case.framework, columns, dependence, len(case.opinions))
    return sets, evaluator.bounds(case.array.T.copy(), Bounding(**bounding))[0]


@pytest.mark.parametrize("dependence", RULES)
@pytest.mark.parametrize("seed", seeds(40, quick=12))
def test_bounds_match_their_twin(seed, dependence):
    case = random_case(seed, most_arguments=6, blanks=seed % 2 / 4)
    shares = {"trim": [0.0, 0.0, 0.2, 0.34, 0.49], "coalition": [0.1, 0.3, 0.5, 0.75, 1.0]}
    bounding = case.rng.choice([{key: share} for key, own in shares.items() for share in own])
    sets, found = all_bounds(case, dependence, **bounding)
    for row, members in enumerate(sets):
        expected = twins.bounds(members, case.opinions, case.supports, dependence, **bounding)
        assert [column[row] for column in found[:3]] == approx(expected, abs=2e-12, nan_ok=True)
        assert np.exp([column[row] for column in found[3:6]]) == approx(expected, abs=2e-12, nan_ok=True)
        lows, highs = twins.set_values(members, case.opinions, case.supports, dependence)
        assert found.holders[row] == len(twins.held(lows))
        if twins.interval(lows, **bounding)[2] is None:
            assert found.lower_witness[row] == found.upper_witness[row] == -1
        else:
            assert (lows[found.lower_witness[row]], highs[found.upper_witness[row]]) == approx(expected[:2], abs=2e-12)


@pytest.mark.parametrize("seed", seeds(60, quick=12))
def test_by_default_no_set_is_bounded_above_one_inside_it(seed):
    run = credalsim.evaluate(random_case(seed, coarse=False).scenario(semantics=["conflict-free"]))
    table = run.extensions.query("size > 0")
    rows = list(zip(map(run.members.get, table.extension), table[["lower", "upper", "mean"]].to_numpy(), strict=True))
    assert all((own <= inner + 1e-15).all() for whole, own in rows for part, inner in rows if part < whole)


def test_batches_and_slabs_change_nothing(monkeypatch):
    case = random_case(5, agents=300, coarse=False)
    monkeypatch.setattr(bounds_module, "KEYS_AT_ONCE", 1000)
    sets, found = all_bounds(case, "causal")
    assert len(sets) > 10
    expected = [twins.bounds(members, case.opinions, case.supports, "causal") for members in sets]
    assert np.column_stack(found[:3]) == approx(np.array(expected))


@pytest.mark.parametrize("dependence", RULES)
@pytest.mark.parametrize("seed", range(15))
def test_both_propositions_of_the_paper(seed, dependence):
    case = random_case(seed)
    _, found = all_bounds(case, dependence)
    assert np.all((found.lower >= 0) & (found.lower <= found.upper) & (found.upper <= 1))
    case.opinions = [dict.fromkeys(case.arguments, 1) for _ in case.opinions]
    _, certain = all_bounds(case, dependence)
    assert set(certain.lower) == set(certain.upper) == {1}


@pytest.mark.parametrize("seed", range(50))
def test_causal_bounds_lie_within_the_frechet_bounds(seed):
    case = random_case(seed)
    (_, causal), (_, frechet) = all_bounds(case, "causal"), all_bounds(case, "frechet")
    assert np.all(frechet.lower <= causal.lower + 1e-15)
    assert np.all(causal.upper <= frechet.upper)


def test_logarithms_and_ranks_survive_underflow():
    names = [f"a{n}" for n in range(1100)]
    opinions = {**{name: [0.5, 0.25, 0.4] for name in names}, "tiny": [1e-200] * 3, "zero": [0, 0.5, 0.5]}
    track = {"all": names, "fewer": names[1:], "with-tiny": [*names, "tiny"], "with-zero": [*names, "zero"]}
    table = credalsim.evaluate(one_group(opinions, track=track, semantics=[])).extensions.set_index("extension")
    assert set(table.upper) == {0}
    assert list(table.loc["all", ["log_lower", "log_upper"]]) == approx([1100 * math.log(0.25), 1100 * math.log(0.5)])
    assert list(table.loc["all", ["lower_witness", "upper_witness"]]) == ["all-2", "all-1"]
    assert table.log_upper["with-tiny"] == approx(1100 * math.log(0.5) + math.log(1e-200))
    assert table.log_lower["with-zero"] == -math.inf
    assert table.log_mean["all"] == approx(1100 * math.log(0.5) - math.log(3))
    assert list(table["rank"]) == [2, 1, 4, 3]


def test_a_coalition_s_bounds_survive_underflow():
    # The agents' values are 2^-1100 times 1, 2, 4 and 0.
    opinions = {**{f"a{n}": [0.5] * 5 for n in range(1098)}, "last": [0.25, 0.5, 1, 0, None]}
    row = credalsim.evaluate(one_group(opinions, semantics="grounded", coalition=0.625)).extensions.iloc[0]
    expected = np.log([(0 + 1 + 2 / 2) / 2.5, (4 + 2 + 1 / 2) / 2.5, 7 / 4]) - 1100 * math.log(2)
    assert list(row[["log_lower", "log_upper", "log_mean"]]) == approx(expected, abs=1e-10)


@pytest.mark.parametrize(("values", "expected"), [((0.9, 0.1), 0), ((1, 1e-20), 1e-20), ((0.9, 0.8), 0.7)])
def test_frechet_lower_bound_at_its_edges(values, expected):
    scenario = one_group({"a": [values[0]], "b": [values[1]]}, dependence="frechet", semantics="grounded")
    assert credalsim.evaluate(scenario).extensions.lower[0] == approx(expected, rel=1e-12, abs=0)


def test_trim_counts_agents_despite_rounding_and_spares_the_mean():
    # 0.29 * 100 is 28.999999999999996 in floats.
    values = [(n / 99) ** 2 for n in range(100)]
    row = credalsim.evaluate(one_group({"a": values}, trim=0.29)).arguments.iloc[0]
    assert (row.lower, row.upper, row.lower_witness) == (values[29], values[70], "all-30")
    assert row["mean"] == approx(sum(values) / 100)


@pytest.mark.parametrize("trim", [0, 0.2])
def test_the_first_of_tied_agents_is_the_witness(trim):
    row = credalsim.evaluate(one_group({"a": [0.5, 0.9, 0.1, 0.9, 0.1]}, trim=trim)).arguments.iloc[0]
    assert (row.lower_witness, row.upper_witness) == ("all-3", "all-2")
