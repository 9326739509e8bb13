"""Which arguments rose or fell most in the ranking.

A rank also shifts when others come or go, and a shared one flatters all who share it. So a move is counted in the
others that an argument has passed outright, from the step at which it was first ranked.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from credalsim._kernels.arrays import Ints
from credalsim.credal.explanation.positions import Row
from credalsim.credal.explanation.wording import Remark, ordinal
from credalsim.words import counted

MOST_NAMED = 2


class Standings:
    """The ranks at one step."""

    def __init__(self, step: int, rows: Sequence[Row]) -> None:
        self.step = step
        self.rank: dict[str, int] = {row["argument"]: row["rank"] for row in rows if row["rank"]}
        self._sharing = Counter(self.rank.values())

    def place(self, argument: str) -> str:
        """Such as "2nd", or "tied 3rd with 37 others"."""
        rank = self.rank[argument]
        others = self._sharing[rank] - 1
        return f"tied {ordinal(rank)} with {counted(others, 'other')}" if others else ordinal(rank)


def places_gained(now: Standings, entries: Mapping[str, Standings]) -> dict[str, int]:
    """For each ranked argument: how many it has passed since its entry, less how many have passed it."""
    entered: defaultdict[Standings, list[str]] = defaultdict(list)
    for argument in now.rank:
        entered[entries.get(argument, now)].append(argument)
    gains: dict[str, int] = {}
    for then, arguments in entered.items():
        both = [argument for argument in now.rank if argument in then.rank]
        before, after = (np.array([standings.rank[argument] for argument in both]) for standings in (then, now))
        gain = dict(zip(both, _net_passes(before, after).tolist(), strict=True))
        gains |= {argument: gain[argument] for argument in arguments}
    return gains


def _net_passes(before: Ints, after: Ints) -> Ints:
    """By sorting, since a map can have too many arguments to compare in pairs.

    To pass another changes a lead by two. To make or break a tie changes it by one, and is taken out.
    """
    everyone = np.zeros_like(before)
    change = _leads(after, everyone) - _leads(before, everyone)
    return (change - _leads(after, before) + _leads(before, after)) // 2


def _leads(ranks: Ints, groups: Ints) -> Ints:
    """For each argument, how many of its group are behind it, less how many are ahead."""
    width = ranks.max() + 1
    keys = groups * width + ranks
    first, own, past_own, end = np.sort(keys).searchsorted([groups * width, keys, keys + 1, (groups + 1) * width])
    return np.asarray((end - past_own) - (own - first))


def greatest_moves(now: Standings, entries: Mapping[str, Standings]) -> Iterator[Remark]:
    """The greatest rise and the greatest fall. `entries` has the standings in which each argument was first ranked."""
    gains = places_gained(now, entries)
    for word, direction, sign in (("rise", "up", 1), ("fall", "down", -1)):
        if (most := max((sign * gain for gain in gains.values()), default=0)) <= 0:
            continue
        movers = [argument for argument in now.rank if sign * gains[argument] == most]
        extent = f"{direction} past {counted(most, 'other')}"
        if len(movers) > MOST_NAMED:
            yield f"The greatest {word} in the ranking, {extent}, is shared by ", movers, "."
            continue
        opening = f"{'The' if len(movers) == 1 else 'A joint'} greatest {word} in the ranking, {extent}: "
        for argument in movers:
            then = entries[argument]
            start = (
                f"entered {then.place(argument)} at step {then.step}" if then.step else f"was {then.place(argument)}"
            )
            yield opening, [argument], f" {start}, and is now {now.place(argument)}."
