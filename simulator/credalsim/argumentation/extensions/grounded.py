"""The grounded labelling, in time linear in the attacks."""

from typing import Literal

from credalsim.argumentation.digraph import Digraph

Status = Literal["in", "out", "undecided"]


def grounded_labels(attacks: Digraph) -> list[Status]:
    """Accept what has no attacker left, reject what that attacks, and repeat (Dung 1995)."""
    labels: list[Status] = ["undecided"] * len(attacks.nodes)
    attackers_left = attacks.in_degrees()
    accepted = [argument for argument, left in enumerate(attackers_left) if not left]
    targets = attacks.targets if accepted else []
    for argument in accepted:
        labels[argument] = "in"
        for rejected in targets[argument]:
            if labels[rejected] == "out":
                continue
            labels[rejected] = "out"
            for defended in targets[rejected]:
                attackers_left[defended] -= 1
                if not attackers_left[defended]:
                    accepted.append(defended)
    return labels
