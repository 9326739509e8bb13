"""The standard job as a competent Mesa user would write it, with a dict of opinions per agent.

It follows the defaults, or the papers if the job has that preset. It is given the extensions, and prepares all that
depends only on the graph before the clock starts.
"""

from itertools import groupby, pairwise
from math import log, prod

import mesa
import networkx as nx

GAIN, SETTLED, NEAREST = 1, 1e-13, 3


class Citizen(mesa.Agent):
    def __init__(self, model, opinion):
        super().__init__(model)
        self.opinion = opinion
        self.circle = [self]

    def revise(self):
        reach, rate = self.model.epsilon + 1e-12, self.model.rate
        circle = [other.opinion for other in self.circle]
        self.revised = {}
        for argument, own in self.opinion.items():
            heard = [value for opinion in circle if abs((value := opinion[argument]) - own) <= reach]
            self.revised[argument] = own + rate * (sum(heard) / len(heard) - own)

    def advance(self):
        self.opinion = self.revised

    def repair(self):
        opinion, rivals, attackers = self.opinion, self.model.rivals, self.model.attackers
        level = {a: round(p, 12) for a, p in opinion.items() if p > 0.5 + 1e-12}
        kept = set()
        for _, tied in groupby(sorted(level, key=level.get, reverse=True), key=level.get):
            rest = {a for a in tied if kept.isdisjoint(rivals[a])}
            while safe := {a for a in rest if rest.isdisjoint(attackers[a])}:
                kept |= safe
                rest = {a for a in rest - safe if safe.isdisjoint(attackers[a])}
        for argument in level.keys() - kept:
            opinion[argument] = 0.5
        self.repairs = len(level) - len(kept)

    def assess(self):
        opinion, model = self.opinion, self.model
        supporters, attackers = model.supporters, model.weakeners
        self.strength = strength = dict(opinion)
        for stage in model.stages:
            moved = True
            while moved:
                moved = False
                for a in stage:
                    in_favour = opinion[a] * prod([1 + GAIN * strength[b] for b in supporters[a]])
                    against = (1 - opinion[a]) * prod([1 + GAIN * strength[b] for b in attackers[a]])
                    old, strength[a] = strength[a], in_favour / (in_favour + against)
                    moved = moved or (len(stage) > 1 and abs(strength[a] - old) > SETTLED)
        self.values = [prod([min([opinion[a] for a in group]) for group in groups]) for groups in self.model.sets]


class PlainModel(mesa.Model):
    citizen = Citizen

    def __init__(self, job, opinions, neighbours, extensions):
        super().__init__(rng=0)
        self.arguments, self.epsilon, self.rate = job["arguments"], job["rule"]["epsilon"], job["rule"]["rate"]
        attacks, supports = nx.DiGraph(job["attacks"]), nx.DiGraph(job["supports"])
        attacks.add_nodes_from(self.arguments)
        supports.add_nodes_from(self.arguments)
        self.attackers = {a: set(attacks.pred[a]) for a in attacks}
        self.rivals = {a: set(nx.all_neighbors(attacks, a)) for a in attacks}
        self.supporters = {a: list(supports.pred[a]) for a in supports}
        self.follows_papers = job.get("preset") == "papers"
        self.weakeners = {a: [] if self.follows_papers else list(attacks.pred[a]) for a in attacks}
        cycles = nx.condensation(supports if self.follows_papers else nx.compose(supports, attacks))
        stages = [list(cycles.nodes[cycle]["members"]) for cycle in nx.topological_sort(cycles)]
        self.stages = [stage for stage in stages if self.supporters[stage[0]] or self.weakeners[stage[0]]]
        if self.follows_papers:
            causes = nx.transitive_closure(supports).to_undirected()
            self.sets = [list(nx.connected_components(causes.subgraph(members))) for members in extensions]
        else:
            components = list(nx.weakly_connected_components(supports))
            self.sets = [[own & members for own in components if own & members] for members in extensions]

        self.log = []
        self.populate(opinions, neighbours)
        self.record()

    def populate(self, opinions, neighbours):
        citizens = [self.citizen(self, dict(zip(self.arguments, row, strict=True))) for row in opinions]
        for citizen, rows in zip(citizens, neighbours, strict=True):
            citizen.circle += [citizens[row] for row in rows]

    def step(self):
        self.agents.do("revise")
        self.agents.do("advance")
        self.record()

    def record(self):
        self.agents.do("repair")
        self.agents.do("assess")
        opinions, strengths = self.agents.get("opinion"), self.agents.get("strength")
        base = {a: describe([opinion[a] for opinion in opinions]) for a in self.arguments}
        strength = {a: describe([own[a] for own in strengths]) for a in self.arguments}
        sets = [describe(values) for values in zip(*self.agents.get("values"), strict=True)]
        self.write(base, strength, sets, sum(self.agents.get("repairs")))

    def write(self, base, strength, sets, repairs):
        sets = [found if groups else (0, 1, 0.5) for found, groups in zip(sets, self.sets, strict=True)]

        scores = {a: score(*found[:2]) for a, found in strength.items()}
        rank = mean_rank = ranks({a: round(found[2], 12) for a, found in strength.items()})
        set_scores = [found[2] for found in sets]
        if self.follows_papers:
            rank = ranks({a: round(prec * loca, 12) for a, (prec, loca) in scores.items()})
            set_scores = [prod(score(*found[:2])) for found in sets]
        order = sorted(rank, key=lambda a: (rank[a], a))
        pairs = list(pairwise(order))
        if self.log:
            then = self.log[-1]["rank"]
            for place, a in enumerate(order):
                for side in (order[:place][::-1], order[place + 1 :]):
                    pairs += [(a, b) for b in side if sign(rank[a] - rank[b]) != sign(then[a] - then[b])][:NEAREST]
        self.log.append(
            {
                "base": base,
                "strength": strength,
                "sets": sets,
                "rank": rank,
                "mean_rank": mean_rank,
                "set_rank": ranks({n: round(log(s), 9) if s else -float("inf") for n, s in enumerate(set_scores)}),
                "explanations": [(a, b, reason(a, b, rank, scores, self.follows_papers)) for a, b in pairs],
                "repairs": repairs,
            }
        )


def describe(values):
    lower, upper = min(values), max(values)
    return lower, upper, sum(values) / len(values), values.index(lower), values.index(upper)


def score(lower, upper):
    return 1 - (upper - lower), (lower + upper) / 2


def ranks(scores):
    descending = sorted(scores.values(), reverse=True)
    return {item: descending.index(own) + 1 for item, own in scores.items()}


def sign(number):
    return (number > 0) - (number < 0)


def reason(a, b, rank, scores, follows_papers):
    if rank[a] == rank[b]:
        return "tied"
    if not follows_papers:
        return "stronger_on_average"
    ahead, behind = (scores[each] for each in sorted((a, b), key=rank.get))
    precise, located = (round(x, 12) > round(y, 12) for x, y in zip(ahead, behind, strict=True))
    return "better_located" if not precise else "more_precise_and_better_located" if located else "more_precise"
