"""Answers over rounds, for the tests of `fit`."""

import numpy as np
import pandas as pd

from cases import DATA

# On x both go all the way to the mean, and on y neither moves. Each item misleads about the other.
OPPOSED = """person,item,round,value
p,x,1,0.2
q,x,1,0.8
p,x,2,0.5
q,x,2,0.5
p,y,1,0.4
q,y,1,0.6
p,y,2,0.4
q,y,2,0.6
"""


def answering_twice(pull, seed, sizes=(6,) * 5, items=20, apart=0):
    """People state a view twice, with error. In between it moves the share `pull` toward their panel's first mean."""
    rng = np.random.default_rng(seed)
    panel = np.arange(len(sizes)).repeat(sizes)
    shape = len(panel), items
    views = rng.uniform(0.3, 0.7, items) + rng.normal(0, 0.1, shape) + rng.normal(0, apart, (len(sizes), items))[panel]
    before = (views + rng.normal(0, 0.13, shape)).clip(0, 1)
    views += pull * (np.array([before[panel == own].mean(axis=0) for own in panel]) - views)
    after = (views + rng.normal(0, 0.13, shape)).clip(0, 1)
    people = {"person": range(len(panel)), "panel": panel}
    return pd.concat(
        pd.DataFrame(own).add_prefix("Q").assign(**people, round=n) for n, own in enumerate([before, after])
    )


def replicats():
    where = {"question": "direct_replication", "element": "three_point_best"}
    options = {"person": "user_name", "panel": "group", "item": "paper_id", "scale": 100, "where": where}
    return DATA / "replicats" / "data_ratings.csv", options


def assemblies():
    folder = DATA / "assemblies"
    return folder / "human_data.csv", {"panel": "case", "scales": folder / "scales.csv", "columns": "C1..C50"}
