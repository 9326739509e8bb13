"""A crowd's partial orders, which its first agents often settle, against every agent's own comparison."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import credalsim
from cases import quick_first
from credalsim.results import folder, rebuild
from credalsim.results import run as run_module

AGENTS, FIRST = 60, 8


@pytest.fixture
def whole_readings(monkeypatch):
    """Makes sixty agents a crowd, and lists the times that all of them are read."""
    monkeypatch.setattr(run_module, "FIRST_AGENTS", FIRST)
    monkeypatch.setattr(folder, "ROWS_PER_GROUP", 10)
    readings, read = [], rebuild.kept_opinions
    monkeypatch.setattr(rebuild, "kept_opinions", lambda *arguments: readings.append(1) or read(*arguments))
    return readings


def crowd(kind):
    rising = np.linspace(0.1, 0.4, AGENTS)
    a, b = rising + 0.5, rising.copy()
    if kind == "early dissent":
        b[3] = 1
    elif kind == "late dissent":
        b[-1] = 1
    elif kind == "late tie":
        b[-1] = a[-1]
    elif kind == "overlapping":
        a = rising + 0.01
    elif kind == "late holders":
        b[:FIRST] = np.nan
    elif kind == "no holder of both":
        a[1::2], b[::2] = np.nan, np.nan
    return pd.DataFrame({"a": a, "b": b}, [f"p{row}" for row in range(AGENTS)])


@pytest.mark.parametrize("bounding", quick_first([{}, {"trim": 0.1}, {"coalition": 0.5}]))
@pytest.mark.parametrize(
    "kind", ["apart", "early dissent", "late dissent", "late tie", "overlapping", "late holders", "no holder of both"]
)
def test_unanimity_is_everyone_s(kind, bounding, whole_readings, tmp_path):
    opinions = crowd(kind)
    agents = {"all": {"opinions": opinions}}
    # With no links, a strength is the opinion.
    credalsim.run({"arguments": ["a", "b"], "agents": agents, "steps": 0, **bounding}, tmp_path)
    both = opinions.dropna()
    expected = {one: int(len(both) and (both[one] > both[other]).all()) for one, other in permutations("ab")}
    ranking = credalsim.open_run(tmp_path).ranking()
    assert dict(zip(ranking.argument, ranking.unanimously_above, strict=True)) == expected
    assert (not whole_readings) == (kind == "early dissent" or (kind == "apart" and not bounding))
    orders = credalsim.open_run(tmp_path).orders()
    assert set(orders.argument[orders.unanimously_above]) == {name for name, count in expected.items() if count}


def test_a_later_step_of_a_part_is_not_judged_by_an_earlier_one(whole_readings, tmp_path):
    event = {"step": 2, "kind": "persuade", "argument": "b", "opinion": 1}
    agents = {"all": {"opinions": crowd("early dissent")}}
    credalsim.run({"arguments": ["a", "b"], "agents": agents, "rule": "fixed", "steps": 2, "events": [event]}, tmp_path)
    run = credalsim.open_run(tmp_path)
    assert [run.ranking(step).unanimously_above.tolist() for step in range(3)] == [[0, 0], [0, 0], [1, 0]]
