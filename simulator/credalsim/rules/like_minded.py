"""A pull toward those who think alike, built to predict citizens' assemblies."""

from dataclasses import dataclass

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import inlined, kernel
from credalsim._kernels.threads import parallel_for
from credalsim.rules.averaging import Ties
from credalsim.rules.base import RuleContext, parameter
from credalsim.rules.distances import mean_square
from credalsim.rules.noisy import NoisyRule

# Everyone's intensity counts this many uniform opinions too, so that it is never 0 and one argument does not set it.
PRIOR_OPINIONS, UNIFORM_VARIANCE = 2, 1 / 12


@dataclass(frozen=True, eq=False)
class LikeMinded(NoisyRule):
    """On each argument, stay put with probability `stay`, or else move toward those who think alike, and beyond.

        new x = x, with probability stay
        new x = clip(x + rate * (m - x) + push * (m - 0.5) + noise * sqrt(s**2 + g**2) * z, 0, 1), otherwise

    People differ in how far from 0.5 they answer. An agent's intensity is `c = sqrt((12 * q + 2) / (n + 2))`, where q
    is the sum of `(x - 0.5)**2` over its n opinions. It hears another's y as `0.5 + (y - 0.5) * c / c_other`, with the
    weight of their tie times `exp(-homophily * d)`. d is the root mean square difference between their values of
    `(x - 0.5) / c`, over the arguments that both hold.

    m and s are the weighted mean and standard deviation of what it hears from others on one argument, g is the root
    mean square of `m - x` over all on which it hears anyone, and z is a standard normal draw. Where it hears nobody,
    it stays. The defaults come from a fit to eleven citizens' assemblies, each of which was one step.

    Parameters
    ----------
    stay
        The probability of not moving. In [0, 1]; 0.16 by default.
    rate
        The share of the way to the others that a move covers. In [0, 1]; 0.74 by default.
    homophily
        How much more those who think alike are heard. In [0, 100]; 15 by default.
    push
        How far a move goes away from 0.5, on the others' side. In [0, 1]; 0.21 by default.
    noise
        The standard deviation of a move, as a multiple of the disagreement heard. In [0, 2]; 0.9 by default.

    Examples
    --------
    Two agents are equally intense, and each goes a quarter of the way to the other.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"first": {"a": 0.1}, "second": {"a": 0.9}}}}
    >>> rule = {"kind": "like-minded", "stay": 0, "rate": 0.25, "push": 0, "noise": 0}
    >>> run = credalsim.run({"arguments": ["a"], "agents": agents, "rule": rule, "steps": 1})
    >>> run.opinions()["a"].round(4).tolist()
    [0.3, 0.7]
    """

    kind = "like-minded"
    stay: Floats = parameter(0, 1, default=0.16)
    rate: Floats = parameter(0, 1, default=0.74)
    homophily: Floats = parameter(0, 100, default=15)
    push: Floats = parameter(0, 1, default=0.21)
    noise: Floats = parameter(0, 2, default=0.9)

    def moves(self, context: RuleContext, agents: Ints, centres: Floats) -> Floats:
        opinions, network = context.opinions, context.network
        intensities, standardised, deviations = np.empty(len(opinions)), *np.empty((2, *opinions.shape))
        # Sums over arguments follow their ids, as the columns of `standardised` do, so a file's order changes no bit.
        by_id = np.argsort(context.framework.id_order)
        parallel_for(_standardise, range(len(opinions)), 2 * opinions.size, opinions, by_id, intensities, standardised)
        given = opinions, by_id, intensities, standardised, network.ties
        parameters = self.rate, self.homophily, self.push, self.noise
        work = 3 * len(agents) * opinions.shape[1] * network.mean_size
        parallel_for(_moves, range(len(agents)), work, *given, *parameters, agents, centres, deviations)
        return deviations  # type: ignore[no-any-return]


@kernel
def _standardise(
    start: int, stop: int, opinions: Floats, by_id: Ints, intensities: Floats, standardised: Floats
) -> None:
    for agent in range(start, stop):
        squares, held = PRIOR_OPINIONS * UNIFORM_VARIANCE, PRIOR_OPINIONS
        for argument in by_id:
            if not np.isnan(opinions[agent, argument]):
                squares, held = squares + (opinions[agent, argument] - 0.5) ** 2, held + 1
        intensities[agent] = np.sqrt(squares / held / UNIFORM_VARIANCE)
        for place, argument in enumerate(by_id):
            standardised[agent, place] = (opinions[agent, argument] - 0.5) / intensities[agent]


@kernel
def _moves(
    start: int,
    stop: int,
    opinions: Floats,
    by_id: Ints,
    intensities: Floats,
    standardised: Floats,
    ties: Ties,
    rate: Floats,
    homophily: Floats,
    push: Floats,
    noise: Floats,
    agents: Ints,
    centres: Floats,
    deviations: Floats,
) -> None:
    size = opinions.shape[1]
    heard, gaps, squares = np.empty(size), np.empty(size), np.empty(size)
    for agent in agents[start:stop]:
        _listen(standardised, ties, agent, homophily[agent], heard, gaps, squares)
        misfit, counted = 0.0, 0
        for place in range(size):
            if heard[place] > 0:
                misfit, counted = misfit + (gaps[place] / heard[place]) ** 2, counted + 1
        for place, argument in enumerate(by_id):
            own = centres[agent, argument] = opinions[agent, argument]
            deviations[agent, argument] = 0.0
            if heard[place] > 0:
                gap = gaps[place] / heard[place]
                variance = max(squares[place] / heard[place] - gap * gap, 0.0) + misfit / counted
                gap *= intensities[agent]
                centres[agent, argument] = own + rate[agent] * gap + push[agent] * (own + gap - 0.5)
                deviations[agent, argument] = noise[agent] * intensities[agent] * np.sqrt(variance)


@inlined
def _listen(
    standardised: Floats, ties: Ties, agent: int, homophily: float, heard: Floats, gaps: Floats, squares: Floats
) -> None:
    """Per argument, over the others who hold it: the sum of their weights, and of their weighted gaps and squares."""
    starts, stops, speakers, weights, _ = ties
    everyone = not len(starts)
    for argument in range(len(heard)):
        heard[argument] = gaps[argument] = squares[argument] = 0.0
    for tie in range(len(standardised)) if everyone else range(starts[agent], stops[agent]):
        speaker, weight = (tie, 1.0) if everyone else (speakers[tie], weights[tie])
        if speaker == agent:
            continue
        weight *= np.exp(-homophily * np.sqrt(mean_square(standardised, agent, speaker)))
        for argument in range(len(heard)):
            gap = standardised[speaker, argument] - standardised[agent, argument]
            is_shared = not np.isnan(gap)
            heard[argument] += weight if is_shared else 0.0
            gaps[argument] += weight * gap if is_shared else 0.0
            squares[argument] += weight * gap * gap if is_shared else 0.0
