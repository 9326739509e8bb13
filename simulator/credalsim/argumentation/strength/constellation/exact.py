"""Exact probabilities of acceptance."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from credalsim._kernels.arrays import Floats, chunks
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength.constellation.attacks import uncertain_graph
from credalsim.argumentation.strength.constellation.diagrams import TRUE, derivatives, probabilities
from credalsim.deadline import Deadline
from credalsim.errors import InputError, Problem
from credalsim.words import counted

MAX_NODES = 2_000_000
# A kernel cannot be interrupted, so each call gets a fraction of a second's work.
WORK_PER_CALL = 100_000_000


class ExactAcceptance:
    """The `constellation` strength, prepared for one graph: the probability that an argument is accepted.

    Each argument stands with the chance that the agent gives it, and each attack holds with the chance that is its
    weight, all independently. The strength is the probability that the argument stands and is accepted in the
    framework of what stands. An argument on which the agent has no opinion never stands. Supports play no part.

    The graph is compiled once into binary decision diagrams, and each call is then one pass over their nodes.

    Parameters
    ----------
    framework
        The graph.
    semantics
        `grounded` or `preferred`.
    acceptance
        `sceptical`, for being in every extension, or `credulous`, for being in some.
    max_nodes
        The most nodes that compiling may make, counting those of intermediate results.

    Attributes
    ----------
    unconverged : mapping
        Always empty.
    accepted : str
        What it means to be accepted, in words.

    Raises
    ------
    InputError
        If compiling needs more than `max_nodes`.

    Examples
    --------
    Of two arguments that attack each other, one is in the grounded extension only if the other does not stand.

    >>> import numpy as np
    >>> from credalsim import Framework
    >>> exact = ExactAcceptance(Framework("ab", [("a", "b"), ("b", "a")]))
    >>> exact.strengths(np.array([[0.5], [0.25]])).tolist()
    [[0.375], [0.125]]
    """

    def __init__(
        self,
        framework: Framework,
        semantics: str = "grounded",
        acceptance: str = "sceptical",
        max_nodes: int = MAX_NODES,
    ) -> None:
        from credalsim.argumentation.strength.constellation.compiling import compile_diagrams

        self.unconverged: Mapping[tuple[str, ...], int] = {}
        credulous = acceptance == "credulous"
        which = "the" if semantics == "grounded" else "some" if credulous else "every"
        self.accepted = f"in {which} {semantics} extension"
        self._index, self._graph = framework.index, uncertain_graph(framework)
        diagrams = compile_diagrams(self._graph.attackers, semantics, credulous, max_nodes)
        if diagrams is None:
            raise InputError(Problem("strength", _refusal(framework, semantics, max_nodes)))
        self._diagrams = diagrams

    def strengths(self, credal: Floats, out: Floats | None = None) -> Floats:
        """Work out every agent's probabilities of acceptance.

        Parameters
        ----------
        credal
            The opinions, as arguments x agents, with NaN for no opinion.
        out
            An array of the same shape to fill, in place of a new one.

        Returns
        -------
        numpy.ndarray
            Arguments x agents, with NaN where the agent has no opinion.
        """
        return self._for_all_agents(probabilities, self._diagrams, credal, out)

    def effects(self, credal: Floats, argument: str) -> dict[str, Floats]:
        """Work out the derivative of one argument's strength by each belief, in one backward pass.

        A strength is linear in each belief, so this is also its change as that belief goes from 0 to 1.

        Parameters
        ----------
        credal
            The opinions, as arguments x agents, with NaN for no opinion.
        argument
            The id of the argument whose strength is in question.

        Returns
        -------
        dict
            For each argument's id, an array over the agents. An agent's missing opinions count as 0.
        """
        root = self._diagrams.roots[self._graph.names.index((argument,))]
        slopes = self._for_all_agents(derivatives, self._diagrams.nodes[: max(root, TRUE) + 1], credal, None)
        return dict(zip(self._index, slopes, strict=True))

    def _for_all_agents(self, task: Callable[..., None], diagrams: Any, credal: Floats, out: Floats | None) -> Floats:
        result, work = np.empty(credal.shape) if out is None else out, len(self._diagrams.nodes)
        inputs = diagrams, self._graph.rows, self._graph.weights, np.ascontiguousarray(credal), result
        deadline = Deadline("the probabilities of acceptance", unit="agents")
        for chunk in chunks(0, credal.shape[1], WORK_PER_CALL // work):
            agents = range(chunk.start, chunk.stop)
            parallel_for(task, agents, work * len(agents), *inputs)
            deadline.found = chunk.stop
            deadline.check()
        return result


def _refusal(framework: Framework, semantics: str, max_nodes: int) -> str:
    sizes = f"{counted(len(framework.arguments), 'argument')} and {counted(len(framework.attacks), 'attack')}"
    ways = [
        "estimate them with `strength.samples: 1024`",
        "raise `strength.max_nodes`, which costs time and memory",
        "or choose another strength, such as bayes",
    ]
    if semantics != "grounded":
        ways[0] = "use `strength.semantics: grounded`, which needs fewer and can be estimated with `strength.samples`"
    return (
        f"exact probabilities of {semantics} acceptance, for {sizes}, need more than the limit of {max_nodes:,} "
        f"nodes of decision diagrams. You can {'; '.join(ways)}"
    )
