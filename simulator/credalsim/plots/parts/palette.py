"""Colours that colour-blind readers can tell apart, shared by the figures and the report."""

from collections.abc import Iterable
from itertools import cycle

# Paul Tol's muted scheme for arguments; Okabe and Ito's for everything else that needs telling apart.
ARGUMENTS = ("#332288", "#CC6677", "#117733", "#88CCEE", "#882255", "#DDCC77", "#44AA99", "#AA4499", "#999933")
SERIES = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
INK, GREY, LIGHT_GREY, FAINT = "#222222", "#555555", "#999999", "#E3E3E3"
STRENGTH, ATTACK, SUPPORT, HIGHLIGHT = "#555555", "#B2401A", "#0072B2", "#FFF3C4"


def argument_colours(arguments: Iterable[str]) -> dict[str, str]:
    """In the order in which they first come, so that one that is added changes no other's."""
    return dict(zip(dict.fromkeys(arguments), cycle(ARGUMENTS)))


def shaded(colour: str, by: float) -> str:
    """Toward white for a positive share, and toward black for a negative one.

    >>> shaded("#FF0000", 0.5), shaded("#FF0000", -0.5)
    ('#ff8080', '#800000')
    """
    goal = 255 if by > 0 else 0
    return "#" + bytes(round(part + abs(by) * (goal - part)) for part in bytes.fromhex(colour[1:])).hex()
