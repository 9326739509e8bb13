"""The standard job in NumPy, with no agent objects, in blocks of agents that stay in cache."""

import numpy as np

from plain_mesa import GAIN, SETTLED, Citizen, PlainModel

# The best of 32 to 512 for revision, and of 512 to 16,384 for repair and for strengths.
BLOCK, SLAB, TILE = 64, 4096, 4096


class NumpyModel(PlainModel):
    """It shares plain Mesa's preparation of the graph, and its ranking of 50 numbers."""

    def populate(self, opinions, neighbours):
        self.opinions, column = np.array(opinions), {name: place for place, name in enumerate(self.arguments)}
        # Agents with equally many neighbours go together, so that no block needs padding.
        degrees = np.array([len(rows) for rows in neighbours])
        alike = (np.flatnonzero(degrees == degree) for degree in np.unique(degrees))
        blocks = (rows[first : first + BLOCK] for rows in alike for first in range(0, len(rows), BLOCK))
        self.blocks = [(rows, np.array([neighbours[row] for row in rows], int).T) for rows in blocks]
        self.rival_bits = np.array([sum(1 << column[b] for b in self.rivals[a]) for a in self.arguments], np.uint64)
        self.bits = np.uint64(1) << np.arange(len(column), dtype=np.uint64)
        self.stage_rows = [
            [(column[a], *([column[b] for b in own[a]] for own in (self.supporters, self.weakeners))) for a in stage]
            for stage in self.stages
        ]
        self.set_rows = [[[column[a] for a in group] for group in groups] for groups in self.sets]

    def step(self):
        old, new = self.opinions, np.empty_like(self.opinions)
        for rows, circles in self.blocks:
            own, gaps = old[rows], old[circles]
            gaps -= own
            heard = np.abs(gaps) <= self.epsilon + 1e-12
            gaps *= heard
            new[rows] = own + self.rate * gaps.sum(axis=0) / (1 + heard.sum(axis=0, dtype=np.uint8))
        self.opinions = new
        self.record()

    def record(self):
        repairs = sum(self.repair(self.opinions[first : first + SLAB]) for first in range(0, len(self.opinions), SLAB))
        credal = self.opinions.T.copy()
        strengths = credal.copy()
        for first in range(0, credal.shape[1], TILE):
            self.weigh(credal[:, first : first + TILE], strengths[:, first : first + TILE])
        values = np.array([set_values(credal, groups) for groups in self.set_rows])
        base, strength = (dict(zip(self.arguments, describe(rows), strict=True)) for rows in (credal, strengths))
        self.write(base, strength, describe(values), repairs)

    def weigh(self, credal, strengths):
        """Sweep each cycle in place until it settles. An argument's factor is worked out once for all its links."""
        factors, doubts = 1 + GAIN * strengths, 1 - credal
        for stage in self.stage_rows:
            rows = [a for a, _, _ in stage]
            while True:
                before = strengths[rows]
                for a, supporters, attackers in stage:
                    in_favour, against = credal[a].copy(), doubts[a].copy()
                    for b in supporters:
                        in_favour *= factors[b]
                    for b in attackers:
                        against *= factors[b]
                    against += in_favour
                    np.divide(in_favour, against, out=strengths[a])
                    factors[a] = 1 + GAIN * strengths[a]
                if len(stage) == 1 or np.abs(strengths[rows] - before).max() <= SETTLED:
                    break

    def repair(self, opinions):
        """Each agent's contested beliefs, strongest first, against a word with a bit for each one kept."""
        believed = opinions > 0.5 + 1e-12
        contested = believed & ((believed @ self.bits)[:, None] & self.rival_bits != 0)
        agents = np.flatnonzero(contested.any(axis=1))
        levels = np.where(contested[agents], opinions[agents].round(12), 0)
        order = (-levels).argsort(axis=1)[:, : contested.sum(axis=1).max()]
        levels = np.take_along_axis(levels, order, axis=1)
        tied = ((levels[:, 1:] == levels[:, :-1]) & (levels[:, 1:] > 0)).any(axis=1)
        kept, repairs = np.zeros(len(agents), np.uint64), 0
        for arguments, level in zip(order.T, levels.T, strict=True):
            loses = (kept & self.rival_bits[arguments] != 0) & (level > 0) & ~tied
            kept |= self.bits[arguments] * ~loses
            opinions[agents[loses], arguments[loses]] = 0.5
            repairs += int(loses.sum())
        for agent in agents[tied]:
            citizen = Citizen(self, dict(zip(self.arguments, opinions[agent].tolist(), strict=True)))
            citizen.repair()
            citizen.remove()
            opinions[agent], repairs = list(citizen.opinion.values()), repairs + citizen.repairs
        return repairs


def set_values(credal, groups):
    values = np.ones(credal.shape[1])
    for group in groups:
        values *= credal[group[0]] if len(group) == 1 else credal[group].min(axis=0)
    return values


def describe(rows):
    lowest, highest, each = rows.argmin(axis=1), rows.argmax(axis=1), np.arange(len(rows))
    columns = rows[each, lowest], rows[each, highest], rows.mean(axis=1), lowest, highest
    return list(zip(*(column.tolist() for column in columns), strict=True))
