"""Which arguments rose or fell most in the ranking.

A rank also shifts when others come or go, and a shared one flatters all who share it. So a move is counted in the
others that an argument has passed outright, from the step at which it was first ranked.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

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
        place = {argument: number for number, argument in enumerate(a for a in now.rank if a in then.rank)}
        before, after = (np.array([standings.rank[a] for a in place]) for standings in (then, now))
        own = np.array([place[argument] for argument in arguments])[:, None]
        passed = ((before < before[own]) & (after > after[own])).sum(axis=1)
        passed_by = ((before > before[own]) & (after < after[own])).sum(axis=1)
        gains |= dict(zip(arguments, (passed - passed_by).tolist(), strict=True))
    return gains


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
