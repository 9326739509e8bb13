"""Elicited conditionals: how likely an argument's supporters are if it holds, and if it does not."""

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats
from credalsim.argumentation.framework import Framework
from credalsim.credal.bounds import SetEvaluator


def implied_marginal(framework: Framework, argument: str, credal: Floats) -> Floats:
    """Each agent's value of the set of those supporters on which it has an opinion, or NaN if there is none."""
    supporters = frozenset(framework.support_graph.sources[framework.index[argument]])
    evaluator = SetEvaluator(framework, [supporters], "causal", credal.shape[1])
    # Certainty changes neither a minimum nor a product.
    marginal = evaluator.values(np.nan_to_num(credal, nan=1.0))[0]
    return np.where(np.isnan(credal[list(supporters)]).all(axis=0), np.nan, marginal)


def solve_otherwise(prior: Floats, likelihood: Floats, marginal: Floats) -> tuple[Floats, dict[int, str]]:
    """P(supporters | not argument) by total probability, and the cause for each agent who can have none.

    It is NaN, with no cause, where the prior or the marginal is.

    >>> solve_otherwise(np.array([0.5]), np.array([0.75]), np.array([0.5]))
    (array([0.25]), {})
    """
    certain = prior == 1
    otherwise = np.divide(marginal - prior * likelihood, 1 - prior, out=likelihood.copy(), where=~certain)
    impossible = (marginal == 0) | (otherwise < -TOLERANCE) | (otherwise > 1 + TOLERANCE)
    impossible |= certain & (np.abs(likelihood - marginal) > TOLERANCE)
    causes = {
        agent: _why_impossible(prior[agent], likelihood[agent], marginal[agent])
        for agent in np.flatnonzero(impossible & ~np.isnan(prior)).tolist()
    }
    return otherwise.clip(0, 1), causes


def _why_impossible(prior: float, likelihood: float, marginal: float) -> str:
    if marginal == 0:
        return "the marginal is 0, and nothing can be conditioned on impossible supporters"
    least = prior * likelihood
    needed = f"equal {least:.6g}" if prior == 1 else f"lie in [{least:.6g}, {least + 1 - prior:.6g}]"
    return (
        f"with opinion {prior:.6g} and likelihood {likelihood:.6g} the marginal must {needed}, but it is {marginal:.6g}"
    )
