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
MARGIN = 1e-9

Values = tuple[float, ...]


class Case(NamedTuple):
    """Some arguments that meet an axiom's premise, and whether its conclusion holds for them."""

    holds: bool
    arguments: tuple[str, ...]


class FormScores(NamedTuple):
    """A snapshot as one form of an axiom sees it: a criterion's score, or the whole interval."""

    base: dict[str, Values]
    strength: dict[str, Values]
    identity: dict[str, Hashable]
    """What must be equal for two base scores to count as the same."""


class ScoredSnapshot:
    """A snapshot's base scores and strengths in every form, for the arguments whose strengths are not missing."""

    def __init__(self, snapshot: Snapshot) -> None:
        framework = snapshot.framework
        known = np.flatnonzero(~np.isnan(snapshot.strengths).any(axis=1))
        names = [framework.arguments[row] for row in known]
        self.supporters = {name: framework.supporters(name) for name in names}
        base = intervals(snapshot.credal[known], snapshot.bounding)
        strength = intervals(snapshot.strengths[known], snapshot.bounding)
        self.absolute = _form_scores(names, [base.lower, base.upper], [strength.lower, strength.upper])
        inputs: dict[str, Hashable] = {
            name: np.array([snapshot.credal[row], *snapshot.elicited.get(name, ())]).tobytes()
            for name, row in zip(names, known, strict=True)
        }
        self.by_form = {ABSOLUTE: self.absolute, CREDAL_SETS: self.absolute._replace(identity=inputs)}
        base_scores, strength_scores = scores(base, len(snapshot.agents)), scores(strength, len(snapshot.agents))
        for criterion in CRITERIA:
            self.by_form[criterion] = _form_scores(names, [base_scores.by(criterion)], [strength_scores.by(criterion)])

    def describe(self, arguments: tuple[str, ...], form: str) -> str:
        """The numbers of some arguments and of their supporters, in words."""

        def shown(bounds: Values, score: Values) -> str:
            interval = "[{:.6g}, {:.6g}]".format(*bounds)
            return f"{interval}, {CRITERION_NAMES[form]} {score[0]:.6g}" if form in CRITERIA else interval

        bounds, own = self.absolute, self.by_form[form]
        named = dict.fromkeys([*arguments, *(b for a in arguments for b in sorted(self.supporters[a]))])
        return " ".join(
            f"{a}, supported by {', '.join(sorted(self.supporters[a])) or 'nothing'}, has base score "
            f"{shown(bounds.base[a], own.base[a])} and strength {shown(bounds.strength[a], own.strength[a])}."
            for a in named
            if a in self.supporters
        )


def _form_scores(names: list[str], base_columns: list[Floats], strength_columns: list[Floats]) -> FormScores:
    base = dict(zip(names, map(tuple, np.transpose(base_columns).tolist()), strict=True))
    strength = dict(zip(names, map(tuple, np.transpose(strength_columns).tolist()), strict=True))
    return FormScores(base, strength, {name: _rounded(values) for name, values in base.items()})


def minimality(scored: ScoredSnapshot, form: str) -> Iterator[Case]:
    """With no supporter, the strength is the base score."""
    for a, supporters in scored.supporters.items():
        if not supporters:
            yield Case(_same(scored.absolute.base[a], scored.absolute.strength[a]), (a,))


def strengthening(scored: ScoredSnapshot, form: str) -> Iterator[Case]:
    """A supporter that scores above an argument's base score raises that score, unless it is 1."""
    base, strength, _ = scored.by_form[form]
    for a, supporters in scored.supporters.items():
        if base[a][0] < 1 - MARGIN and any(strength[b][0] > base[a][0] + MARGIN for b in supporters):
            yield Case(strength[a][0] > base[a][0] + TOLERANCE, (a,))


def strengthening_soundness(scored: ScoredSnapshot, form: str) -> Iterator[Case]:
    """A score rises above the base score's only with a supporter that scores above 0."""
    base, strength, _ = scored.by_form[form]
    for a, supporters in scored.supporters.items():
        if strength[a][0] > base[a][0] + MARGIN:
            yield Case(any(strength[b][0] > 0 for b in supporters), (a,))


def equivalence(scored: ScoredSnapshot, form: str) -> Iterator[Case]:
    """Equal base scores, and supporters that match one to one in strength, give equal strengths."""
    _, strength, identity = scored.by_form[form]
    first: dict[Hashable, str] = {}
    for b, supporters in scored.supporters.items():
        # Theorem 3 asks for the very same supporters.
        support = supporters if form == CREDAL_SETS else tuple(sorted(_rounded(strength[c]) for c in supporters))
        if (a := first.setdefault((identity[b], support), b)) != b:
            yield Case(_same(strength[a], strength[b]), (a, b))


def dummy(scored: ScoredSnapshot, form: str) -> Iterator[Case]:
    """One more supporter, of strength 0, changes nothing."""
    _, strength, identity = scored.by_form[form]
    for a, b, extra in _one_more_supporter(scored, identity):
        if not any(_rounded(strength[extra])):
            yield Case(_same(strength[a], strength[b]), (a, b))


def counting(scored: ScoredSnapshot, form: str) -> Iterator[Case]:
    """One more supporter, not of strength [0, 0], raises the score, unless the strength is already [1, 1]."""
    strength, absolute = scored.by_form[form].strength, scored.absolute
    for a, b, extra in _one_more_supporter(scored, absolute.identity):
        if not _same(absolute.strength[a], (1, 1)) and not _same(absolute.strength[extra], (0, 0)):
            yield Case(strength[b][0] > strength[a][0] + TOLERANCE, (a, b))


class Axiom(NamedTuple):
    """An axiom's cases, and the forms in which the paper states it."""

    cases: Callable[[ScoredSnapshot, str], Iterator[Case]]
    forms: tuple[str, ...]


AXIOMS = {
    "minimality": Axiom(minimality, (ABSOLUTE,)),
    "strengthening": Axiom(strengthening, CRITERIA),
    "strengthening-soundness": Axiom(strengthening_soundness, CRITERIA),
    "equivalence": Axiom(equivalence, (*CRITERIA, ABSOLUTE, CREDAL_SETS)),
    "dummy": Axiom(dummy, (*CRITERIA, ABSOLUTE, CREDAL_SETS)),
    "counting": Axiom(counting, CRITERIA),
}


def _one_more_supporter(scored: ScoredSnapshot, identity: dict[str, Hashable]) -> Iterator[tuple[str, str, str]]:
    """Each a and b with the same base score, where b has a's supporters and one more."""
    alike = defaultdict(list)
    for a, supporters in scored.supporters.items():
        alike[identity[a], supporters].append(a)
    for b, supporters in scored.supporters.items():
        for extra in sorted(supporters):
            yield from ((a, b, extra) for a in alike.get((identity[b], supporters - {extra}), ()))


def _rounded(values: Values) -> Values:
    return tuple(round(value, DECIMALS) for value in values)


def _same(one: Values, other: Values) -> bool:
    return all(abs(x - y) <= MARGIN for x, y in zip(one, other, strict=True))
