"""The sets whose bounds a run follows: extensions and tracked sets, with their labels."""

import warnings
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from math import prod
from typing import NamedTuple

from credalsim.argumentation.extensions.disputes import SEMANTICS_WITH_POSITIONS
from credalsim.argumentation.extensions.product import Extensions
from credalsim.argumentation.framework import Framework, natural_key
from credalsim.errors import CredalsimWarning, TimeLimitError, TooManyExtensionsError
from credalsim.words import counted

TRACKED, NO_EXTENSION, UNKNOWN = "tracked", "no extension", "unknown"
EXTENSION, DISPUTE, POSITION = "E", "D", "P"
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


class DisputedSets(NamedTuple):
    """One dispute under one semantics."""

    arguments: frozenset[str]
    positions: list[frozenset[str]]


class Position(NamedTuple):
    """The labels of one row of the positions table."""

    semantics: str
    dispute: str
    label: str


class Solution(NamedTuple):
    """Of one semantics. The acceptance is over all the extensions, even where the list is partial."""

    sets: list[frozenset[str]]
    is_partial: bool
    acceptance: list[Acceptance]
    disputes: Sequence[DisputedSets] = ()

    @property
    def total(self) -> int | None:
        """How many extensions there are, listed or not, if that is known."""
        if self.disputes:
            return prod(len(dispute.positions) for dispute in self.disputes)
        return None if self.is_partial else len(self.sets)


class Catalogue(NamedTuple):
    """One row per semantics and set, for one framework."""

    labels: list[str]
    rows: dict[str, slice]
    members: dict[str, frozenset[str]]
    solutions: Mapping[str, Solution]
    disputes: list[DisputedSets]
    positions: list[Position]
    """Those of each of the disputes in turn."""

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
    return _in_order(sets, place)


def _in_order(sets: Iterable[frozenset[str]], place: Mapping[str, int]) -> list[frozenset[str]]:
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
        has_positions = semantics in SEMANTICS_WITH_POSITIONS
        disputes: list[DisputedSets] = []
        try:
            are_too_many = extensions.exceeds(self._limit)
            disputes = self._disputes(framework, extensions, are_too_many) if has_positions else []
            sets = self._some(extensions, semantics, disputes, when) if are_too_many else list(extensions)
            is_partial = are_too_many and self._partial is not None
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
        return Solution(in_label_order(framework, sets), is_partial, rows, disputes)

    def _disputes(self, framework: Framework, extensions: Extensions, are_too_many: bool) -> list[DisputedSets]:
        """In the order of their first ids, or none if their positions pass the limit too."""
        disputes = extensions.disputes()
        if are_too_many and (len(disputes) == 1 or disputes.exceeds(self._limit)):
            return []
        place = dict(zip(framework.arguments, framework.id_order.tolist(), strict=True))
        in_order = sorted(disputes, key=lambda dispute: min(map(place.__getitem__, dispute.arguments)))
        return [DisputedSets(frozenset(own.arguments), _in_order(own.positions(), place)) for own in in_order]

    def _some(
        self, extensions: Extensions, semantics: str, disputes: Sequence[DisputedSets], when: str
    ) -> list[frozenset[str]]:
        """The extensions to follow, where there are too many for all."""
        excess = f"{when}the framework has more than {self._limit:,} {semantics} extensions"
        if self._partial is not None:
            sets = extensions.sample(self._partial)
            _warn(f"{excess}; the run follows a partial list of {self._partial:,}, and ranks only those")
            return sets
        if not disputes:
            raise TooManyExtensionsError(
                f"{excess}, and each would be bounded at every step. Raise `limits.extensions` (for example "
                f"--set limits.extensions={10 * self._limit}), choose `semantics` with fewer (grounded has one), "
                "name the sets that matter under `track`, or follow some of them with --set partial=100."
            )
        positions = sum(len(dispute.positions) for dispute in disputes)
        _warn(
            f"{excess}; the run lists none, and follows the {positions:,} positions of its {len(disputes):,} disputes"
        )
        return []


def _warn(message: str) -> None:
    warnings.warn(message, CredalsimWarning, stacklevel=3)


class Labels:
    """Gives each extension, dispute and position a label, such as E1, which it keeps for a whole run."""

    def __init__(self, taken: Collection[str]) -> None:
        self._taken = set(taken)
        self._given: dict[tuple[str, Hashable], str] = {}
        self._last_numbers: Counter[str] = Counter()

    def of(self, letter: str, key: Hashable) -> str:
        """The label that the key has, or else the next that is free."""
        while (letter, key) not in self._given:
            self._last_numbers[letter] += 1
            if (label := f"{letter}{self._last_numbers[letter]}") not in self._taken:
                self._given[letter, key] = label
        return self._given[letter, key]


def catalogue_of(
    framework: Framework, solutions: Mapping[str, Solution], tracked: Mapping[str, frozenset[str]], labels: Labels
) -> Catalogue:
    """The sets to follow on one graph. A tracked set is listed while its members are all there and conflict-free."""
    sections = {name: {labels.of(EXTENSION, s): s for s in solution.sets} for name, solution in solutions.items()}
    sections[TRACKED] = {
        label: members
        for label, members in tracked.items()
        if members <= framework.index.keys() and not any(a in members and b in members for a, b, _ in framework.attacks)
    }
    catalogue = Catalogue([], {}, {}, solutions, [], [])
    for name, sets in sections.items():
        if sets:
            catalogue.rows[name] = slice(len(catalogue.labels), len(catalogue.labels) + len(sets))
            catalogue.labels.extend(sets)
            catalogue.members.update(sets)
    for name, solution in solutions.items():
        for dispute in (dispute for dispute in solution.disputes if dispute.positions):
            catalogue.disputes.append(dispute)
            for members in dispute.positions:
                # Each dispute has an empty position of its own.
                label = labels.of(POSITION, members or ("empty", dispute.arguments))
                catalogue.positions.append(Position(name, labels.of(DISPUTE, dispute.arguments), label))
                catalogue.members[label] = members
    return catalogue
