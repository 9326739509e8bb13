import numpy as np
import pandas as pd
import pytest
from pytest import approx

import credalsim
from panels import answering_twice


def fit(table, **options):
    return credalsim.fit(table, **{"rules": ["stay-or-move"], "folds": 3, **options})


def test_answering_twice_beats_noise_and_shows_no_influence():
    found = fit(answering_twice(pull=0, seed=5), rules=["stay-or-move", "degroot"])
    assert found.table.crps[found.best] < 0.9 * found.table.crps["noise alone"]
    assert found.influence == "not shown"
    assert "Influence is not shown" in found.verdict
    assert "seated at random" in found.verdict


def test_influence_is_shown_where_there_is_some():
    found = fit(answering_twice(pull=0.6, seed=5))
    assert found.influence == "shown"
    assert "already differed" not in found.verdict


def test_panels_that_share_no_items_are_untestable():
    table = answering_twice(pull=0.6, seed=5, items=4).melt(["person", "panel", "round"], var_name="item")
    apart = table.assign(item=table["item"] + "-" + table["panel"].astype(str))
    for found in (fit(apart), fit(table.assign(survey=table["panel"]), survey="survey"), fit(table, ignore=["panel"])):
        assert (found.influence, found.placebo) == ("untestable", None)


def test_seating_that_was_not_random_is_pointed_out():
    found = fit(answering_twice(pull=0, seed=5, apart=0.15))
    assert found.placebo.seating_p == 0.001
    assert "already differed too much" in found.verdict


def test_strangers_are_those_of_the_other_panel():
    # Each pair agrees, and goes to the middle. Its own panel then says nothing, and is 0.2 out.
    rows = [(panel, f"{panel}{n}", first, 0.5) for panel, first in enumerate([0.3, 0.7]) for n in range(2)]
    found = fit(pd.DataFrame(rows, columns=["panel", "id", "before", "after"]), rules=["degroot"])
    assert (found.placebo.own, found.placebo.strangers) == approx((0.2, 0), abs=1e-3)
    assert found.influence == "not shown"
    assert "predicts worse than strangers by 0.2000" in found.verdict


@pytest.mark.slow
@pytest.mark.parametrize(("sizes", "items"), [((6,) * 5, 10), ((3, 24), 20)])
def test_false_alarms_are_rare(sizes, items):
    placebos = [fit(answering_twice(0, seed, sizes, items), seed=seed).placebo for seed in range(40)]
    # At a rate of 3%, five or more in 40 would come less than once in a hundred times.
    assert sum(own.influence == "shown" for own in placebos) < 5
    gains = [own.gain for own in placebos]
    assert abs(np.mean(gains)) < 3 * np.std(gains) / np.sqrt(len(gains))
