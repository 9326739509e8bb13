"""Extensions under Dung's semantics, kept as a product over the parts that do not interact."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import NamedTuple

from credalsim.core.digraph import Digraph
from credalsim.core.extensions import sat
from credalsim.core.extensions.grounded import grounded_labels
from credalsim.core.extensions.search import Search
from credalsim.errors import InputError, Problem, TooManyExtensionsError, unknown


class Semantics(NamedTuple):
    search: Search | None
    contains_grounded: bool


SEMANTICS = {
    "conflict-free": Semantics(Search(sat.conflict_free, sat.all_sets, sat.conflict_free), contains_grounded=False),
    "admissible": Semantics(Search(sat.admissible, sat.all_sets, sat.admissible), contains_grounded=False),
    "complete": Semantics(Search(sat.complete, sat.all_sets, sat.complete), contains_grounded=True),
    "grounded": Semantics(None, contains_grounded=True),
    # Admissible sets that are maximal within a region conflict, so each lies in a preferred extension of its own.
    "preferred": Semantics(Search(sat.complete, sat.maximal_sets, sat.admissible), contains_grounded=True),
    "stable": Semantics(Search(sat.stable, sat.all_sets, sat.stable), contains_grounded=True),
}


@dataclass(frozen=True)
class Extensions:
    """Each extension is the common arguments plus one choice from every part."""

    common: frozenset[str]
    parts: Sequence[Sequence[Sequence[str]]]

    @property
    def count(self) -> int:
        """As `len`, but not limited to a machine word."""
        return prod(map(len, self.parts))

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[frozenset[str]]:
        return (self.common.union(*choices) for choices in product(*self.parts))

    def __repr__(self) -> str:
        return f"<Extensions: {self.count:,}>"


def find_extensions(ids: Sequence[str], attacks: Digraph, semantics: str, limit: int | None) -> Extensions:
    if semantics not in SEMANTICS:
        raise InputError(Problem("", unknown("semantics", semantics, SEMANTICS)))
    search, contains_grounded = SEMANTICS[semantics]
    labels = grounded_labels(attacks) if contains_grounded else ["undecided"] * len(ids)
    common = frozenset(name for name, label in zip(ids, labels, strict=True) if label == "in")
    if search is None:
        return Extensions(common, [])
    undecided = (argument for argument in attacks.nodes if labels[argument] == "undecided")

    parts: list[list[list[str]]] = []
    room, too_many = limit, False
    # Small parts come first: they are cheap, and they shrink what the large ones may add within the limit.
    for nodes in sorted(map(sorted, attacks.components(undecided)), key=len):
        choices = search.sets(attacks.subgraph(nodes), room)
        if choices is None:
            # Not refused yet: one later part with no stable extension would leave none at all.
            room, too_many = 0, True
        elif not choices:
            return Extensions(common, [[]])
        else:
            parts.append([[ids[nodes[member]] for member in choice] for choice in choices])
            room = None if room is None else room // len(choices)
    if too_many:
        raise TooManyExtensionsError(f"the framework has more than {limit:,} {semantics} extensions")
    return Extensions(common, parts)
