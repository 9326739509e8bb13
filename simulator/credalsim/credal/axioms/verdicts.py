"""What some snapshots say about each axiom, and the class of semantics that this suggests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from credalsim.credal.axioms.shrinking import shrink
from credalsim.credal.axioms.statements import ABSOLUTE, AXIOMS, CRITERIA, ScoredSnapshot
from credalsim.credal.snapshot import Snapshot
from credalsim.deadline import Deadline
from credalsim.words import counted


@dataclass
class Verdict:
    """What the checks found for one form of one axiom. `str()` says it in words.

    Attributes
    ----------
    axiom
        `minimality`, `strengthening`, `strengthening-soundness`, `equivalence`, `dummy` or `counting`.
    form
        What is compared: the score by `prec`, `loca` or `comb`; the whole interval, for `absolute`; or each agent's
        opinion too, for `credal-sets`.
    cases, violations
        How often the premise held, and in how many of those cases the conclusion failed.
    counterexample
        The first violation, cut down to a few arguments and agents, or None.
    description
        Its numbers, in words.

    Examples
    --------
    >>> import credalsim
    >>> verdict = credalsim.check_axioms({"arguments": ["a", "b"], "agents": {"all": {"count": 1}}}).verdicts[0]
    >>> print(verdict.axiom, verdict.stands, verdict)
    minimality True no counterexample in 2 cases where the premise held
    """

    axiom: str
    form: str
    cases: int = 0
    violations: int = 0
    counterexample: Snapshot | None = None
    description: str = ""

    @property
    def stands(self) -> bool:
        """Whether the premise held at least once, and the conclusion never failed."""
        return self.cases > 0 and not self.violations

    def __str__(self) -> str:
        if self.violations:
            return "violated"
        if self.cases:
            return f"no counterexample in {counted(self.cases, 'case')} where the premise held"
        return "premise never held"

    def check(self, snapshot: Snapshot, scored: ScoredSnapshot) -> None:
        """Count one more snapshot's cases, and keep a counterexample if it is the first."""
        for holds, arguments in AXIOMS[self.axiom].cases(scored, self.form):
            self.cases += 1
            self.violations += not holds
            if not holds and self.counterexample is None:
                self.counterexample = shrink(snapshot, arguments, lambda s: bool(self._violation(ScoredSnapshot(s))))
                small = ScoredSnapshot(self.counterexample)
                self.description = small.describe(self._violation(small), self.form)

    def _violation(self, scored: ScoredSnapshot) -> tuple[str, ...]:
        """The arguments of the first case that fails, or none."""
        return next((case.arguments for case in AXIOMS[self.axiom].cases(scored, self.form) if not case.holds), ())


def check_snapshots(snapshots: Iterable[Snapshot]) -> list[Verdict]:
    """A verdict on each form of each axiom, over all the snapshots."""
    verdicts = [Verdict(name, form) for name, axiom in AXIOMS.items() for form in axiom.forms]
    deadline = Deadline("the search for counterexamples", unit="frameworks")
    for snapshot in snapshots:
        scored = ScoredSnapshot(snapshot)
        for verdict in verdicts:
            verdict.check(snapshot, scored)
        deadline.found += 1
        deadline.check()
    return verdicts


def classes(verdicts: Sequence[Verdict]) -> list[str]:
    """Paper 2's classes, taking an axiom as fulfilled where its premise held and nothing violated it."""
    absolute, by_prec, by_loca, by_comb = (
        {verdict.axiom for verdict in verdicts if verdict.form == form and verdict.stands}
        for form in (ABSOLUTE, *CRITERIA)
    )
    found = []
    if absolute == {"minimality", "equivalence", "dummy"}:
        found.append("absolute")
    elif by_prec and by_prec == by_loca:
        found.append("two-criteria")
    elif bool(by_prec) != bool(by_loca):
        found.append(f"one-criterion ({'PREC' if by_prec else 'LOCA'})")
    if by_comb and by_comb >= by_prec | by_loca:
        found.append("combined")
    return found
