"""Why an extension or a tracked set has its bounds, and why one is ahead of another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim.argumentation.framework import natural_key
from credalsim.credal.bounding import Bounding
from credalsim.credal.dependence import Grouping
from credalsim.credal.explanation import wording
from credalsim.credal.explanation.contrasts import PREDICATES, RankedScores, compare
from credalsim.credal.explanation.counterfactuals import RankedPair, find_counterfactual
from credalsim.credal.explanation.records import Bottleneck, Counterfactual, Explanation, Reason
from credalsim.credal.explanation.wording import from_logarithm
from credalsim.credal.intervals import EXTREMES
from credalsim.credal.ranking import LOG_DECIMALS, Criterion, log_scores, ranks, rounded
from credalsim.credal.set_keys import SetBounds, set_bounds
from credalsim.credal.snapshot import Snapshot
from credalsim.errors import QuestionError, unknown
from credalsim.words import counted, listed


class SetSummary(NamedTuple):
    """A set's rows in the `extensions` table, which has one for each semantics, taken together."""

    members: frozenset[str]
    logs: Floats
    """Of the lower bound, the upper bound and the mean."""
    holders: int
    witnesses: tuple[str | None, str | None]
    places: list[tuple[str, int]]
    """Each list that has the set, in words, with its rank there."""


def explain_sets(
    step: int,
    labels: Sequence[str],
    entries: Mapping[str, SetSummary],
    rank_by: Criterion,
    bounding: Bounding,
    agents: int,
    snapshot: Snapshot | None,
) -> Explanation:
    """One label asks about that set's bounds, and two for their O-contrast as well."""
    for label in labels:
        if label not in entries:
            raise QuestionError(f"at step {step}: {unknown('set', label, entries)}")
        if not entries[label].holders:
            raise QuestionError(f"at step {step}, {label} has no bounds: nobody has an opinion on every member")
    if len(set(labels)) < len(labels):
        raise QuestionError(f"{labels[0]} cannot be contrasted with itself; name another set")
    sentences = [f"At step {step}, {_describe(label, entries[label], agents)}" for label in labels]
    sentences += filter(None, [bounding.sentence])
    reasons, bottlenecks = [], []
    counterfactual = None
    if len(labels) == 2:
        reason, sentence = _contrast(labels, entries, rank_by)
        reasons.append(reason)
        sentences.append(sentence)
    if snapshot is not None:
        for label in labels:
            for bottleneck, sentence in _bottlenecks(label, entries[label], snapshot):
                bottlenecks.append(bottleneck)
                sentences.append(sentence)
        for predicate, a, b in reasons:
            leader, follower = (b, a) if predicate == "tied" else (a, b)
            counterfactual, sentence = _counterfactual(leader, follower, entries, snapshot, rank_by)
            sentences.append(sentence)
    witnesses = {label: entries[label].witnesses for label in labels}
    found = Explanation("O" if reasons else "bounds", labels[0], step, reasons, sentences, witnesses=witnesses)
    return replace(found, bottlenecks=bottlenecks, counterfactual=counterfactual)


def _describe(label: str, entry: SetSummary, agents: int) -> str:
    places = ", and ".join(f"{wording.ordinal(rank)} among the {sets}" for sets, rank in entry.places)
    size, bounds = counted(len(entry.members), "member"), _interval(*entry.logs[:2])
    parts = [f"{label} has {size} and the bounds {bounds}; it is {places or 'unranked'}."]
    if not entry.members:
        parts.append("The empty set has those bounds by definition.")
    if entry.holders < agents:
        parts.append(f"It has {counted(entry.holders, 'holder')} among {counted(agents, 'agent')}.")
    if entry.witnesses[0] is not None:
        parts.append("{} sets its lower bound and {} its upper.".format(*entry.witnesses))
    return " ".join(parts)


def _interval(log_lower: float, log_upper: float) -> str:
    return f"[{from_logarithm(log_lower)}, {from_logarithm(log_upper)}]"


def _contrast(labels: Sequence[str], entries: Mapping[str, SetSummary], rank_by: Criterion) -> tuple[Reason, str]:
    found = log_scores(*np.array([entries[label].logs for label in labels]).T)
    prec, loca, mean = (rounded(score, LOG_DECIMALS) for score in (found.prec, found.loca, found.mean))
    pair = np.arange(2)
    ranked = RankedScores(ranks(found.by(rank_by), LOG_DECIMALS), prec, loca, mean, rank_by == "mean", pair)
    contrast = compare(ranked, pair[:1], pair[1:])
    a, b = contrast.ahead[0], 1 - contrast.ahead[0]
    reason = Reason(PREDICATES[contrast.reason[0]], labels[a], labels[b])
    names = wording.CRITERION_NAMES | {"mean": "mean"}  # a set's score is its plain mean
    figures = {
        criterion: f"{names[criterion]} {from_logarithm(logs[a])} against {from_logarithm(logs[b])}"
        for criterion, logs in found._asdict().items()
    }
    return reason, wording.reason_line(reason, rank_by, figures, prec[[a, b]], loca[[a, b]])


def _bottlenecks(label: str, entry: SetSummary, snapshot: Snapshot) -> Iterator[tuple[Bottleneck, str]]:
    framework = snapshot.framework
    numbered = frozenset(map(framework.index.__getitem__, entry.members))
    if not numbered:
        return
    groups = Grouping(framework.support_graph, snapshot.dependence).groups(numbered)
    named = [sorted((framework.arguments[member] for member in group), key=natural_key) for group in groups]
    named.sort(key=lambda group: list(map(natural_key, group)))
    holders = np.flatnonzero(~np.isnan(snapshot.credal[list(numbered)]).any(axis=0))
    for bound, agent in zip(("lower", "upper"), entry.witnesses, strict=True):
        rows = holders if agent is None else np.array([snapshot.agents.index(agent)])
        beliefs = dict(zip(framework.arguments, snapshot.credal[:, rows], strict=True))
        group = min(named, key=lambda members: np.min([beliefs[member] for member in members], axis=0).mean())
        weakest = min(group, key=lambda member: beliefs[member].mean())
        belief = float(beliefs[weakest].mean())
        whose = "its holders' mean of" if agent is None else f"{agent}'s"
        sentence = f"{label}'s {bound} bound is held down most by {whose} {belief:.4g} for {weakest}"
        sentence += f", the least in the group {{{listed(group)}}}." if len(group) > 1 else "."
        if rest := entry.members.difference(group):
            # Among the same holders, or the bound would also move with who counts.
            others = np.delete(np.arange(len(snapshot.agents)), holders)
            among_holders = snapshot.without_agents(others) if len(others) else snapshot
            without = getattr(among_holders.bounds([rest]), f"log_{bound}")[0]
            sentence += f" Without {'that group' if len(group) > 1 else weakest} it would be {from_logarithm(without)}."
        if bound == "lower" and agent is not None and len(holders) > 1:
            without = snapshot.without_agents(rows).bounds([entry.members]).log_lower[0]
            sentence += f" Without {agent} it would be {from_logarithm(without)}."
        yield Bottleneck(label, bound, agent, group, weakest, belief), sentence


def _counterfactual(
    leader: str, follower: str, entries: Mapping[str, SetSummary], snapshot: Snapshot, rank_by: Criterion
) -> tuple[Counterfactual | None, str]:
    bounding = EXTREMES if rank_by == "mean" else snapshot.bounding
    sets = [entries[leader].members, entries[follower].members]

    def score(bounds: SetBounds) -> Floats:
        return rounded(log_scores(bounds.log_lower, bounds.log_upper, bounds.log_mean).by(rank_by), LOG_DECIMALS)

    def overtakes(keys: Floats, _: Ints) -> Flags:
        old, new = (score(set_bounds(lows, highs, bounding)) for lows, highs in (keys[:2], keys[2:]))
        return new > old

    def outcome_in(rest: Snapshot) -> str | None:
        bounds = rest.bounds(sets)
        old, new = map(_interval, bounds.log_lower, bounds.log_upper, strict=True)
        if rank_by == "mean":
            old, new = (f"a mean of {from_logarithm(mean)}" for mean in bounds.log_mean)
        is_ahead = score(bounds)[1] > score(bounds)[0]
        return f"{follower} would lead {leader}, with {new} against {old}" if is_ahead else None

    lows, highs = snapshot.evaluator(sets).keys(snapshot.credal)
    keys = np.stack([lows[0], highs[0], lows[1], highs[1]])
    pair = RankedPair(leader, follower, keys, overtakes, bounding, by_mean=rank_by == "mean", are_sets=True)
    return find_counterfactual(pair, snapshot, outcome_in)
