"""The axioms. Each yields the cases in a snapshot where its premise holds, and whether its conclusion does too."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import DECIMALS, TOLERANCE, Floats
from credalsim.credal.explanation.wording import CRITERION_NAMES
from credalsim.credal.intervals import intervals
from credalsim.credal.ranking import Criterion, scores
from credalsim.credal.snapshot import Snapshot

CRITERIA: tuple[Criterion, ...] = ("prec", "loca", "comb")
ABSOLUTE, CREDAL_SETS = "absolute", "credal-sets"
# Two numbers must be this far apart to count as different, so that rounding error violates nothing.
CLEARLY = 1e-9

Values = tuple[float, ...]


class Case(NamedTuple):
    holds: bool
    arguments: tuple[str, ...]


class View(NamedTuple):
    """A snapshot as one form of an axiom sees it: a criterion's score, or the whole interval."""

    base: dict[str, Values]
    strength: dict[str, Values]
    identity: dict[str, Hashable]
    """What must be equal for two base scores to count as the same."""


class Facts:
    """Of the arguments whose strengths are not missing."""

    def __init__(self, snapshot: Snapshot) -> None:
        framework = snapshot.framework
        known = np.flatnonzero(~np.isnan(snapshot.strengths).any(axis=1))
        names = [framework.arguments[row] for row in known]
        self.supporters = {name: framework.supporters(name) for name in names}
        sides = [intervals(values[known], snapshot.bounding) for values in (snapshot.credal, snapshot.strengths)]

        def view(*sides: Floats) -> View:
            before, after = (dict(zip(names, map(tuple, side.tolist()), strict=True)) for side in sides)
            return View(before, after, {name: _level(values) for name, values in before.items()})

        self.whole = view(*(np.column_stack([side.lower, side.upper]) for side in sides))
        own = ((snapshot.credal[framework.index[name]], *snapshot.elicited.get(name, ())) for name in names)
        identity: dict[str, Hashable] = {name: np.array(rows).tobytes() for name, rows in zip(names, own, strict=True)}
        self.by_form = {ABSOLUTE: self.whole, CREDAL_SETS: self.whole._replace(identity=identity)}
        for criterion in CRITERIA:
            self.by_form[criterion] = view(
                *(scores(side, len(snapshot.agents)).by(criterion)[:, None] for side in sides)
            )

    def describe(self, arguments: tuple[str, ...], form: str) -> str:
        def shown(name: str, side: int) -> str:
            score = f", {CRITERION_NAMES[form]} {self.by_form[form][:2][side][name][0]:.6g}" if form in CRITERIA else ""
            return "[{:.6g}, {:.6g}]".format(*self.whole[:2][side][name]) + score

        named = dict.fromkeys([*arguments, *(b for a in arguments for b in sorted(self.supporters[a]))])
        return " ".join(
            f"{name}, supported by {', '.join(sorted(self.supporters[name])) or 'nothing'}, has base score "
            f"{shown(name, 0)} and strength {shown(name, 1)}."
            for name in named
            if name in self.supporters
        )


def minimality(facts: Facts, form: str) -> Iterator[Case]:
    """With no supporter, the strength is the base score."""
    for a, supporters in facts.supporters.items():
        if not supporters:
            yield Case(_same(facts.whole.base[a], facts.whole.strength[a]), (a,))


def strengthening(facts: Facts, form: str) -> Iterator[Case]:
    """A supporter that scores above an argument's base score raises that score, unless it is 1."""
    base, strength, _ = facts.by_form[form]
    for a, supporters in facts.supporters.items():
        if base[a][0] < 1 - CLEARLY and any(strength[b][0] > base[a][0] + CLEARLY for b in supporters):
            yield Case(strength[a][0] > base[a][0] + TOLERANCE, (a,))


def strengthening_soundness(facts: Facts, form: str) -> Iterator[Case]:
    """A score rises above the base score's only with a supporter that scores above 0."""
    base, strength, _ = facts.by_form[form]
    for a, supporters in facts.supporters.items():
        if strength[a][0] > base[a][0] + CLEARLY:
            yield Case(any(strength[b][0] > 0 for b in supporters), (a,))


def equivalence(facts: Facts, form: str) -> Iterator[Case]:
    """Equal base scores, and supporters that match one to one in strength, give equal strengths."""
    _, strength, identity = facts.by_form[form]
    first: dict[Hashable, str] = {}
    for b, supporters in facts.supporters.items():
        # Theorem 3 asks for the very same supporters.
        backing = supporters if form == CREDAL_SETS else tuple(sorted(_level(strength[c]) for c in supporters))
        if (a := first.setdefault((identity[b], backing), b)) != b:
            yield Case(_same(strength[a], strength[b]), (a, b))


def dummy(facts: Facts, form: str) -> Iterator[Case]:
    """One more supporter, of strength 0, changes nothing."""
    _, strength, identity = facts.by_form[form]
    for a, b, extra in _one_more_supporter(facts, identity):
        if not any(_level(strength[extra])):
            yield Case(_same(strength[a], strength[b]), (a, b))


def counting(facts: Facts, form: str) -> Iterator[Case]:
    """One more supporter, not of strength [0, 0], raises the score, unless the strength is already [1, 1]."""
    strength, whole = facts.by_form[form].strength, facts.whole
    for a, b, extra in _one_more_supporter(facts, whole.identity):
        if not _same(whole.strength[a], (1, 1)) and not _same(whole.strength[extra], (0, 0)):
            yield Case(strength[b][0] > strength[a][0] + TOLERANCE, (a, b))


class Axiom(NamedTuple):
    cases: Callable[[Facts, str], Iterator[Case]]
    forms: tuple[str, ...]


AXIOMS = {
    "minimality": Axiom(minimality, (ABSOLUTE,)),
    "strengthening": Axiom(strengthening, CRITERIA),
    "strengthening-soundness": Axiom(strengthening_soundness, CRITERIA),
    "equivalence": Axiom(equivalence, (*CRITERIA, ABSOLUTE, CREDAL_SETS)),
    "dummy": Axiom(dummy, (*CRITERIA, ABSOLUTE, CREDAL_SETS)),
    "counting": Axiom(counting, CRITERIA),
}


def _one_more_supporter(facts: Facts, identity: dict[str, Hashable]) -> Iterator[tuple[str, str, str]]:
    """Each a and b with the same base score, where b has a's supporters and one more."""
    alike = defaultdict(list)
    for a, supporters in facts.supporters.items():
        alike[identity[a], supporters].append(a)
    for b, supporters in facts.supporters.items():
        for extra in sorted(supporters):
            yield from ((a, b, extra) for a in alike.get((identity[b], supporters - {extra}), ()))


def _level(values: Values) -> Values:
    return tuple(round(value, DECIMALS) for value in values)


def _same(one: Values, other: Values) -> bool:
    return all(abs(x - y) <= CLEARLY for x, y in zip(one, other, strict=True))
