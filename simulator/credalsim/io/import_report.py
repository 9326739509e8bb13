"""What a reader made of a user's file, so that nothing is assumed or dropped in silence."""

import unicodedata
import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from credalsim.errors import CredalsimWarning
from credalsim.words import listed


@dataclass
class ImportReport:
    """Sentences, without their final stops.

    Attributes
    ----------
    read, assumed, left_out
        Of the files.
    chosen
        What `import` assumed in choosing a key. The key itself is the record, and may be changed, so no run keeps this.
    stated
        What the scenario's own keys say of a file. That needs no warning, but a run keeps it.
    """

    read: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)
    stated: list[str] = field(default_factory=list)

    def extend(self, other: ImportReport) -> None:
        """Add another report's sentences."""
        for name, sentences in vars(self).items():
            sentences += getattr(other, name)

    def note_look_alikes(self, names: Iterable[str]) -> None:
        """Note names that differ only in case or final punctuation, since a slip of the hand makes a new name."""
        first: dict[str, str] = {}
        pairs = []
        for name in names:
            earlier = first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip(".,;:!"), name)
            if earlier != name:
                pairs.append(f"{earlier} and {name}")
        if pairs:
            self.assumed.append(f"names that look alike are different: {listed(pairs, 5)}")

    def lines(self, with_read: bool = True) -> list[str]:
        """The sentences for the user who is having the files read."""
        return _titled(self.read if with_read else [], [*self.assumed, *self.chosen], self.left_out)

    def notes(self) -> list[str]:
        """The sentences that a run keeps, for whoever reads its results."""
        return _titled([], [*self.assumed, *self.stated], self.left_out)

    def warn(self, source: str, known: Collection[str] = ()) -> None:
        """Warn of all that was assumed or left out, but for the lines that are already `known`."""
        for line in self.lines(with_read=False):
            if line not in known:
                message = f"{source}: {line[0].lower()}{line[1:]}".removeprefix(": ")
                warnings.warn(message, CredalsimWarning, stacklevel=4)


def _titled(read: list[str], assumed: list[str], left_out: list[str]) -> list[str]:
    sections = {"Read": read, "Assumed": assumed, "Left out": left_out}
    return [f"{title}: {line}." for title, lines in sections.items() for line in dict.fromkeys(lines)]
