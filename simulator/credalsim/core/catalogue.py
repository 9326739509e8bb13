"""The sets whose bounds a run follows: extensions and tracked sets, with their labels."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from credalsim.core.framework import Framework
from credalsim.errors import TooManyExtensionsError

TRACKED = "tracked"


class Catalogue(NamedTuple):
    """One row per semantics and set, for one framework."""

    labels: list[str]
    rows: dict[str, slice]
    members: dict[str, frozenset[str]]

    @property
    def semantics(self) -> list[str]:
        """The semantics of each row."""
        return [name for name, rows in self.rows.items() for _ in range(rows.start, rows.stop)]


def in_label_order(framework: Framework, sets: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    """Largest first, and then by their ids."""
    place = dict(zip(framework.arguments, framework.id_order.tolist(), strict=True))
    return sorted(sets, key=lambda members: (-len(members), sorted(map(place.__getitem__, members))))


class Cataloguer:
    """Follows a changing framework. An attack graph is solved once, and a set keeps its label for the whole run."""

    def __init__(self, semantics: Sequence[str], tracked: Mapping[str, frozenset[str]], limit: int) -> None:
        self._semantics, self._tracked, self._limit = semantics, tracked, limit
        self._solved: dict[Hashable, dict[str, list[frozenset[str]]]] = {}
        self._label_of: dict[frozenset[str], str] = {}
        self._last_number = 0

    def solve(self, framework: Framework, step: int) -> dict[str, list[frozenset[str]]]:
        graph = frozenset(framework.arguments), frozenset(link[:2] for link in framework.attacks)
        if graph not in self._solved:
            try:
                found = {name: framework.extensions(name, self._limit) for name in self._semantics}
            except TooManyExtensionsError as error:
                raise TooManyExtensionsError(
                    f"{f'from step {step}, ' if step else ''}{error}, and each would be bounded at every step. Raise "
                    f"`limits.extensions` (for example --set limits.extensions={10 * self._limit}), choose "
                    "`semantics` with fewer (grounded has one), or name the sets that matter under `track`."
                ) from None
            self._solved[graph] = {name: in_label_order(framework, sets) for name, sets in found.items()}
        return self._solved[graph]

    def catalogue(self, framework: Framework, step: int) -> Catalogue:
        """A tracked set is listed while its members are all there and it is conflict-free."""
        sections = {name: {self._label(s): s for s in sets} for name, sets in self.solve(framework, step).items()}
        sections[TRACKED] = {
            label: members
            for label, members in self._tracked.items()
            if members <= framework.index.keys()
            and not any(a in members and b in members for a, b, _ in framework.attacks)
        }
        catalogue = Catalogue([], {}, {})
        for name, sets in sections.items():
            if sets:
                catalogue.rows[name] = slice(len(catalogue.labels), len(catalogue.labels) + len(sets))
                catalogue.labels.extend(sets)
                catalogue.members.update(sets)
        return catalogue

    def _label(self, members: frozenset[str]) -> str:
        while members not in self._label_of:
            self._last_number += 1
            if f"E{self._last_number}" not in self._tracked:
                self._label_of[members] = f"E{self._last_number}"
        return self._label_of[members]
