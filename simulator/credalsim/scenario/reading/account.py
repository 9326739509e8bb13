"""What a reader made of a user's file, so that nothing is assumed or dropped in silence."""

import unicodedata
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

from credalsim.errors import CredalsimWarning
from credalsim.words import listed


@dataclass
class Account:
    read: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def extend(self, other: "Account") -> None:
        self.read += other.read
        self.assumed += other.assumed
        self.left_out += other.left_out

    def note_look_alikes(self, names: Iterable[str]) -> None:
        """Where a table names things by using them, a slip of the hand makes a new one."""
        first: dict[str, str] = {}
        plain = ((unicodedata.normalize("NFKC", name).casefold().rstrip(".,;:!"), name) for name in names)
        if pairs := [f"{first[key]} and {name}" for key, name in plain if first.setdefault(key, name) != name]:
            self.assumed.append(f"names that look alike are different: {listed(pairs, 5)}")

    def lines(self, with_read: bool = True) -> list[str]:
        sections = {"Read": self.read * with_read, "Assumed": self.assumed, "Left out": self.left_out}
        return [f"{title}: {line}." for title, lines in sections.items() for line in dict.fromkeys(lines)]

    def warn(self, source: str) -> None:
        for line in self.lines(with_read=False):
            warnings.warn(f"{source}: {line[0].lower()}{line[1:]}".removeprefix(": "), CredalsimWarning, stacklevel=4)
