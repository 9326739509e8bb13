"""The disputes that the grounded extension leaves open, and the positions that can be taken in each."""

from collections.abc import Iterator, Sequence

from credalsim.argumentation.extensions.component import Component
from credalsim.deadline import Deadline

SEMANTICS_WITH_POSITIONS = ("complete", "preferred", "stable", "semi-stable")


class Dispute:
    """A connected part of what is left without the grounded extension and the arguments that it attacks.

    Attributes
    ----------
    arguments : tuple of str
        Its ids, in the framework's order.

    Examples
    --------
    >>> from credalsim import Framework
    >>> (dispute,) = Framework("abc", [("a", "b"), ("b", "a")]).extensions("complete").disputes()
    >>> dispute.arguments, sorted(map(sorted, dispute.positions()))
    (('a', 'b'), [[], ['a'], ['b']])
    """

    def __init__(self, component: Component, deadline: Deadline) -> None:
        self.arguments = tuple(component.ids)
        self._component, self._deadline = component, deadline

    def __repr__(self) -> str:
        return f"<Dispute over {len(self.arguments):,} arguments>"

    def positions(self) -> Iterator[frozenset[str]]:
        """Yield its extensions as a framework of its own, as they are found.

        Yields
        ------
        frozenset of str
            The members of a position. Under `stable` there may be no position.
        """
        self._deadline.restart()
        for mask in self._component.extensions.masks():
            yield frozenset(self._component.named(mask))


class Disputes:
    """A framework's disputes under one semantics. Iteration gives them in the order of their first arguments.

    Each extension is `grounded` with one position from every dispute. So if one dispute has no position there is no
    extension, although the others keep their positions: ask `has_extension` before presenting those as tenable.

    Attributes
    ----------
    grounded : frozenset of str
        The grounded extension.

    Examples
    --------
    >>> from credalsim import Framework
    >>> disputes = Framework("abc", [("a", "b"), ("b", "a"), ("c", "c")]).extensions("stable").disputes()
    >>> [len(list(dispute.positions())) for dispute in disputes], disputes.has_extension()
    ([2, 0], False)
    """

    def __init__(self, grounded: frozenset[str], components: Sequence[Component], deadline: Deadline) -> None:
        self.grounded = grounded
        self._components, self._deadline = components, deadline
        self._disputes = [Dispute(component, deadline) for component in components]

    def __iter__(self) -> Iterator[Dispute]:
        return iter(self._disputes)

    def __len__(self) -> int:
        return len(self._disputes)

    def has_extension(self) -> bool:
        """Find whether every dispute has a position.

        Returns
        -------
        bool
            False only under `stable`.
        """
        self._deadline.restart()
        return all(component.extensions.first is not None for component in self._components)

    def exceeds(self, limit: int) -> bool:
        """Find whether the disputes have more positions between them than a limit, without counting far past it.

        Parameters
        ----------
        limit
            The greatest total that does not exceed it.

        Returns
        -------
        bool
            True if the sum over the disputes is greater than `limit`.
        """
        self._deadline.restart()
        for component in self._components:
            count = component.extensions.count_up_to(limit)
            if count is None:
                return True
            limit -= count
        return False
