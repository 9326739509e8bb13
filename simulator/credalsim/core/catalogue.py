"""The sets whose bounds a run follows: extensions and tracked sets, with their labels."""

from collections.abc import Mapping, Sequence
from itertools import count

from credalsim.core.framework import Framework
from credalsim.errors import TooManyExtensionsError

TRACKED = "tracked"


class Catalogue:
    """One row per semantics and set. A set has one label, whichever semantics it belongs to."""

    def __init__(
        self,
        framework: Framework,
        semantics: Sequence[str],
        tracked: Mapping[str, frozenset[str]],
        limit: int,
    ) -> None:
        place = dict(zip(framework.arguments, framework.id_order.tolist(), strict=True))
        fresh_labels = (label for number in count(1) if (label := f"E{number}") not in tracked)
        label_of: dict[frozenset[str], str] = {}
        self.labels: list[str] = []
        self.rows: dict[str, slice] = {}

        try:
            found = {name: framework.extensions(name, limit) for name in semantics}
        except TooManyExtensionsError as error:
            raise TooManyExtensionsError(
                f"{error}, and each would be bounded at every step. Raise `limits.extensions` (for example "
                f"--set limits.extensions={10 * limit}), choose `semantics` with fewer (grounded has one), "
                "or name the sets that matter under `track`."
            ) from None
        for name, extensions in found.items():
            ordered = sorted(extensions, key=lambda members: (-len(members), sorted(map(place.__getitem__, members))))
            for members in ordered:
                if members not in label_of:
                    label_of[members] = next(fresh_labels)
            self._add(name, [label_of[members] for members in ordered])
        self._add(TRACKED, list(tracked))
        self.members = {label: members for members, label in label_of.items()} | dict(tracked)

    def _add(self, semantics: str, labels: list[str]) -> None:
        if labels:
            self.rows[semantics] = slice(len(self.labels), len(self.labels) + len(labels))
            self.labels += labels

    @property
    def semantics(self) -> list[str]:
        """The semantics of each row."""
        return [name for name, rows in self.rows.items() for _ in range(rows.start, rows.stop)]
