"""How an argument spreads: an agent with no opinion on it takes one from the holders in its circle."""

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints, Words
from credalsim._kernels.compiled import kernel
from credalsim._kernels.threads import parallel_for
from credalsim.rules.base import RuleContext
from credalsim.rules.rng import derive, uniform


def adoptions(context: RuleContext, agents: Ints, rate: float, out: Floats) -> bool:
    """Draw who adopts which argument in this step.

    Parameters
    ----------
    context
        As it stands before the rules run.
    agents
        The rows of those who may adopt.
    rate
        The chance that an agent adopts an argument that some of its circle hold.
    out
        Agents x arguments. It gets each opinion that is adopted, and NaN elsewhere.

    Returns
    -------
    bool
        Whether anyone could have adopted anything, so that the opinions are not yet at rest.
    """
    out.fill(np.nan)
    context.network.holders_mean(context.opinions, agents, out)
    could_adopt = np.zeros(len(agents), bool)
    arguments = context.opinions, rate, *context.keys, agents, out, could_adopt
    parallel_for(_draw, range(len(agents)), 2 * len(agents) * out.shape[1], *arguments)
    return bool(could_adopt.any())


@kernel
def _draw(
    start: int,
    stop: int,
    opinions: Floats,
    rate: float,
    step_key: np.uint64,
    agent_keys: Words,
    argument_keys: Words,
    agents: Ints,
    offered: Floats,
    could_adopt: Flags,
) -> None:
    for place in range(start, stop):
        agent, any_open = agents[place], False
        key = derive(step_key, agent_keys[agent])
        for argument in range(len(argument_keys)):
            is_open = np.isnan(opinions[agent, argument]) & ~np.isnan(offered[agent, argument])
            adopts = is_open & (uniform(key, argument_keys[argument]) < rate)
            offered[agent, argument] = offered[agent, argument] if adopts else np.nan
            any_open |= is_open
        could_adopt[place] = any_open


@kernel
def take_adopted(adopted: Floats, opinions: Floats) -> None:
    """Copy every value but NaN from one array to another of the same shape."""
    for agent in range(len(adopted)):
        for argument in range(adopted.shape[1]):
            new = adopted[agent, argument]
            opinions[agent, argument] = opinions[agent, argument] if np.isnan(new) else new
