"""What some snapshots say about each axiom, and the class of semantics that this suggests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from credalsim.credal.axioms.examples import cut_down
from credalsim.credal.axioms.statements import ABSOLUTE, AXIOMS, CRITERIA, Facts
from credalsim.credal.snapshot import Snapshot
from credalsim.deadline import Deadline
from credalsim.words import counted


@dataclass
class Verdict:
    axiom: str
    form: str
    cases: int = 0
    """Those in which the premise held."""
    violations: int = 0
    counterexample: Snapshot | None = None
    account: str = ""

    @property
    def stands(self) -> bool:
        return self.cases > 0 and not self.violations

    def __str__(self) -> str:
        if self.violations:
            return "violated"
        if self.cases:
            return f"no counterexample in {counted(self.cases, 'case')} where the premise held"
        return "premise never held"

    def hear(self, snapshot: Snapshot, facts: Facts) -> None:
        for holds, arguments in AXIOMS[self.axiom].cases(facts, self.form):
            self.cases += 1
            self.violations += not holds
            if not holds and self.counterexample is None:
                self.counterexample = cut_down(snapshot, arguments, lambda smaller: bool(self._breach(Facts(smaller))))
                small = Facts(self.counterexample)
                self.account = small.describe(self._breach(small), self.form)

    def _breach(self, facts: Facts) -> tuple[str, ...]:
        return next((case.arguments for case in AXIOMS[self.axiom].cases(facts, self.form) if not case.holds), ())


def judge(snapshots: Iterable[Snapshot]) -> list[Verdict]:
    verdicts = [Verdict(name, form) for name, axiom in AXIOMS.items() for form in axiom.forms]
    deadline = Deadline("the search for counterexamples", unit="frameworks")
    for snapshot in snapshots:
        facts = Facts(snapshot)
        for verdict in verdicts:
            verdict.hear(snapshot, facts)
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
