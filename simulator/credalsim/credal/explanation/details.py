"""What a brief answer about arguments leaves out: effects, removals, the partial orders and the counterfactual."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from credalsim._kernels.arrays import TOLERANCE, Flags, Floats, Ints
from credalsim.credal.explanation import wording
from credalsim.credal.explanation.counterfactuals import RankedPair, find_counterfactual
from credalsim.credal.explanation.effects import Acceptance, explain_acceptance
from credalsim.credal.explanation.ranking import Ranking
from credalsim.credal.explanation.records import Counterfactual, Explanation, Removal
from credalsim.credal.intervals import EXTREMES, intervals
from credalsim.credal.orders import dominates, unanimously_above
from credalsim.credal.ranking import Criterion, ranks, rounded, scores
from credalsim.credal.snapshot import Snapshot
from credalsim.words import counted, listed

MOST_REMOVALS_TRIED, REMOVALS_SHOWN = 25, 3


def with_details(explanation: Explanation, ranking: Ranking, snapshot: Snapshot) -> Explanation:
    """Look into the argument and its main rival: the nearest, or for a P-contrast the one at the position."""
    argument, sentences = explanation.argument, list(explanation.sentences)
    rivals = [a if b == argument else b for _, a, b in explanation.reasons]
    pair, rank = [argument], ranking.entries[argument].rank
    if rivals:
        choose = max if explanation.kind == "P" else min
        pair.append(choose(rivals, key=lambda name: abs(ranking.entries[name].rank - rank)))

    effects, about_acceptance = explain_acceptance(pair, snapshot, ranking.sampling)
    sentences += about_acceptance
    removals: list[Removal] = []
    for name, (found, untried) in zip(pair, removals_of(pair, snapshot, ranking.rank_by), strict=True):
        removals += found
        sentences += _removal_sentences(name, found, untried, ranking)
    counterfactual = None
    if rivals:
        follower, leader = sorted(pair, key=lambda name: -ranking.entries[name].rank)
        if ranking.sampling.samples:
            sentences.append("What follows compares the estimates, and may not hold of the exact strengths.")
        sentences += _order_sentences(leader, follower, ranking, snapshot)
        counterfactual, sentence = _counterfactual(leader, follower, snapshot, ranking.rank_by)
        sentences.append(sentence)
    return replace(explanation, sentences=sentences, removals=removals, counterfactual=counterfactual, effects=effects)


def removals_of(targets: Sequence[str], snapshot: Snapshot, rank_by: Criterion) -> list[tuple[list[Removal], int]]:
    """For each target: the greatest effect first, and how many of the weakest were not tried."""

    def measure(strength: Floats) -> tuple[float, float, float, float]:
        found = intervals(strength[None], snapshot.bounding)
        score = scores(found, len(strength)).by(rank_by)
        return float(found.lower[0]), float(found.upper[0]), float(score[0]), float(found.mean[0])

    links = {target: _links_into(target, snapshot) for target in targets}
    reached: dict[str, set[str]] = {}
    for target, own in links.items():
        for source, _ in own[:MOST_REMOVALS_TRIED]:
            reached.setdefault(source, set()).add(target)
    # A removal works out every strength again, so it is made once for all its targets.
    measured: dict[tuple[str, str], tuple[float, float, float, float]] = {}
    for source, own_targets in reached.items():
        without = _without(source, snapshot)
        measured |= {(source, target): measure(without.strength_of(target)) for target in own_targets}
        del without  # or a crowd would have two copies while the next is made

    def removals(target: str) -> tuple[list[Removal], int]:
        *_, score_now, mean_now = measure(snapshot.strength_of(target))
        found = []
        for source, relation in links[target][:MOST_REMOVALS_TRIED]:
            lower, upper, score, mean = measured[source, target]
            found.append(Removal(target, source, relation, lower, upper, score - score_now, mean - mean_now))
        found.sort(key=lambda r: tuple(-rounded(np.nan_to_num(np.abs([r.score_change, r.mean_change]), nan=-1))))
        return found, len(links[target]) - len(found)

    return list(map(removals, targets))


def _links_into(target: str, snapshot: Snapshot) -> list[tuple[str, str]]:
    """The source and relation of each that bears on its strength, the strongest first."""
    framework, links = snapshot.framework, []
    supports = () if target in snapshot.elicited or isinstance(snapshot.strength, Acceptance) else framework.supports
    for relation, own in (("supporter", supports), ("attacker", framework.attacks)):
        links += [(source, relation, weight) for source, end, weight in own if end == target != source]
    links.sort(key=lambda link: (-link[2] * np.nansum(snapshot.strength_of(link[0])), link[0]))
    return [(source, relation) for source, relation, _ in links]


def _without(argument: str, snapshot: Snapshot) -> Snapshot:
    if not isinstance(snapshot.strength, Acceptance):
        return snapshot.without_arguments([argument])
    # An argument that never stands is as good as gone, and that needs no new diagrams.
    credal = snapshot.credal.copy()
    credal[snapshot.framework.index[argument]] = 0
    return replace(snapshot, credal=credal, semantics=lambda *_: snapshot.strength)


def _removal_sentences(target: str, removals: list[Removal], untried: int, ranking: Ranking) -> Iterator[str]:
    strength = "estimated strength" if ranking.sampling.samples else "strength"
    neutral = [r.removed for r in removals if max(abs(r.score_change), abs(r.mean_change)) <= TOLERANCE]
    effective = [removal for removal in removals if removal.removed not in neutral]
    # The greatest of each kind is shown, so that neither side of the argument seems to play no part.
    first_of_kind = {removal.relation: removal for removal in reversed(effective)}.values()
    for removal in effective[:REMOVALS_SHOWN] + [r for r in effective[REMOVALS_SHOWN:] if r in first_of_kind]:
        start = f"Without its {removal.relation} {removal.removed}, {target} would have"
        criterion = wording.CRITERION_NAMES[ranking.rank_by]
        changes = f"{criterion} {removal.score_change:+.4f}, mean {removal.mean_change:+.4f}"
        if ranking.rank_by == "mean" and abs(removal.score_change - removal.mean_change) <= TOLERANCE:
            changes = f"mean {removal.mean_change:+.4f}"
        if np.isnan(removal.lower):
            yield f"{start} no strength, because a cycle would reach no limit."
        else:
            yield f"{start} {strength} {wording.interval(removal.lower, removal.upper)} ({changes})."
    if neutral:
        which = f"any one of {listed(neutral)}" if len(neutral) > 1 else neutral[0]
        yield f"Removing {which} would leave {target}'s {strength} as it is."
    if untried:
        yield f"The {untried:,} weakest of {target}'s supporters and attackers were not tried."


def _order_sentences(leader: str, follower: str, ranking: Ranking, snapshot: Snapshot) -> Iterator[str]:
    """Either may be above the other: a ranking by precision can go against both orders."""
    names = leader, follower
    lower = np.array([ranking.entries[name].strength_lower for name in names])
    upper = np.array([ranking.entries[name].strength_upper for name in names])
    both, strengths = np.arange(2), np.stack([snapshot.strength_of(name) for name in names])
    dominance, unanimity = dominates(lower, upper, both), unanimously_above(strengths, both)
    holders = int(np.count_nonzero(~np.isnan(strengths).any(axis=0)))
    who = "Every agent" if holders == len(snapshot.agents) else f"Every holder of both ({counted(holders, 'agent')})"
    for one, other in ((0, 1), (1, 0)):
        if dominance[one, other]:
            yield f"{names[one]} dominates {names[other]}: its whole interval lies higher."
        if unanimity[one, other]:
            yield f"{who} finds {names[one]} stronger than {names[other]}."


def _counterfactual(
    leader: str, follower: str, snapshot: Snapshot, rank_by: Criterion
) -> tuple[Counterfactual | None, str]:
    bounding = EXTREMES if rank_by == "mean" else snapshot.bounding

    def overtakes(values: Floats, agents: Ints) -> Flags:
        old, new = (rounded(scores(intervals(own, bounding), agents).by(rank_by)) for own in values)
        return new > old

    def outcome_in(rest: Snapshot) -> str | None:
        rank = ranks(scores(intervals(rest.strengths, bounding), len(rest.agents)).by(rank_by))
        new, old = (int(rank[snapshot.framework.index[name]]) for name in (follower, leader))
        return f"{follower} would be {wording.ordinal(new)} and {leader} {wording.ordinal(old)}" if new < old else None

    values = np.stack([snapshot.strength_of(name) for name in (leader, follower)])
    pair = RankedPair(leader, follower, values, overtakes, bounding, by_mean=rank_by == "mean", are_sets=False)
    return find_counterfactual(pair, snapshot, outcome_in)
