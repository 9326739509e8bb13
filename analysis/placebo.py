"""How often does `fit` say that influence is shown, on simulated panels without it and with it?

python analysis/placebo.py [TRIALS]

People have a lasting view of each item, and state it with some error in each of two rounds. They are seated at random.
Under influence, each view moves a share of the way to the mean of what the panel stated first.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd

import credalsim

RULES = ["degroot", "stay-or-move", "like-minded"]


class Design(NamedTuple):
    sizes: tuple[int, ...]
    items: int
    camps: float = 0.0  # how far one hidden trait moves all of a person's views
    shock: float = 0.0  # how far a whole panel moves on an item, for reasons of its own
    blanks: float = 0.0


DESIGNS = {
    "5 panels of 6, 20 items": Design((6,) * 5, 20),
    "The same, with camps, shocks and blanks": Design((6,) * 5, 20, camps=0.15, shock=0.05, blanks=0.2),
    "Panels of 4 to 20, 10 items, with camps": Design((4, 6, 12, 20), 10, camps=0.15),
    "20 panels of 8, one item": Design((8,) * 20, 1),
    "2 panels of 10, 10 items": Design((10, 10), 10),
    "2 panels of 3, 2 items": Design((3, 3), 2),
}


def panels(design, pull, seed):
    """A wide table, with a row per person and round."""
    rng = np.random.default_rng(seed)
    panel = np.arange(len(design.sizes)).repeat(design.sizes)
    shape = len(panel), design.items
    views = rng.uniform(0.3, 0.7, design.items) + rng.normal(0, 0.1, shape)
    views += design.camps * np.outer(rng.normal(size=len(panel)), rng.choice([-1, 1], design.items))
    before = (views + rng.normal(0, 0.13, shape)).clip(0, 1)
    views += pull * (pd.DataFrame(before).groupby(panel).transform("mean").to_numpy() - views)
    views += rng.normal(0, design.shock, (len(design.sizes), design.items))[panel]
    after = (views + rng.normal(0, 0.13, shape)).clip(0, 1)
    rounds = [pd.DataFrame(own).mask(rng.random(shape) < design.blanks).add_prefix("Q") for own in (before, after)]
    return pd.concat(own.assign(person=range(len(panel)), panel=panel, round=n) for n, own in enumerate(rounds, 1))


def is_shown(design, pull, seed):
    return credalsim.fit(panels(design, pull, seed), rules=RULES, seed=seed).influence == "shown"


def main(trials=200):
    print("| Design | False alarms | Found, under a pull of 0.3 | Of 0.6 |\n| --- | ---: | ---: | ---: |")
    with ProcessPoolExecutor() as pool:
        for name, design in DESIGNS.items():
            cells = []
            for pull, count in ((0, trials), (0.3, trials // 5), (0.6, trials // 5)):
                shown = sum(pool.map(is_shown, [design] * count, [pull] * count, range(count)))
                cells.append(f"{shown} of {count}")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
