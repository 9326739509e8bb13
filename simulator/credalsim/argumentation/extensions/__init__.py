"""Extensions: the grounded labelling is set aside, and each connected component of the rest is searched alone."""

from collections.abc import Iterable, Sequence

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions import semantics as kinds
from credalsim.argumentation.extensions.component import Component, ComponentExtensions
from credalsim.argumentation.extensions.grounded import grounded_labels
from credalsim.argumentation.extensions.product import Extensions, Factors
from credalsim.argumentation.extensions.semantics import Reasoner
from credalsim.deadline import Deadline
from credalsim.errors import InputError, Problem, unknown

SEMANTICS: dict[str, type[Reasoner] | None] = {
    "conflict-free": kinds.ConflictFree,
    "admissible": kinds.Admissible,
    "complete": kinds.Complete,
    "grounded": None,
    "preferred": kinds.Preferred,
    "stable": kinds.Stable,
    "semi-stable": kinds.SemiStable,
    "stage": kinds.Stage,
    "ideal": kinds.Ideal,
}


def find_extensions(ids: Sequence[str], attacks: Digraph, semantics: str, time_limit: float | None) -> Extensions:
    """Prepare a semantics' extensions, for which nothing is searched yet."""
    if semantics not in SEMANTICS:
        raise InputError(Problem("", unknown("semantics", semantics, SEMANTICS)))
    deadline = Deadline(f"the search for {semantics} extensions", time_limit)
    labels = grounded_labels(attacks)
    known: dict[tuple[object, ...], ComponentExtensions] = {}

    def split(nodes: Iterable[int], kind: type[Reasoner] | None) -> Factors:
        common: list[str] = []
        components: list[Component] = []
        if kind is None or kind.contains_grounded:
            common = [ids[node] for node in nodes if labels[node] == "in"]
            nodes = [node for node in nodes if labels[node] == "undecided"]
        if kind is None:
            return Factors(frozenset(common), [])
        for connected in attacks.components(nodes):
            if kind.is_stable_if_possible and (stable := split(connected, kinds.Stable)).has_extension():
                common += stable.common
                components += stable.components
                continue
            order = sorted(connected)
            graph = attacks.subgraph(order)
            extensions = ComponentExtensions(kind(graph, deadline))
            # A component with most of the arguments can have no twin.
            if 2 * len(order) <= len(ids):
                extensions = known.setdefault((kind, len(order), tuple(graph.edges)), extensions)
            components.append(Component([ids[node] for node in order], extensions))
        # Small components come first: they are cheap, and one with no extension settles every question.
        return Factors(frozenset(common), sorted(components, key=lambda component: len(component.ids)))

    return Extensions(ids, semantics, lambda: split(attacks.nodes, SEMANTICS[semantics]), deadline)
