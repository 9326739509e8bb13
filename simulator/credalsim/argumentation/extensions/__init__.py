"""Extensions: the grounded part is removed, and what is left is split into parts that are searched apart."""

from collections.abc import Iterable, Sequence

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.extensions import semantics as kinds
from credalsim.argumentation.extensions.grounded import Status
from credalsim.argumentation.extensions.part import Choices, Part
from credalsim.argumentation.extensions.product import Extensions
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


def find_extensions(
    ids: Sequence[str], attacks: Digraph, labels: Sequence[Status], semantics: str, time_limit: float | None
) -> Extensions:
    """`labels` is the grounded labelling."""
    if semantics not in SEMANTICS:
        raise InputError(Problem("", unknown("semantics", semantics, SEMANTICS)))
    deadline = Deadline(f"the search for {semantics} extensions", time_limit)

    known: dict[tuple[object, ...], Choices] = {}

    def split(nodes: Iterable[int], kind: type[Reasoner] | None) -> tuple[list[str], list[Part]]:
        common: list[str] = []
        parts: list[Part] = []
        if kind is None or kind.contains_grounded:
            common = [ids[node] for node in nodes if labels[node] == "in"]
            nodes = [node for node in nodes if labels[node] == "undecided"]
        if kind is None:
            return common, parts
        for component in attacks.components(nodes):
            if kind.is_stable_if_possible:
                stable_common, stable_parts = split(component, kinds.Stable)
                if all(part.choices.first is not None for part in stable_parts):
                    common += stable_common
                    parts += stable_parts
                    continue
            order = sorted(component)
            graph = attacks.subgraph(order)
            shape = kind, len(order), tuple(graph.edges)
            if shape not in known:
                known[shape] = Choices(kind(graph, deadline))
            parts.append(Part([ids[node] for node in order], known[shape]))
        return common, parts

    return Extensions(ids, lambda: split(attacks.nodes, SEMANTICS[semantics]), deadline)
