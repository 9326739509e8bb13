"""For each argument, the Boolean function of what stands that says whether it is accepted, as a decision diagram."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import BooleanOperator, DDMemoryError

from credalsim.argumentation.strength.constellation.attacks import CERTAIN, Attackers, as_digraph, components_in_order
from credalsim.argumentation.strength.constellation.ordering import cut_cycles
from credalsim.deadline import Deadline

# OxiDD collects garbage, on a thread of its own, once it is nearly full. With room to spare that does not begin within
# the limit, so whether a graph passes the limit does not depend on timing.
SPARE_ROOM, SPARE_NODES = 1.25, 200_000


class Label(NamedTuple):
    """When an argument is `accepted`, and when it is `harmless`: rejected, or not standing. Else it is undecided."""

    accepted: BDDFunction
    harmless: BDDFunction


class Formulas:
    """Builds the diagrams of one graph in one order of its arguments.

    It raises `DDMemoryError` once it has made more than `max_nodes` nodes, counting those of intermediate results.
    """

    def __init__(self, attackers: Attackers, order: Sequence[int], max_nodes: int, deadline: Deadline) -> None:
        self._attackers, self._graph = attackers, as_digraph(attackers)
        self._order, self._max_nodes, self._deadline = order, max_nodes, deadline
        self._manager = BDDManager(int(SPARE_ROOM * max_nodes) + SPARE_NODES, max(max_nodes // 2, 1024), 1)
        self._true, self._false = self._manager.true(), self._manager.false()
        self._holds = {CERTAIN: self._true}
        self._labels = [Label(self._false, self._false)] * len(attackers)
        self._guesses: dict[int, Label] = {}
        self._rivals: dict[int, Label] = {}
        self.variable_at: dict[int, int] = {}
        """The graph's variable at each level of the diagrams."""

    @property
    def nodes_made(self) -> int:
        """All so far, since none is collected."""
        return self._manager.num_inner_nodes()

    def grounded(self) -> list[BDDFunction]:
        """The least fixed point of the labelling rules, in all worlds at once."""
        self._declare_variables(guessed=set())
        for component in components_in_order(self._graph):
            cut, rest = cut_cycles(self._graph, component)
            members, stale = set(component), set(component)
            while stale:
                for argument in [*rest, *cut]:
                    if argument in stale:
                        stale.remove(argument)
                        if (label := self._label_from_attackers(argument)) != self._labels[argument]:
                            self._labels[argument] = label
                            stale |= members.intersection(self._graph.targets[argument])
        self._check_exactly()
        return [label.accepted for label in self._labels]

    def preferred(self, credulous: bool) -> list[BDDFunction]:
        """Guess labels on a feedback vertex set, which fix all the others, and quantify over the right guesses.

        A labelling is preferred exactly when it is maximal in each strongly connected component, given the labels of
        those before it. So an argument needs only the conditions of its ancestors. For credulous acceptance complete
        labellings will do, since each lies within a preferred one.
        """
        components = [cut_cycles(self._graph, component) for component in components_in_order(self._graph)]
        self._declare_variables(guessed={argument for cut, _ in components for argument in cut})
        all_guesses = self._all(part for label in reversed(self._guesses.values()) for part in reversed(label))
        conditions, found = [self._true] * len(self._attackers), [self._false] * len(self._attackers)
        for cut, rest in components:
            members = [*cut, *rest]
            own = self._true if credulous or not cut else ~self._can_grow(cut, rest)
            own &= self._is_complete(cut, rest, self._guesses)
            condition = self._all([own, *(conditions[b] for a in members for b in self._graph.sources[a])])
            for argument in members:
                conditions[argument], accepted = condition, self._labels[argument].accepted
                if credulous:
                    found[argument] = condition.apply_exists(BooleanOperator.AND, accepted, all_guesses)
                else:
                    found[argument] = condition.apply_forall(BooleanOperator.IMP, accepted, all_guesses)
                self._check()
        self._check_exactly()
        return found

    def _declare_variables(self, guessed: set[int]) -> None:
        """Keep an argument's guesses, and the attacks that it makes, beside it."""
        manager = self._manager
        made: list[list[int]] = [[argument] for argument in self._graph.nodes]
        for own in self._attackers:
            for source, variable in own:
                if variable != CERTAIN:
                    made[source].append(variable)
        levels = iter(manager.add_vars(sum(map(len, made)) + 4 * len(guessed)))
        for argument in self._order:
            if argument in guessed:
                accepted, rival_accepted, harmless, rival_harmless = (manager.var(next(levels)) for _ in range(4))
                self._guesses[argument] = Label(accepted, harmless)
                self._rivals[argument] = Label(rival_accepted, rival_harmless)
            for variable in reversed(made[argument]):
                level = next(levels)
                self.variable_at[level], self._holds[variable] = variable, manager.var(level)

    def _label_from_attackers(self, argument: int) -> Label:
        attacks = [(self._labels[source], self._holds[variable]) for source, variable in self._attackers[argument]]
        stands = self._holds[argument]
        accepted = self._all([stands, *(holds.imp(label.harmless) for label, holds in attacks)])
        attacks_that_succeed = (holds & label.accepted for label, holds in attacks)
        return Label(accepted, self._combined(BDDFunction.__or__, self._false, [~stands, *attacks_that_succeed]))

    def _is_complete(self, cut: Sequence[int], rest: Sequence[int], guesses: dict[int, Label]) -> BDDFunction:
        """Label a component from some guesses, and say when the rules give those guesses back."""
        for argument in cut:
            self._labels[argument] = guesses[argument]
        for argument in rest:
            self._labels[argument] = self._label_from_attackers(argument)
        demands = []
        for argument in cut:
            guess, derived = guesses[argument], self._label_from_attackers(argument)
            demands += [guess.accepted.nand(guess.harmless), *map(BDDFunction.equiv, guess, derived, strict=True)]
        return self._all(demands)

    def _can_grow(self, cut: Sequence[int], rest: Sequence[int]) -> BDDFunction:
        """When a rival complete labelling of the component decides all that the guess does, and more."""
        pairs = [pair for a in cut for pair in zip(self._guesses[a], self._rivals[a], strict=True)]
        includes = self._all(guess.imp(rival) for guess, rival in pairs)
        equals = self._all(guess.equiv(rival) for guess, rival in pairs)
        rivals = self._all(rival for _, rival in pairs)
        return self._is_complete(cut, rest, self._rivals).apply_exists(BooleanOperator.AND, includes & ~equals, rivals)

    def _all(self, parts: Iterable[BDDFunction]) -> BDDFunction:
        return self._combined(BDDFunction.__and__, self._true, parts)

    def _combined(
        self,
        operator: Callable[[BDDFunction, BDDFunction], BDDFunction],
        result: BDDFunction,
        parts: Iterable[BDDFunction],
    ) -> BDDFunction:
        """From the bottom up, so that each operation copies the new part, and not the result so far."""
        for part in sorted(parts, key=lambda part: -(part.node_level() or 0)):
            result = operator(result, part)
            self._check()
        return result

    def _check(self) -> None:
        # The exact count takes a pass over all variables, so it only confirms the rough one.
        self._deadline.found = self._manager.approx_num_inner_nodes()
        self._deadline.check()
        if self._manager.gc_count() or self._deadline.found > self._max_nodes:
            self._check_exactly()

    def _check_exactly(self) -> None:
        if self._manager.gc_count() or self.nodes_made > self._max_nodes:
            raise DDMemoryError
