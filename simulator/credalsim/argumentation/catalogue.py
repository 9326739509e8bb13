"""The sets whose bounds a run follows: extensions and tracked sets, with their labels."""

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from credalsim.argumentation.extensions.product import Extensions
from credalsim.argumentation.framework import Framework, natural_key
from credalsim.errors import CredalsimWarning, TimeLimitError, TooManyExtensionsError

TRACKED = "tracked"


class Acceptance(NamedTuple):
    semantics: str
    argument: str
    credulous: bool
    sceptical: bool
    status: str


class Solution(NamedTuple):
    """Of one semantics. The acceptance is over all the extensions, even where the list is partial."""

    sets: list[frozenset[str]]
    is_partial: bool
    acceptance: list[Acceptance]


class Catalogue(NamedTuple):
    """One row per semantics and set, for one framework."""

    labels: list[str]
    rows: dict[str, slice]
    members: dict[str, frozenset[str]]
    solutions: Mapping[str, Solution]

    @property
    def semantics(self) -> list[str]:
        """The semantics of each row."""
        return [name for name, rows in self.rows.items() for _ in range(rows.start, rows.stop)]


def in_label_order(framework: Framework, sets: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    """Largest first, and then by their ids."""
    place = dict(zip(framework.arguments, framework.id_order.tolist(), strict=True))
    return sorted(sets, key=lambda members: (-len(members), sorted(map(place.__getitem__, members))))


def acceptance(framework: Framework, semantics: str, extensions: Extensions) -> list[Acceptance]:
    """In the order of the ids."""
    credulous, sceptical = extensions.credulous, extensions.sceptical
    statuses = ("rejected", "credulous"), ("no extension", "sceptical")
    return [
        Acceptance(semantics, a, a in credulous, a in sceptical, statuses[a in sceptical][a in credulous])
        for a in sorted(framework.arguments, key=natural_key)
    ]


class Cataloguer:
    """Follows a changing framework. An attack graph is solved once, and a set keeps its label for the whole run."""

    def __init__(
        self,
        tracked: Mapping[str, frozenset[str]],
        semantics: Sequence[str],
        limit: int,
        partial: int | None,
        time_limit: float | None,
        solved: dict[Hashable, dict[str, Solution]],
    ) -> None:
        """`solved` is filled as graphs are met, and may come from a run with the same settings."""
        self._semantics, self._tracked, self._solved = semantics, tracked, solved
        self._limit, self._partial, self._time_limit = max(limit, partial or 0), partial, time_limit
        self._label_of: dict[frozenset[str], str] = {}
        self._last_number = 0

    def solve(self, framework: Framework, step: int) -> dict[str, Solution]:
        graph = frozenset(framework.arguments), frozenset(link[:2] for link in framework.attacks)
        if graph not in self._solved:
            if self._partial:
                # Which sets the search meets first must not depend on the order of a file.
                framework = Framework(sorted(graph[0]), sorted(graph[1]))
            when = f"from step {step}, " if step else ""
            try:
                self._solved[graph] = {name: self._solution(framework, name, when) for name in self._semantics}
            except TimeLimitError as error:
                raise TimeLimitError(f"{when}{error}; `limits.seconds` sets that limit") from None
        return self._solved[graph]

    def _solution(self, framework: Framework, semantics: str, when: str) -> Solution:
        extensions = framework.extensions(semantics, time_limit=self._time_limit)
        sets: Iterable[frozenset[str]] = extensions
        if is_partial := extensions.exceeds(self._limit):
            excess = f"{when}the framework has more than {self._limit:,} {semantics} extensions"
            if self._partial is None:
                raise TooManyExtensionsError(
                    f"{excess}, and each would be bounded at every step. Raise `limits.extensions` (for example "
                    f"--set limits.extensions={10 * self._limit}), choose `semantics` with fewer (grounded has one), "
                    "name the sets that matter under `track`, or follow some of them with --set partial=100."
                )
            message = f"{excess}; the run follows a partial list of {self._partial:,}, and ranks only those"
            warnings.warn(message, CredalsimWarning, stacklevel=2)
            sets = extensions.sample(self._partial)
        return Solution(in_label_order(framework, sets), is_partial, acceptance(framework, semantics, extensions))

    def catalogue(self, framework: Framework, step: int) -> Catalogue:
        """A tracked set is listed while its members are all there and it is conflict-free."""
        solutions = self.solve(framework, step)
        sections = {name: {self._label(s): s for s in solution.sets} for name, solution in solutions.items()}
        sections[TRACKED] = {
            label: members
            for label, members in self._tracked.items()
            if members <= framework.index.keys()
            and not any(a in members and b in members for a, b, _ in framework.attacks)
        }
        catalogue = Catalogue([], {}, {}, solutions)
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
