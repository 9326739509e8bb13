"""Why an extension or a tracked set has its bounds, and why one is ahead of another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from credalsim.core.arrays import Flags, Floats
from credalsim.core.dependence import Grouping
from credalsim.core.explanation import wording
from credalsim.core.explanation.absence import fewest_absent
from credalsim.core.explanation.contrasts import PREDICATES, Standing, compare
from credalsim.core.explanation.records import Bottleneck, Counterfactual, Explanation, Reason
from credalsim.core.explanation.wording import from_logarithm
from credalsim.core.framework import natural_key
from credalsim.core.ranking import LOG_DECIMALS, Criterion, log_scores, ranks, rounded
from credalsim.core.scene import Scene
from credalsim.errors import QuestionError, unknown
from credalsim.words import counted, listed

BOUNDS = ("lower", "upper")


class SetEntry(NamedTuple):
    members: frozenset[str]
    logs: tuple[float, float]
    witnesses: tuple[str | None, str | None]
    places: list[tuple[str, int, bool]]
    """Each semantics that has the set, its rank there, and whether that list is partial."""


def explain_sets(
    step: int, labels: Sequence[str], entries: Mapping[str, SetEntry], rank_by: Criterion, scene: Scene | None
) -> Explanation:
    """One label asks about that set's bounds, and two for their O-contrast as well."""
    for label in labels:
        if label not in entries:
            raise QuestionError(f"at step {step}: {unknown('set', label, entries)}")
    if len(set(labels)) < len(labels):
        raise QuestionError(f"{labels[0]} cannot be contrasted with itself; name another set")
    sentences = [f"At step {step}, {_describe(label, entries[label])}" for label in labels]
    reasons, bottlenecks, counterfactual = [], [], None
    if len(labels) == 2:
        reason, sentence = _contrast(labels, entries, rank_by)
        reasons.append(reason)
        sentences.append(sentence)
    if scene is not None:
        for label in labels:
            for bottleneck, sentence in _bottlenecks(label, entries[label], scene):
                bottlenecks.append(bottleneck)
                sentences.append(sentence)
        for predicate, a, b in reasons:
            leader, follower = (b, a) if predicate == "tied" else (a, b)
            counterfactual, sentence = _counterfactual(leader, follower, entries, scene, rank_by)
            sentences.append(sentence)
    witnesses = {label: entries[label].witnesses for label in labels}
    found = Explanation("O" if reasons else "bounds", labels[0], step, reasons, sentences, witnesses=witnesses)
    return replace(found, bottlenecks=bottlenecks, counterfactual=counterfactual)


def _describe(label: str, entry: SetEntry) -> str:
    places = ", and ".join(
        f"{wording.ordinal(rank)} among the {'partial list of ' * partial}{semantics} sets"
        for semantics, rank, partial in entry.places
    )
    start = (
        f"{label} has {counted(len(entry.members), 'member')} and the bounds {_interval(*entry.logs)}; it is {places}."
    )
    if not entry.members:
        return f"{start} The empty set has those bounds by definition."
    return "{} {} sets its lower bound and {} its upper.".format(start, *entry.witnesses)


def _interval(log_lower: float, log_upper: float) -> str:
    return f"[{from_logarithm(log_lower)}, {from_logarithm(log_upper)}]"


def _contrast(labels: Sequence[str], entries: Mapping[str, SetEntry], rank_by: Criterion) -> tuple[Reason, str]:
    found = log_scores(*np.array([entries[label].logs for label in labels]).T)
    prec, loca = (rounded(score, LOG_DECIMALS) for score in (found.prec, found.loca))
    pair = np.arange(2)
    contrast = compare(Standing(ranks(found.by(rank_by), LOG_DECIMALS), prec, loca, pair), pair[:1], pair[1:])
    first, predicate = int(contrast.ahead[0]), PREDICATES[contrast.reason[0]]
    criteria: list[Criterion] = ["prec", "loca", rank_by]
    numbers = ", ".join(
        f"{wording.CRITERION_NAMES[name]} {from_logarithm(found.by(name)[first])} against "
        f"{from_logarithm(found.by(name)[1 - first])}"
        for name in dict.fromkeys(criteria)
    )
    a, b = labels[first], labels[1 - first]
    return Reason(predicate, a, b), f"- {a} is {wording.relation(predicate)} {b} ({numbers})."


def _bottlenecks(label: str, entry: SetEntry, scene: Scene) -> Iterator[tuple[Bottleneck, str]]:
    framework = scene.framework
    numbered = frozenset(map(framework.index.__getitem__, entry.members))
    groups = Grouping(framework.support_graph).groups(numbered, scene.dependence) if numbered else []
    named = [sorted((framework.arguments[member] for member in group), key=natural_key) for group in groups]
    named.sort(key=lambda group: list(map(natural_key, group)))
    for bound, agent in zip(BOUNDS, entry.witnesses, strict=True):
        if agent is None:
            continue
        row = scene.agents.index(agent)
        belief = dict(zip(framework.arguments, scene.credal[:, row].tolist(), strict=True))
        group = min(named, key=lambda members: min(map(belief.__getitem__, members)))
        weakest = min(group, key=belief.__getitem__)
        sentence = f"{label}'s {bound} bound is held down most by {agent}'s {belief[weakest]:.4g} for {weakest}"
        sentence += f", the least in the group {{{listed(group)}}}." if len(group) > 1 else "."
        if rest := entry.members.difference(group):
            without = getattr(scene.bounds([rest]), f"log_{bound}")[0]
            sentence += f" Without {'that group' if len(group) > 1 else weakest} it would be {from_logarithm(without)}."
        if bound == "lower" and len(scene.agents) > 1:
            without = scene.without_agents(np.array([row])).bounds([entry.members]).log_lower[0]
            sentence += f" Without {agent} it would be {from_logarithm(without)}."
        yield Bottleneck(label, bound, agent, group, weakest, belief[weakest]), sentence


def _counterfactual(
    leader: str, follower: str, entries: Mapping[str, SetEntry], scene: Scene, rank_by: Criterion
) -> tuple[Counterfactual | None, str]:
    def overtakes(*logs: Floats) -> Flags:
        old, new = (rounded(log_scores(*pair).by(rank_by), LOG_DECIMALS) for pair in (logs[:2], logs[2:]))
        return new > old

    sets = [entries[leader].members, entries[follower].members]
    lows, highs = scene.evaluator(sets).logarithms(scene.credal)
    absent, is_complete = fewest_absent(np.stack([lows[0], highs[0], lows[1], highs[1]]), scene.trim, overtakes)
    if absent is not None:
        bounds = scene.without_agents(absent).bounds(sets)
        old, new = np.column_stack([bounds.log_lower, bounds.log_upper])
        if overtakes(*np.concatenate([old, new])[:, None])[0]:
            found = Counterfactual([scene.agents[row] for row in absent], follower, leader, is_complete)
            return found, wording.absence(
                found, f"{follower} would lead {leader}, with {_interval(*new)} against {_interval(*old)}"
            )
    return None, wording.no_absence(follower, leader, is_complete and absent is None)
