"""What a majority accepts and rejects, and how much of what it accepts it can defend."""

import numpy as np

from credalsim._kernels.arrays import Flags, Ints, pack
from credalsim._kernels.compiled import kernel
from credalsim.argumentation.framework import Framework
from credalsim.credal.ranking import MOST_UNSEEN

VERDICTS = ("open", "accepted", "rejected")
OPEN, ACCEPTED, REJECTED = range(len(VERDICTS))
# So that 57 of 100 is not more than 0.57 of them.
SLACK = 1e-9


def verdicts(believers: Ints, doubters: Ints, holders: Ints, agents: int | Ints, threshold: float) -> Ints:
    """Each argument's verdict, as an index into `VERDICTS`.

    With n holders among m agents and h = min(4, m - n), a side wins if it numbers more than threshold * (n + h), or is
    all the agents. So two voters in a crowd decide nothing.

    Examples
    --------
    >>> found = verdicts(np.array([6, 2, 0]), np.array([4, 0, 10]), np.array([10, 2, 10]), agents=10, threshold=0.5)
    >>> [VERDICTS[verdict] for verdict in found]
    ['accepted', 'open', 'rejected']
    """
    to_exceed = np.minimum(threshold * (holders + np.minimum(MOST_UNSEEN, agents - holders)) + SLACK, agents - 0.5)
    return np.where(believers > to_exceed, ACCEPTED, np.where(doubters > to_exceed, REJECTED, OPEN))


def defended(framework: Framework, accepted: Flags) -> Flags:
    """For each row of accepted arguments, the admissible part that can be defended.

    Both ends of any attack between accepted arguments go. So does, again and again, each that has an attacker which
    none of those left attacks.

    Examples
    --------
    >>> chain = Framework(["a", "b", "c"], attacks=[("a", "b"), ("b", "c")])
    >>> defended(chain, np.array([[True, False, True], [False, False, True]])).tolist()
    [[True, False, True], [False, False, False]]
    """
    kept = accepted.copy()
    if framework.attacks:
        _keep_defended(*pack(framework.attack_graph.targets), accepted, kept)
    return kept


@kernel
def _keep_defended(starts: Ints, targets: Ints, accepted: Flags, kept: Flags) -> None:
    size = accepted.shape[1]
    attackers_kept, unanswered = np.empty(size, np.int64), np.empty(size, np.int64)
    for row in range(len(accepted)):
        for attacker in range(size):
            attackers_kept[attacker] = 0
            for target in targets[starts[attacker] : starts[attacker + 1]]:
                if accepted[row, attacker] and accepted[row, target]:
                    kept[row, attacker] = kept[row, target] = False
        for attacker in range(size):
            for target in targets[starts[attacker] : starts[attacker + 1]]:
                attackers_kept[target] += kept[row, attacker]

        # Whatever no kept argument attacks takes its targets with it, which may leave others unanswered.
        waiting = 0
        for argument in range(size):
            unanswered[waiting] = argument
            waiting += attackers_kept[argument] == 0
        while waiting:
            waiting -= 1
            attacker = unanswered[waiting]
            for lost in targets[starts[attacker] : starts[attacker + 1]]:
                if kept[row, lost]:
                    kept[row, lost] = False
                    for freed in targets[starts[lost] : starts[lost + 1]]:
                        attackers_kept[freed] -= 1
                        if attackers_kept[freed] == 0:
                            unanswered[waiting] = freed
                            waiting += 1
