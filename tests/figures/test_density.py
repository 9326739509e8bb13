import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import credalsim
from cases import SMALL_SCENARIO, one_group
from credalsim.credal.density import central_range


def test_an_opinion_on_an_edge_is_in_the_bin_that_starts_there():
    hundredths = [*range(101), 29, 57, 58]
    counts = credalsim.evaluate(one_group({"a": [k / 100 for k in hundredths]})).density().loc["a", 0]
    expected = Counter(min(k, 99) for k in hundredths)
    assert list(counts) == [expected[k] for k in range(100)]


def test_logged_densities_are_those_of_the_opinions(tmp_path):
    events = [{"step": 3, "kind": "withdraw-argument", "argument": "b"}]
    scenario = {**SMALL_SCENARIO, "agents": {"all": {"count": 301}}, "events": events, "seed": 1}
    thinned, whole = credalsim.run({**scenario, "keep_opinions": 100}, tmp_path), credalsim.run(scenario)
    density = credalsim.open_run(tmp_path).density()
    assert thinned.manifest.opinion_steps == (0, 6)
    assert len(density) == 3 * 3 + 2 * 4
    for (argument, step), counts in density.iterrows():
        expected = Counter(min(int(Fraction(p) * 100), 99) for p in whole.opinions(step)[argument])
        assert list(counts) == [expected[k] for k in range(100)]
    rows = whole.trajectories(["b"]).pivot(index="agent", columns="step", values="opinion")
    assert list(rows.columns) == [0, 1, 2]
    assert rows[2].equals(whole.opinions(2)["b"].sort_index())


def test_the_middle_holds_nine_in_ten_and_no_bin_could_go():
    rng = random.Random(1)
    for _ in range(200):
        counts = np.array([[rng.choice([0, 0, 1, 2, 30]) for _ in range(10)]]) + np.eye(1, 10, 4)
        low, high = (round(10 * end[0]) for end in central_range(counts, 0.9))
        for side, cut in ((counts[0], low), (counts[0, ::-1], 10 - high)):
            assert 20 * side[:cut].sum() <= side.sum() < 20 * side[: cut + 1].sum()


def test_an_unknown_argument_is_named():
    with pytest.raises(credalsim.QuestionError, match="unknown argument 'z'"):
        credalsim.run(SMALL_SCENARIO).density(["z"])
