"""Extensions under Dung's semantics, kept as a product over the parts that do not interact."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from math import prod
from typing import NamedTuple

from credalsim.core.digraph import Digraph
from credalsim.core.extensions import sat
from credalsim.core.extensions.grounded import grounded_labels
from credalsim.errors import InputError, Problem, TooManyExtensionsError, unknown


class Semantics(NamedTuple):
    search: Callable[[Digraph], Iterator[list[int]]]
    contains_grounded: bool


SEMANTICS = {
    "conflict-free": Semantics(partial(sat.all_sets, sat.conflict_free), contains_grounded=False),
    "admissible": Semantics(partial(sat.all_sets, sat.admissible), contains_grounded=False),
    "complete": Semantics(partial(sat.all_sets, sat.complete), contains_grounded=True),
    "grounded": Semantics(lambda undecided: iter([[]]), contains_grounded=True),
    "preferred": Semantics(partial(sat.maximal_sets, sat.complete), contains_grounded=True),
    "stable": Semantics(partial(sat.all_sets, sat.stable), contains_grounded=True),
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
    undecided = (argument for argument in attacks.nodes if labels[argument] == "undecided")

    parts: list[list[list[str]]] = []
    count = 1
    # Small parts come first: they are cheap, and they shrink what the large ones may add within the limit.
    for nodes in sorted(map(sorted, attacks.components(undecided)), key=len):
        enough = None if limit is None else limit // count + 1
        choices = islice(search(attacks.subgraph(nodes)), enough)
        parts.append([[ids[nodes[member]] for member in choice] for choice in choices])
        count *= len(parts[-1])
        if not count:
            break
    # Not checked sooner: one later part with no stable extension brings the count back to 0.
    if limit is not None and count > limit:
        raise TooManyExtensionsError(f"the framework has more than {limit:,} {semantics} extensions")
    return Extensions(common, parts)
