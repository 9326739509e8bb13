"""News about an argument moves those that it supports or attacks."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import kernel
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.framework import Framework, natural_key
from credalsim.rules.base import Rule, RuleContext, parameter
from credalsim.rules.fixed import copy_rows
from credalsim.rules.last_found import LAST_FOUND
from credalsim.rules.odds import updated

# A product over many links is carried on as a logarithm beyond this, so that it cannot overflow.
LARGEST_PRODUCT = 1e200
LARGEST_LOGARITHM = 700.0


class _Links(NamedTuple):
    """The links of two graphs together: `starts[a]:starts[a + 1]` are those into column a of the new one.

    Where a graph lacks a link, its weight there is 0, so that its source's column does not matter.
    """

    starts: Ints
    signs: Ints
    old_sources: Ints
    old_weights: Floats
    new_sources: Ints
    new_weights: Floats


@dataclass(frozen=True, eq=False)
class Reflection(Rule):
    """Carry each change of opinion on to the arguments that it supports or attacks.

        g(x) = 1 + (evidence - 1) * weight * x
        new odds = odds * g(a supporter now) / g(that supporter last time), or divided by it for an attacker

    Last time is when this rule last ran, or step 0. An argument or a link that is absent, and an opinion that is not
    held, count as 0. So news travels one link a step, and with no news nothing moves. The agent hears nobody.

    Parameters
    ----------
    evidence
        The factor by which a rise from 0 to 1 moves a target's odds. In [1, 1e6]; 2 by default.

    Examples
    --------
    An attacker rises from 0.2 to 0.8, so the odds of its target are divided by 1.8 / 1.2.

    >>> import credalsim
    >>> agents = {"all": {"opinions": {"ann": {"a": 0.5, "b": 0.2}}}}
    >>> news = {"step": 1, "kind": "persuade", "argument": "b", "opinion": 0.8}
    >>> scenario = {"arguments": ["a", "b"], "attacks": [["b", "a"]], "agents": agents, "events": [news]}
    >>> run = credalsim.run({**scenario, "rule": "reflection", "steps": 1})
    >>> run.opinions()["a"].round(4).tolist()
    [0.4]
    """

    kind = "reflection"
    randomness = "none"
    remembers = (LAST_FOUND,)
    follows_links = True
    evidence: Floats = parameter(1, 1e6, default=2)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        if context.last_found is None:
            copy_rows(context.opinions, agents, out)
            return
        for framework, found, rows in context.last_found.by_graph(agents):
            links = _links_of_both(framework, context.framework)
            work = len(rows) * (out.shape[1] + len(links.signs))
            parallel_for(_reflect, range(len(rows)), work, found, context.opinions, self.evidence, *links, rows, out)
        context.last_found.record(context.framework, context.opinions, agents)


def _weights(framework: Framework) -> dict[tuple[str, str, int], float]:
    """By target, source and sign."""
    signed = ((1, framework.supports), (-1, framework.attacks))
    return {
        (target, source, sign): weight for sign, links in signed for source, target, weight in links if source != target
    }


@lru_cache(maxsize=4)
def _links_of_both(old: Framework, new: Framework) -> _Links:
    old_weights, new_weights = _weights(old), _weights(new)
    # The first opinion on a new argument already allows for what bore on it before it came.
    for (target, source, sign), weight in new_weights.items():
        if target not in old.index and source in old.index:
            old_weights[target, source, sign] = weight
    links = [link for link in old_weights | new_weights if link[0] in new.index]
    links.sort(key=lambda link: (new.index[link[0]], natural_key(link[1]), link[2]))
    targets = np.array([new.index[target] for target, _, _ in links], np.int64)
    return _Links(
        starts=targets.searchsorted(np.arange(len(new.arguments) + 1)),
        signs=np.array([sign for _, _, sign in links], np.int64),
        old_sources=np.array([old.index.get(source, 0) for _, source, _ in links], np.int64),
        old_weights=np.array([old_weights.get(link, 0) for link in links], np.float64),
        new_sources=np.array([new.index.get(source, 0) for _, source, _ in links], np.int64),
        new_weights=np.array([new_weights.get(link, 0) for link in links], np.float64),
    )


@kernel
def _reflect(
    start: int,
    stop: int,
    found: Floats,
    opinions: Floats,
    evidence: Floats,
    starts: Ints,
    signs: Ints,
    old_sources: Ints,
    old_weights: Floats,
    new_sources: Ints,
    new_weights: Floats,
    agents: Ints,
    out: Floats,
) -> None:
    for agent in agents[start:stop]:
        gain = evidence[agent] - 1
        for target in range(opinions.shape[1]):
            ratio, logarithm = 1.0, 0.0
            for link in range(starts[target], starts[target + 1]):
                old, new = found[agent, old_sources[link]], opinions[agent, new_sources[link]]
                before = 1 + gain * old_weights[link] * (old if old > 0 else 0.0)
                after = 1 + gain * new_weights[link] * (new if new > 0 else 0.0)
                ratio *= after / before if signs[link] > 0 else before / after
                if not 1 / LARGEST_PRODUCT < ratio < LARGEST_PRODUCT:
                    ratio, logarithm = 1.0, logarithm + np.log(ratio)
            if logarithm:
                ratio = np.exp(min(logarithm + np.log(ratio), LARGEST_LOGARITHM))
            out[agent, target] = updated(opinions[agent, target], ratio, 1.0)
