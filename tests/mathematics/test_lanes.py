"""The kernels that take eight agents at a time, at sizes on both sides of every stride."""

from itertools import pairwise
from math import prod, sqrt

import numpy as np
import pytest
from pytest import approx

import twins
from credalsim import Framework
from credalsim._kernels.compiled import uncached_kernel
from credalsim._kernels.lanes import lane_sum, load
from credalsim._kernels.threads import parallel_for
from credalsim.credal.bounding import Bounding
from credalsim.credal.bounds import SetEvaluator
from credalsim.credal.intervals import intervals, transposed
from credalsim.credal.measures import OpinionMeasures, measure_opinions
from credalsim.rules.network import SparseNetwork

SIZES = [1, 2, 7, 8, 9, 63, 64, 65, 511, 513, 2049, 9001]


def crowds(agents):
    """Rows that are even, tied, clustered with stragglers, in two camps, rising, over many powers, and half blank."""
    rng = np.random.default_rng(agents)
    core = np.where(rng.random(agents) < 0.01, rng.random(agents), rng.normal(0.4, 0.02, agents))
    camps = rng.choice([0.1, 0.9], agents) + rng.normal(0, 0.01, agents)
    rows = [rng.random(agents), rng.integers(0, 40, agents) / 39, core, camps, np.sort(core)]
    rows += [np.logspace(-250, 0, agents), np.where(np.arange(agents) % 2, np.nan, camps)]
    return np.array(rows).clip(0, 1)


def as_list(values):
    return [None if np.isnan(value) else value for value in values.tolist()]


@pytest.mark.parametrize("agents", SIZES)
@pytest.mark.parametrize("bounding", [{}, {"trim": 0.2}, {"coalition": 0.5}, {"coalition": 0.13}, {"coalition": 1.0}])
def test_intervals_of_any_stretch(agents, bounding):
    values = crowds(agents)
    for among in (slice(None), slice(agents // 3, agents // 2 + 1)):
        found, first = intervals(values, Bounding(**bounding), among), among.start or 0
        for row, own in enumerate(map(as_list, values[:, among])):
            lower, upper, *witnesses = twins.interval(own, **bounding)
            expected = [lower, upper, twins.mean(own)]
            assert [column[row] for column in found[:3]] == approx(expected, rel=1e-12, abs=0, nan_ok=True)
            assert [column[row] for column in found[3:5]] == [-1 if at is None else first + at for at in witnesses]
            assert found.holders[row] == len(twins.held(own))


@pytest.mark.parametrize("agents", SIZES)
@pytest.mark.parametrize("gap", [0.0001, 0.01, 0.3])
def test_shape(agents, gap):
    values, before = crowds(agents), crowds(agents)[::-1].copy()
    before[:, 1::2] = np.nan
    base = intervals(values)
    found = OpinionMeasures(*measure_opinions(values, before, base.mean, base.holders, gap))
    for row, own in enumerate(map(twins.held, map(as_list, values))):
        mean, sides = twins.mean(own), ([max(sign * (p - 0.5), 0) for p in own] for sign in (1, -1))
        assert found.clusters[row] == 1 + sum(b - a > gap + 1e-12 for a, b in pairwise(sorted(own)))
        assert found.spread[row] == approx(sqrt(twins.mean([(p - mean) ** 2 for p in own])), abs=1e-13)
        assert found.polarisation[row] == approx(4 * min(map(twins.mean, sides)), abs=1e-12)
        assert found.change[row] == max(abs(a - b) for a, b in zip(values[row, ::2], before[row, ::2], strict=True))


@pytest.mark.parametrize("arguments", [1, 3, 4, 8, 9, 17])
def test_revision_and_transposing_touch_only_their_own_cells(arguments):
    opinions = np.random.default_rng(arguments).random((519, arguments))
    assert np.array_equal(transposed(opinions), opinions.T)
    ring, out = (
        SparseNetwork(519, np.array([(a, (a + 1) % 519) for a in range(519)]), np.ones(519), True),
        np.full_like(opinions, -1),
    )
    ring.average_neighbours(opinions, np.arange(0, 519, 2), out)
    assert out[::2] == approx(((opinions + np.roll(opinions, 1, axis=0)) / 2)[::2])
    assert (out[1::2] == -1).all()


def test_sets_that_share_their_first_groups_get_their_own_products():
    rng = np.random.default_rng(1)
    credal, sets = rng.random((9, 70)), [frozenset(np.flatnonzero(rng.random(9) < 0.6).tolist()) for _ in range(200)]
    found = SetEvaluator(Framework("abcdefghi"), sets, "independent", 70).values(credal)
    assert found.tolist() == [[prod(own[sorted(members)].tolist()) for own in credal.T] for members in sets]


def test_an_error_on_another_thread_reaches_the_caller():
    def task(start, stop):
        if stop == 10:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        parallel_for(task, range(10), 10**9)


def test_a_kernel_that_loads_lanes_aligns_its_stack():
    total = uncached_kernel(lambda values: lane_sum(load(values, 0)))
    assert total(np.arange(8.0)) == 28
    assert "alignstack=64" in total.inspect_llvm(total.signatures[0])
