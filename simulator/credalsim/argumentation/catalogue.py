"""The sets whose bounds a run follows: extensions and tracked sets, with their labels."""

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from credalsim.argumentation.extensions.product import Extensions
from credalsim.argumentation.framework import Framework, natural_key
from credalsim.errors import CredalsimWarning, TimeLimitError, TooManyExtensionsError
from credalsim.words import counted

TRACKED, NO_EXTENSION, UNKNOWN = "tracked", "no extension", "unknown"
TIME_ADVICE = "`limits.seconds` sets that limit, and with `partial` a run goes on with what was found"
# By whether an argument is in some extension, and whether in all.
STATUSES: dict[tuple[bool | None, bool | None], str] = {
    (False, False): "rejected",
    (True, False): "credulous",
    (True, True): "sceptical",
    (False, True): NO_EXTENSION,
    (None, None): UNKNOWN,
}


class Acceptance(NamedTuple):
    """Whether an argument is in some extension of a semantics, and whether in all. None if the time ran out."""

    semantics: str
    argument: str
    credulous: bool | None
    sceptical: bool | None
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

    @property
    def partial(self) -> list[str]:
        """The semantics whose list of extensions is cut short."""
        return [name for name, solution in self.solutions.items() if solution.is_partial]


def in_label_order(framework: Framework, sets: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    """Largest first, and then by their ids."""
    place = dict(zip(framework.arguments, framework.id_order.tolist(), strict=True))
    return sorted(sets, key=lambda members: (-len(members), sorted(map(place.__getitem__, members))))


def acceptance(framework: Framework, semantics: str, extensions: Extensions) -> list[Acceptance]:
    """In the order of the ids."""
    known = extensions.acceptance()
    rows = []
    for argument in sorted(framework.arguments, key=natural_key):
        in_some, in_all = known[argument] or (None, None)
        rows.append(Acceptance(semantics, argument, in_some, in_all, STATUSES[in_some, in_all]))
    return rows


class ExtensionSolver:
    """Lists the extensions of each attack graph that it is given, once.

    Parameters
    ----------
    semantics
        Their names.
    limit
        The most extensions that one semantics may have.
    partial
        How many to list past that limit. With None they are refused, and so is a search that runs out of time.
    time_limit
        In seconds, for each search.
    """

    def __init__(self, semantics: Sequence[str], limit: int, partial: int | None, time_limit: float | None) -> None:
        self._semantics, self._partial, self._time_limit = semantics, partial, time_limit
        self._limit = max(limit, partial or 0)
        self._solved: dict[Hashable, dict[str, Solution]] = {}

    def solve(self, framework: Framework, step: int) -> dict[str, Solution]:
        """Each semantics' solution. `step` is for messages."""
        graph = frozenset(framework.arguments), frozenset(link[:2] for link in framework.attacks)
        if graph not in self._solved:
            if self._partial:
                # Which sets the search meets first must not depend on the order of a file.
                framework = Framework(sorted(graph[0]), sorted(graph[1]))
            when = f"from step {step}, " if step else ""
            try:
                self._solved[graph] = {name: self._solution(framework, name, when) for name in self._semantics}
            except TimeLimitError as error:
                raise TimeLimitError(f"{when}{error}; {TIME_ADVICE}") from None
        return self._solved[graph]

    def _solution(self, framework: Framework, semantics: str, when: str) -> Solution:
        extensions = framework.extensions(semantics, time_limit=self._time_limit)
        try:
            sets, is_partial = self._listed(extensions, semantics, when)
        except TimeLimitError as error:
            if self._partial is None:
                raise
            # This comes first, since it may meet extensions that the listing did not reach.
            rows = acceptance(framework, semantics, extensions)
            if any(row.status == NO_EXTENSION for row in rows):
                return Solution([], False, rows)
            sets, is_partial = extensions.found_so_far(self._partial), True
            followed = f"a partial list of {len(sets):,}" if sets else "none, though there may be some"
            _warn(f"{when}{error} (`limits.seconds`); the run follows {followed}, and a rerun may find more or fewer")
        else:
            rows = acceptance(framework, semantics, extensions)
        if unknown := sum(row.status == UNKNOWN for row in rows):
            _warn(
                f"{when}the {semantics} status of {counted(unknown, 'argument')} is unknown, because the search took "
                f"longer than {self._time_limit:g} s (`limits.seconds`); a rerun may settle more or fewer"
            )
        return Solution(in_label_order(framework, sets), is_partial, rows)

    def _listed(self, extensions: Extensions, semantics: str, when: str) -> tuple[list[frozenset[str]], bool]:
        """The extensions to follow, and whether there are others."""
        if not extensions.exceeds(self._limit):
            return list(extensions), False
        excess = f"{when}the framework has more than {self._limit:,} {semantics} extensions"
        if self._partial is None:
            raise TooManyExtensionsError(
                f"{excess}, and each would be bounded at every step. Raise `limits.extensions` (for example "
                f"--set limits.extensions={10 * self._limit}), choose `semantics` with fewer (grounded has one), "
                "name the sets that matter under `track`, or follow some of them with --set partial=100."
            )
        sets = extensions.sample(self._partial)
        _warn(f"{excess}; the run follows a partial list of {self._partial:,}, and ranks only those")
        return sets, True


def _warn(message: str) -> None:
    warnings.warn(message, CredalsimWarning, stacklevel=3)


def catalogue_of(
    framework: Framework,
    solutions: Mapping[str, Solution],
    tracked: Mapping[str, frozenset[str]],
    labels: dict[frozenset[str], str],
) -> Catalogue:
    """The sets to follow on one graph. A tracked set is listed while its members are all there and conflict-free.

    `labels` gains one for each new extension, so that a set keeps its label for a whole run.
    """
    last_number = int(next(reversed(labels.values()), "E0").removeprefix("E"))
    unused = (f"E{number}" for number in count(last_number + 1) if f"E{number}" not in tracked)
    for solution in solutions.values():
        labels.update((members, next(unused)) for members in solution.sets if members not in labels)
    sections = {name: {labels[members]: members for members in own.sets} for name, own in solutions.items()}
    sections[TRACKED] = {
        label: members
        for label, members in tracked.items()
        if members <= framework.index.keys() and not any(a in members and b in members for a, b, _ in framework.attacks)
    }
    catalogue = Catalogue([], {}, {}, solutions)
    for name, sets in sections.items():
        if sets:
            catalogue.rows[name] = slice(len(catalogue.labels), len(catalogue.labels) + len(sets))
            catalogue.labels.extend(sets)
            catalogue.members.update(sets)
    return catalogue
