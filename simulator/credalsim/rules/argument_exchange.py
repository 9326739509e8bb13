"""Agents pass on arguments, and what they take on moves their view of whatever it attacks or supports."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints, Words, pack
from credalsim._kernels.compiled import inlined, kernel
from credalsim._kernels.threads import parallel_for
from credalsim.argumentation.framework import Framework
from credalsim.rules.averaging import Ties
from credalsim.rules.base import Rule, RuleContext, parameter
from credalsim.rules.fixed import copy_rows
from credalsim.rules.network import pick_speaker
from credalsim.rules.odds import updated
from credalsim.rules.rng import derive, uniform

APPROACHES = 10
NOTHING = -1
# What each of an agent's draws is for.
STATEMENT, OPENNESS, FORGETS, FORGOTTEN, FIRST_APPROACH = range(5)


Links = tuple[Ints, Ints, Floats]
"""Starts, other ends and weights: `starts[a]:starts[a + 1]` are argument a's. An attack's weight is negative."""


class _ExchangeGraph(NamedTuple):
    reasons: Ints
    """What can be stated: all but the pure conclusions, which only follow from other arguments."""
    claims: Ints
    """What likeness is judged on: the arguments with links in, or all if there are none."""
    effects: Links
    """To each argument's targets."""
    fit: Links
    """To each argument's targets and attackers."""


@dataclass(frozen=True, eq=False)
class ArgumentExchange(Rule):
    """Each listener approaches a like-minded speaker, and may take on the one argument that it states.

        P(stay with a speaker) = likeness**homophily
        P(accept its argument) = 1 / (1 + exp(-bias * fit))
        new odds of each target = odds * evidence**(weight * rise), where an attack's weight is negative

    Each agent states one of the arguments that it believes. The memory `heard` is the level at which an agent holds
    each argument at first hand, and `rise` is how far a statement exceeds it. Only that is news, and nobody states
    more than its own level, so an echo never counts as evidence. A listener who accepts raises its opinion to at
    least the stated level.

    Likeness is 1 minus the mean difference of the two on the arguments that have links in. Fit is the listener's mean
    of `weight * (2p - 1)` over the argument's targets and attackers.

    This is credalsim's own rule. It carries over to probabilities the ideas of Mäs and Flache, PLOS ONE e74516, and of
    Banisch and Shamon, arXiv 2212.10117.

    Parameters
    ----------
    homophily
        How much listeners prefer speakers like themselves. In [0, 100]; 0 by default.
    bias
        How much they prefer arguments that fit their opinions. In [0, 100]; 0 by default, which accepts half.
    evidence
        The factor by which a rise from 0 to 1 moves a target's odds. In [1, 1e6]; 2 by default.
    forgetting
        The probability that a newly believed argument displaces another. In [0, 1]; 0 by default.

    Examples
    --------
    Only Ann has a reason to state. It fits Bob's view, so he accepts it, and his odds on the claim go from 4 to 8.

    >>> import credalsim
    >>> opinions = {"ann": {"reason": 1, "claim": 0.8}, "bob": {"reason": 0, "claim": 0.8}}
    >>> scenario = {
    ...     "arguments": ["reason", "claim"],
    ...     "supports": [["reason", "claim"]],
    ...     "agents": {"all": {"opinions": opinions}},
    ...     "rule": {"kind": "argument-exchange", "bias": 100},
    ...     "steps": 1,
    ... }
    >>> credalsim.run(scenario).opinions().loc["bob"].round(4).to_dict()
    {'reason': 1.0, 'claim': 0.8889}
    """

    kind = "argument-exchange"
    remembers = ("heard",)
    follows_links = True
    homophily: Floats = parameter(0, 100, default=0)
    bias: Floats = parameter(0, 100, default=0)
    evidence: Floats = parameter(1, 1e6, default=2)
    forgetting: Floats = parameter(0, 1, default=0)

    def revise(self, context: RuleContext, agents: Ints, out: Floats) -> None:
        opinions, heard = context.opinions, context.memories["heard"]
        graph = _exchange_graph(context.framework)
        stated, levels = np.empty(len(opinions), np.int64), np.empty(len(opinions))
        speaking = opinions, heard, graph.reasons, *context.keys, stated, levels
        parallel_for(_speak, range(len(opinions)), opinions.size, *speaking)
        copy_rows(opinions, agents, out)
        parameters = self.homophily, self.bias, self.evidence, self.forgetting
        listening = opinions, heard, stated, levels, context.network.ties, *context.keys, *parameters, *graph
        parallel_for(_listen, range(len(agents)), 2 * len(agents) * out.shape[1], *listening, agents, out)


@lru_cache(maxsize=4)
def _exchange_graph(framework: Framework) -> _ExchangeGraph:
    index, place = framework.index, framework.id_order.tolist()
    effects: list[list[tuple[int, float]]] = [[] for _ in index]
    attackers: list[list[tuple[int, float]]] = [[] for _ in index]
    for sign, links in ((1, framework.supports), (-1, framework.attacks)):
        for source, target, weight in links:
            if source != target:
                effects[index[source]].append((index[target], sign * weight))
                if sign < 0:
                    attackers[index[target]].append((index[source], -weight))

    def packed(lists: list[list[tuple[int, float]]]) -> Links:
        lists = [sorted(own, key=lambda pair: (place[pair[0]], pair[1])) for own in lists]
        weights = np.array([weight for own in lists for _, weight in own], np.float64)
        starts, others = pack([[other for other, _ in own] for own in lists])
        return starts, others, weights

    by_id = np.argsort(place).tolist()
    targets = {target for own in effects for target, _ in own}
    return _ExchangeGraph(
        reasons=np.array([a for a in by_id if effects[a] or a not in targets], np.int64),
        claims=np.array([a for a in by_id if a in targets or not targets], np.int64),
        effects=packed(effects),
        fit=packed([own + against for own, against in zip(effects, attackers, strict=True)]),
    )


@kernel
def _speak(
    start: int,
    stop: int,
    opinions: Floats,
    heard: Floats,
    reasons: Ints,
    step_key: np.uint64,
    agent_keys: Words,
    argument_keys: Words,
    stated: Ints,
    levels: Floats,
) -> None:
    for agent in range(start, stop):
        key = derive(derive(step_key, agent_keys[agent]), STATEMENT)
        choice = stated[agent] = _pick_held(opinions, heard, agent, reasons, argument_keys, key)
        levels[agent] = min(opinions[agent, choice], heard[agent, choice])


@inlined
def _pick_held(opinions: Floats, heard: Floats, agent: int, reasons: Ints, argument_keys: Words, key: np.uint64) -> int:
    """One of the reasons that the agent believes at first hand, each as likely as the next."""
    choice, best = NOTHING, -1.0
    for reason in reasons:
        held = min(opinions[agent, reason], heard[agent, reason]) - 0.5 > TOLERANCE
        draw = uniform(key, argument_keys[reason]) - 2 * (not held)  # below -1 if not held, with no branch
        choice, best = (reason, draw) if draw > best else (choice, best)
    return choice


@kernel
def _listen(
    start: int,
    stop: int,
    opinions: Floats,
    heard: Floats,
    stated: Ints,
    levels: Floats,
    ties: Ties,
    step_key: np.uint64,
    agent_keys: Words,
    argument_keys: Words,
    homophily: Floats,
    bias: Floats,
    evidence: Floats,
    forgetting: Floats,
    reasons: Ints,
    claims: Ints,
    effects: Links,
    fit_links: Links,
    agents: Ints,
    out: Floats,
) -> None:
    fit_starts, fit_others, fit_weights = fit_links
    for agent in agents[start:stop]:
        key = derive(step_key, agent_keys[agent])
        speaker = _approach(opinions, ties, claims, agent, homophily[agent], key)
        if speaker < 0 or stated[speaker] == NOTHING:
            continue
        argument, level = stated[speaker], levels[speaker]
        before = heard[agent, argument]
        if np.isnan(before) or level - before <= TOLERANCE:
            continue
        fit, held = 0.0, 0
        for link in range(fit_starts[argument], fit_starts[argument + 1]):
            if not np.isnan(opinions[agent, fit_others[link]]):
                fit, held = fit + fit_weights[link] * (2 * opinions[agent, fit_others[link]] - 1), held + 1
        fit /= max(1, held)
        if uniform(key, OPENNESS) >= 1 / (1 + np.exp(-bias[agent] * fit)):
            continue

        if before - 0.5 <= TOLERANCE and uniform(key, FORGETS) < forgetting[agent]:
            dropped = _pick_held(opinions, heard, agent, reasons, argument_keys, derive(key, FORGOTTEN))
            if dropped != NOTHING:
                out[agent, dropped] = before
                _accept(heard[agent], dropped, before, evidence[agent], effects, out[agent])
        out[agent, argument] = max(out[agent, argument], level)
        _accept(heard[agent], argument, level, evidence[agent], effects, out[agent])


@inlined
def _approach(opinions: Floats, ties: Ties, claims: Ints, agent: int, homophily: float, key: np.uint64) -> int:
    """By rejection, so that a speaker's chance is its tie's weight times likeness to the power `homophily`."""
    chosen = NOTHING
    for attempt in range(APPROACHES):
        draws = derive(key, FIRST_APPROACH + attempt)
        speaker = pick_speaker(ties, len(opinions), agent, uniform(draws, 0))
        likeness = _likeness(opinions, claims, agent, speaker) if speaker >= 0 and homophily > 0 else 1.0
        if likeness == 1 or uniform(draws, 1) < likeness**homophily:
            chosen = speaker
            break
    return chosen


@inlined
def _likeness(opinions: Floats, claims: Ints, agent: int, speaker: int) -> float:
    """One less the mean difference on the claims that both hold, or 0 if there are none."""
    distance, shared = 0.0, 0
    for claim in claims:
        gap = abs(opinions[agent, claim] - opinions[speaker, claim])
        if not np.isnan(gap):
            distance, shared = distance + gap, shared + 1
    return max(1 - distance / shared, 0.0) if shared else 0.0


@inlined
def _accept(heard: Floats, argument: int, level: float, evidence: float, effects: Links, opinion: Floats) -> None:
    """Note an argument's new level, and carry the change to its targets."""
    starts, targets, weights = effects
    for link in range(starts[argument], starts[argument + 1]):
        ratio = evidence ** (weights[link] * (level - heard[argument]))
        opinion[targets[link]] = updated(opinion[targets[link]], ratio, 1.0)
    heard[argument] = level
