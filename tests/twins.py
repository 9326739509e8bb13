"""Slow, literal versions of the definitions in docs/mathematics.md. They share no code with the product.

An opinion is a dict from argument to probability, which lacks the arguments that the agent does not hold. In a list of
the agents' values, those are None. A link is a tuple that starts with source and target.
"""

import math
import operator
from functools import partial
from itertools import combinations

from scipy.integrate import solve_ivp


def subsets(arguments):
    return [frozenset(s) for size in range(len(arguments) + 1) for s in combinations(arguments, size)]


def defended_by(members, arguments, attacks):
    return frozenset(
        a for a in arguments if all(any((c, b) in attacks for c in members) for b in arguments if (b, a) in attacks)
    )


def grounded(arguments, attacks):
    members = frozenset()
    while (more := defended_by(members, arguments, attacks)) != members:
        members = more
    return members


def extensions(arguments, attacks):
    attacks = set(attacks)
    free = {s for s in subsets(arguments) if not any((a, b) in attacks for a in s for b in s)}
    complete = {s for s in free if s == defended_by(s, arguments, attacks)}
    admissible = {s for s in free if s <= defended_by(s, arguments, attacks)}
    preferred = {s for s in complete if not any(s < t for t in complete)}
    sceptical = {s for s in admissible if all(s <= t for t in preferred)}
    reach = {s: s | {b for a, b in attacks if a in s} for s in free}
    return {
        "semi-stable": {s for s in complete if not any(reach[s] < reach[t] for t in complete)},
        "stage": {s for s in free if not any(reach[s] < reach[t] for t in free)},
        "ideal": {s for s in sceptical if not any(s < t for t in sceptical)},
        "conflict-free": free,
        "admissible": admissible,
        "complete": complete,
        "grounded": {s for s in complete if all(s <= t for t in complete)},
        "preferred": preferred,
        "stable": {s for s in free if all(a in s or any((b, a) in attacks for b in s) for a in arguments)},
    }


def status(argument, arguments, attacks):
    accepted = grounded(arguments, set(attacks))
    return "in" if argument in accepted else "out" if any((a, argument) in attacks for a in accepted) else "undecided"


def broken_attacks(opinion, attacks):
    return [(a, b) for a, b in attacks if min(opinion.get(a, 0), opinion.get(b, 0)) > 0.5 + 1e-12]


def repair(opinion, attacks, policy):
    if policy == "report":
        return dict(opinion)
    attacks = set(attacks)
    p = {a: 0.5 if abs(value - 0.5) <= 1e-12 else value for a, value in opinion.items()}
    believed = [a for a in p if p[a] > 0.5 and (a, a) not in attacks]
    if policy == "attacker":
        kept = grounded(believed, attacks)
    else:
        kept = set()
        for level in sorted({round(p[a], 12) for a in believed}, reverse=True):
            at_level = [a for a in believed if round(p[a], 12) == level]
            rest = [a for a in at_level if not any((a, k) in attacks or (k, a) in attacks for k in kept)]
            kept |= grounded(rest, attacks)
    return {a: value if a in kept else min(value, 0.5) for a, value in p.items()}


def closure(pairs):
    pairs = {tuple(pair[:2]) for pair in pairs}
    while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= more
    return pairs


def classes(members, pairs):
    joined = closure([*pairs, *((b, a) for a, b in pairs)])
    return {frozenset(b for b in members if a == b or (a, b) in joined) for a in members}


def groups(members, supports, dependence):
    causes = closure(supports)
    if dependence == "causal":
        return classes(members, [(a, b) for a, b in causes if a in members and b in members])
    if dependence == "algorithm-1":
        tops = [a for a in members if all((b, a) in causes for b in members if (a, b) in causes)]
        return {frozenset(a for a in members if a == top or (a, top) in causes) for top in tops}
    if dependence == "components":
        return classes(members, list(causes))
    return {frozenset([a]) for a in members} if dependence == "independent" else {frozenset(members)}


def held(values):
    return [value for value in values if value is not None]


def mean(values):
    return math.fsum(held(values)) / len(held(values)) if held(values) else math.nan


def interval(values, trim=0, coalition=0):
    """Lower, upper, and the first agent at each, if one agent sets them."""
    ascending = sorted(held(values))
    if not ascending:
        return math.nan, math.nan, None, None
    size = coalition * len(ascending)
    if size > 1:
        weights = [min(max(size - place, 0), 1) / size for place in range(len(ascending))]
        lower, upper = (sum(map(operator.mul, weights, order, strict=True)) for order in (ascending, ascending[::-1]))
        return lower, upper, None, None
    dropped = math.floor(trim * len(ascending) + 1e-9)
    kept = ascending[dropped : len(ascending) - dropped]
    return kept[0], kept[-1], values.index(kept[0]), values.index(kept[-1])


def set_values(members, opinions, supports, dependence):
    """Each agent's lower and upper value."""
    parts = groups(members, supports, dependence)

    def values(p):
        if not members <= p.keys():
            return None, None
        if dependence == "frechet":
            return max(0, math.fsum(p[a] for a in members) - len(members) + 1), min(p[a] for a in members)
        return (math.prod(min(p[a] for a in group) for group in parts),) * 2

    return tuple(map(list, zip(*map(values, opinions), strict=True)))


def bounds(members, opinions, supports, dependence, **bounding):
    """Lower, upper and mean."""
    if not members:
        return 0, 1, 0.5
    lows, highs = set_values(members, opinions, supports, dependence)
    return interval(lows, **bounding)[0], interval(highs, **bounding)[1], (mean(lows) + mean(highs)) / 2


def links_into(a, links, s):
    """The weighted strengths that bear on an argument, in the framework of those that have one."""
    return [(link[2] if len(link) > 2 else 1) * s[link[0]] for link in links if link[1] == a and link[0] in s]


def bayes_update(p, supporting, attacking, evidence=2, counter_evidence=2, conditionals=None):
    against = math.prod(1 + (counter_evidence - 1) * s for s in attacking)
    if conditionals and supporting and p * conditionals[0] + (1 - p) * conditionals[1]:
        likelihood, otherwise = conditionals
        return p * likelihood / (p * likelihood + (1 - p) * otherwise * against)
    ratio = 1 if conditionals else math.prod(1 + (evidence - 1) * s for s in supporting)
    return p * ratio / (p * ratio + (1 - p) * against)


def strengths(opinion, supports, attacks, elicited=None, **factors):
    """By half steps along ds/dt, which is enough where the evidence is mild. `elicited` maps an argument to (L, N)."""

    def update(a, s):
        own = links_into(a, supports, s), links_into(a, attacks, s)
        return bayes_update(opinion[a], *own, conditionals=(elicited or {}).get(a), **factors)

    s = dict(opinion)
    while True:
        new = {a: update(a, s) for a in s}
        if all(abs(new[a] - s[a]) <= 1e-15 for a in s):
            return new
        s = {a: (s[a] + new[a]) / 2 for a in s}


def bipolar_update(kind, p, supporting, attacking):
    energy = sum(supporting) - sum(attacking)
    if kind == "df-quad":
        d = math.prod(1 - s for s in attacking) - math.prod(1 - s for s in supporting)
        return p + (1 - p) * d if d >= 0 else p + p * d
    if kind == "quadratic-energy":
        up, down = (max(x, 0) ** 2 / (1 + max(x, 0) ** 2) for x in (energy, -energy))
        return p + (1 - p) * up - p * down
    return 1 - (1 - p * p) / (1 + p * math.exp(energy)) if kind == "euler" else p / (1 + sum(attacking))


def limit(update, opinion, attacks, supports, until=300):
    """Where ds/dt = f(s) - s has got to, or None if it is not at rest by then."""

    def rates(_, values):
        s = dict(zip(opinion, values, strict=True))
        return [update(opinion[a], links_into(a, supports, s), links_into(a, attacks, s)) - s[a] for a in s]

    if not opinion:
        return {}
    last = solve_ivp(rates, (0, until), list(opinion.values()), "LSODA", rtol=1e-10, atol=1e-12).y[:, -1]
    return dict(zip(opinion, last, strict=True)) if max(map(abs, rates(0, last))) < 1e-10 else None


def bipolar_strengths(kind, opinion, attacks, supports, until=300):
    return limit(partial(bipolar_update, kind), opinion, attacks, supports, until)


def scores(lower, upper):
    prec, loca = 1 - (upper - lower), (lower + upper) / 2
    return {"prec": prec, "loca": loca, "comb": prec * loca, "lower": lower}


def scores_of(values, **bounding):
    """Of one argument, from the strength that each agent present gives it. `plain` is no criterion."""
    unseen, holders = min(4, values.count(None)), len(held(values))
    score = (math.fsum(held(values)) + unseen / 2) / (holders + unseen) if holders else math.nan
    return scores(*interval(values, **bounding)[:2]) | {"mean": score, "plain": mean(values)}


def ranks(score):
    """Of those that have a score."""
    score = {a: own for a, own in score.items() if not math.isnan(own)}
    return {a: 1 + sum(round(other, 12) > round(own, 12) for other in score.values()) for a, own in score.items()}


def reason(a, b, rank, score, rank_by):
    if rank[a] == rank[b]:
        return "tied", a, b
    if rank[b] < rank[a]:
        a, b = b, a
    if rank_by == "mean":
        is_stronger = round(score[a]["plain"], 12) > round(score[b]["plain"], 12)
        return "stronger_on_average" if is_stronger else "too_few_opinions", a, b
    precise, located = (round(score[a][key], 12) > round(score[b][key], 12) for key in ("prec", "loca"))
    if precise and located:
        return "more_precise_and_better_located", a, b
    return "more_precise" if precise else "better_located", a, b


def position_rivals(a, position, rank):
    def tie_end(b):
        return rank[b] + list(rank.values()).count(rank[b]) - 1

    if position < rank[a]:
        return {b for b in rank if rank[b] < rank[a] and tie_end(b) >= position}
    if position > tie_end(a):
        return {b for b in rank if rank[a] < rank[b] <= position}
    return {b for b in rank if b != a and rank[b] == rank[a]}


def changed_rivals(a, then, now):
    def order(rank, b):
        return (rank[a] < rank[b]) - (rank[a] > rank[b])

    return {b for b in now if b in then and order(then, b) != order(now, b)}


def revise(agent, opinions, initial, circle, rule, truth=()):
    """`circle` maps each agent heard, the agent itself included, to its weight."""
    own, reach, new = opinions[agent], rule.get("epsilon", math.inf) + 1e-12, {}
    for a, x in own.items():
        holders = {j: weight for j, weight in circle.items() if a in opinions[j]}
        if rule.get("distance") == "whole":
            squares = {j: [(opinions[j][b] - own[b]) ** 2 for b in own if b in opinions[j]] for j in holders}
            distance = {j: math.sqrt(sum(squares[j]) / len(squares[j])) for j in holders}
        else:
            distance = {j: abs(opinions[j][a] - x) for j in holders}
        heard = [(opinions[j][a], weight) for j, weight in holders.items() if distance[j] <= reach]
        total = sum(weight for _, weight in heard)
        mean = sum(y * weight for y, weight in heard) / total if total else x
        if rule["kind"] == "fixed":
            new[a] = x
        elif rule["kind"] == "friedkin-johnsen":
            new[a] = mean + rule["stubbornness"] * (initial[agent][a] - mean)
        elif rule["kind"] == "truth-seeking":
            new[a] = rule["alpha"] * truth[a] + (1 - rule["alpha"]) * mean if a in truth else mean
        elif rule["kind"] == "biased-assimilation":
            others, bias = (
                [(opinions[j][a], weight) for j, weight in holders.items() if j != agent],
                rule.get("bias", 1),
            )
            pro = x**bias * sum(weight * y for y, weight in others)
            con = (1 - x) ** bias * sum(weight * (1 - y) for y, weight in others)
            total = circle[agent] + pro + con
            new[a] = (circle[agent] * x + pro) / total if total else x
        else:
            new[a] = x + rule.get("rate", 1) * (mean - x)
    return new


def adopted(agent, opinions, circle):
    """What an agent takes from its circle when `adopt` is 1."""
    offers = {}
    for j, weight in circle.items():
        for a in opinions[j].keys() - opinions[agent].keys() if weight else ():
            offers.setdefault(a, []).append((weight, opinions[j][a]))
    return {a: sum(w * p for w, p in own) / sum(w for w, _ in own) for a, own in offers.items()}
