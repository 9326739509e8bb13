"""The rule that changes no opinion."""

from dataclasses import dataclass

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import kernel
from credalsim.rules.base import Rule, RuleContext


@dataclass(frozen=True, eq=False)
class Fixed(Rule):
    """Never move.

        new x = x

    It has no parameters. Events and repair still apply.

    Examples
    --------
    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.2}, "bob": {"a": 0.8}}}}
    >>> rule = "fixed"
    >>> run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "steps": 1})
    >>> run.opinions()["a"].round(4).tolist()
    [0.2, 0.8]
    """

    kind = "fixed"
    randomness = "none"

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        copy_rows(context.opinions, agents, out)


@kernel
def copy_rows(opinions: Floats, agents: Ints, out: Floats) -> None:
    """Do `out[agents] = opinions[agents]` without a temporary array."""
    for agent in agents:
        for argument in range(opinions.shape[1]):
            out[agent, argument] = opinions[agent, argument]
