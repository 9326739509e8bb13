"""Whether one's own panel predicts a revision better than strangers do.

People who answer twice with some error seem to move toward any group's mean. So a rule can beat noise where nobody
influenced anybody, and only a gain over strangers who judged the same items counts.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim.deadline import Deadline
from credalsim.experiments.fitting.sittings import Sitting, Sittings
from credalsim.experiments.fitting.validation import CrossValidation, mean_with_error, split
from credalsim.rules.base import Rule
from credalsim.scenario.streams import stream

Influence = Literal["shown", "not shown", "untestable"]

STANDARD_ERRORS = 2
# Each panel is set against so many others in turn, and a person hears so many people at most.
PARTNERS, MOST_HEARD = 3, 50
# A gain below this is the rounding of the parameters.
SMALLEST_GAIN = 1e-4
RESEATINGS = 999


@dataclass(frozen=True)
class Placebo:
    """The best rule fitted twice: with each person hearing their own panel, and hearing as many strangers.

    Attributes
    ----------
    own, strangers
        The cross-validated CRPS of each, on the same revisions.
    gain, error
        `strangers` less `own`, and its standard error.
    panels
        How many panels shared items with another, and so took part.
    seating_p
        The share of random seatings in which those panels would have differed as much at the start. If it is small,
        the seating was probably not random, and a gain need not be influence.

    Examples
    --------
    >>> Placebo(own=0.10, strangers=0.13, gain=0.03, error=0.01, panels=8, seating_p=0.4).influence
    'shown'
    """

    own: float
    strangers: float
    gain: float
    error: float
    panels: int
    seating_p: float

    @property
    def influence(self) -> Influence:
        """`shown` if one's own panel predicts better by two standard errors, and otherwise `not shown`."""
        return "shown" if self.gain > max(STANDARD_ERRORS * self.error, SMALLEST_GAIN) else "not shown"


def run_placebo(kind: type[Rule], sittings: Sittings, folds: int, seed: int, deadline: Deadline) -> Placebo | None:
    """The test, or None if no two panels judged an item in the same rounds."""
    rng = stream(seed, "placebo")
    pairs = [_both_ways(own, other, rng) for own, other in _partners(sittings.each, rng)]
    if not pairs:
        return None
    arms = [Sittings(arm) for arm in zip(*pairs, strict=True)]
    if not arms[0].units:
        return None
    parts = split(arms[0], folds, seed)
    own, strangers = (CrossValidation(kind, {}, arm, parts, seed, deadline).losses() for arm in arms)
    gain, error = mean_with_error(strangers - own, arms[0])
    panels = {sitting.panel for sitting in arms[0].each}
    seating_p = _seating_p([sitting for sitting in sittings.each if sitting.panel in panels], rng)
    return Placebo(float(own.mean()), float(strangers.mean()), gain, error, len(panels), seating_p)


def _partners(sittings: list[Sitting], rng: np.random.Generator) -> Iterator[tuple[Sitting, Sitting]]:
    """Each sitting with the next few, in a random ring, that share its round and some of its items, on those items."""
    ring = [sittings[number] for number in rng.permutation(len(sittings))]
    judges: dict[tuple[int, int], set[int]] = {}
    for place, sitting in enumerate(ring):
        for item in sitting.items.tolist():
            judges.setdefault((sitting.round, item), set()).add(place)
    for place, own in enumerate(ring):
        revised = own.items[own.scored.any(axis=0)].tolist()
        others = np.array(list(set().union(*(judges[own.round, item] for item in revised)) - {place}), np.int64)
        for ahead in np.sort((others - place) % len(ring))[: PARTNERS if len(own.people) > 1 else 0]:
            other = ring[(place + ahead) % len(ring)]
            yield own.on_items(np.isin(own.items, other.items)), other.on_items(np.isin(other.items, own.items))


def _both_ways(own: Sitting, other: Sitting, rng: np.random.Generator) -> tuple[Sitting, Sitting]:
    """As many are heard either way, since a larger crowd would predict better by its size alone."""
    order = rng.permutation(len(own.people))
    order = order[~np.isnan(own.before[order]).all(axis=1)]
    own = replace(own, **{name: getattr(own, name)[order] for name in ("people", "first", "before", "after")})
    strangers = rng.permutation(other.before[~np.isnan(other.before).all(axis=1)])
    heard = min(len(own.people) - 1, len(strangers), MOST_HEARD)
    return replace(own, speakers=own.before, heard=heard), replace(own, speakers=strangers, heard=heard)


def _seating_p(sittings: list[Sitting], rng: np.random.Generator) -> float:
    """A permutation test of the first answers, among the panels that began on the same items."""
    alike: dict[bytes, list[Floats]] = {}
    for sitting in sittings:
        if sitting.round == 0:
            alike.setdefault(sitting.items.tobytes(), []).append(sitting.before)
    between = np.zeros(1 + RESEATINGS)
    for panels in (own for own in alike.values() if len(own) > 1):
        answers, sizes = np.concatenate(panels), np.array([len(own) for own in panels])
        gaps, starts = np.nan_to_num(answers - np.nanmean(answers, axis=0)), sizes.cumsum() - sizes
        for seating in range(len(between)):
            sums = np.add.reduceat(rng.permutation(gaps) if seating else gaps, starts)
            between[seating] += (sums**2 / sizes[:, None]).sum()
    return float(np.mean(between >= between[0] * (1 - 1e-9)))
