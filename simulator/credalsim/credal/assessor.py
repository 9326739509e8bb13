"""From the credal sets of one step to its bounds, strengths and rankings.

A step does only what needs the agents' values, and leaves `Findings`. The rest is worked out from those when it is
read, for many steps at once, since on one step's small arrays the calls would cost more than the arithmetic.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.memory import reused
from credalsim.argumentation.catalogue import Catalogue
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Strength
from credalsim.credal.assessment import Assessment, Bounds
from credalsim.credal.bounding import Bounding
from credalsim.credal.bounds import SetColumns, SetEvaluator
from credalsim.credal.dependence import Dependence
from credalsim.credal.intervals import Intervals, IntervalTable
from credalsim.credal.positions import ShareCounter, Shares, shares_of
from credalsim.credal.ranking import LOG_DECIMALS, Criterion, Scores, log_scores, ranks, scores
from credalsim.credal.set_keys import SetBounds

OVERALL, GROUPS = slice(1), slice(1, None)
"""The first span of agents is everyone, and the others are the groups."""


class Layout(NamedTuple):
    """Which columns of a step's table are what, and how they are ranked."""

    arguments: tuple[str, ...]
    base: slice
    strength: slice
    sets: SetColumns
    positions: SetColumns
    sets_by_semantics: list[slice]
    rank_by: Criterion


class Findings(NamedTuple):
    """What one step's passes over the agents found. `votes` has an item for each span, if there are disputes."""

    layout: Layout
    agent_ids: Ints
    table: IntervalTable
    votes: list[Floats]

    @property
    def groups(self) -> int:
        """How many have bounds of their own."""
        return len(self.table.counts[0]) - 1

    @property
    def assessment(self) -> Assessment:
        """All that follows from them."""
        overall, *groups = (Assessed([self], slice(span, span + 1)) for span in range(self.groups + 1))
        by_group = [group.bounds for group in groups]
        return Assessment(overall.bounds, by_group, overall.scores, overall.rank, overall.mean_rank, overall.set_rank)


class Assessor:
    """Holds all that depends on the graph alone, so that a step does only arithmetic. `agents` may be rough."""

    def __init__(
        self,
        framework: Framework,
        catalogue: Catalogue,
        agents: int,
        *,
        dependence: Dependence,
        rank_by: Criterion,
        bounding: Bounding,
    ) -> None:
        self._bounding = bounding
        number = {members: position for position, members in enumerate(dict.fromkeys(catalogue.members.values()))}
        distinct = [frozenset(map(framework.index.__getitem__, members)) for members in number]
        self._sets = SetEvaluator(framework, distinct, dependence, agents)
        self._shares = ShareCounter(framework, catalogue.disputes)
        self._strengths: Floats = np.empty((0, 0))
        size = len(framework.arguments)
        listed, positions = (
            self._sets.columns(2 * size, [number[catalogue.members[label]] for label in labels])
            for labels in (catalogue.labels, [position.label for position in catalogue.positions])
        )
        by_semantics = list(catalogue.rows.values())
        self._layout = Layout(
            framework.arguments, slice(size), slice(size, 2 * size), listed, positions, by_semantics, rank_by
        )

    def assess(self, credal: Floats, semantics: Strength, agent_ids: Ints, spans: Ints) -> Findings:
        """Assess credal sets, arguments x agents, with a strength that was prepared for the same framework."""
        size = len(credal)
        table = IntervalTable.empty(len(spans), 2 * size + self._sets.width)
        table.fill(0, credal, self._bounding, spans)
        self._sets.fill(table, 2 * size, credal, self._bounding, spans)
        self._strengths = reused(self._strengths, credal.shape)
        table.fill(size, semantics.strengths(credal, self._strengths), self._bounding, spans)
        return Findings(self._layout, agent_ids, table, self._shares.count(credal, spans))


class Assessed:
    """What follows from some steps' findings on one graph. It has the fields of an `Assessment`.

    Each array runs through the steps, within a step through the chosen spans, and within a span through the quantities.
    Scores and ranks are for `OVERALL`.
    """

    def __init__(self, steps: Sequence[Findings], spans: slice = OVERALL) -> None:
        self._layout, self._agent_ids = steps[0].layout, [step.agent_ids for step in steps]
        self.agents = np.array([len(ids) for ids in self._agent_ids])
        """How many are present at each step."""
        self._votes = [own for step in steps for own in step.votes[spans]]
        self._table = IntervalTable(
            np.concatenate([step.table.numbers[:, spans] for step in steps], axis=1),
            np.concatenate([step.table.counts[:, spans] for step in steps], axis=1),
        )
        self.rows: int = self._table.counts.shape[1]
        """The steps times the spans."""

    def ids_of(self, rows: Ints) -> Ints:
        """The agents' ids, for an array of witnesses."""
        if self._agent_ids[0] is self._agent_ids[-1]:
            return self._agent_ids[0][rows]
        by_step = rows.reshape(len(self._agent_ids), -1)
        return np.concatenate([ids[own] for ids, own in zip(self._agent_ids, by_step, strict=True)])

    @cached_property
    def base(self) -> Intervals:
        """The opinions on each argument."""
        return self._table.part(slice(None), self._layout.base)

    @cached_property
    def strength(self) -> Intervals:
        """Each argument's strength."""
        return self._table.part(slice(None), self._layout.strength)

    @cached_property
    def sets(self) -> SetBounds:
        """The extensions and tracked sets."""
        return self._layout.sets.bounds(self._table, slice(None))

    @property
    def positions(self) -> SetBounds:
        """The sides of the disputes."""
        return self._layout.positions.bounds(self._table, slice(None))

    @property
    def shares(self) -> Shares:
        """How many take each side."""
        return shares_of(self._votes)

    @property
    def bounds(self) -> Bounds:
        """All of the above."""
        return Bounds(self.base, self.strength, self.sets, self.positions, self.shares)

    @cached_property
    def scores(self) -> Scores:
        """What the arguments can be ranked by."""
        return scores(self.strength, self.agents.repeat(self._layout.base.stop))

    @cached_property
    def mean_rank(self) -> Ints:
        """The arguments' ranks by mean strength."""
        return ranks(self.scores.mean.reshape(self.rows, -1)).ravel()

    @cached_property
    def rank(self) -> Ints:
        """Their ranks by the scenario's criterion."""
        by = self._layout.rank_by
        return self.mean_rank if by == "mean" else ranks(self.scores.by(by).reshape(self.rows, -1)).ravel()

    @property
    def set_rank(self) -> Ints:
        """Each set's rank among those of its semantics."""
        found = log_scores(self.sets.log_lower, self.sets.log_upper, self.sets.log_mean).by(self._layout.rank_by)
        found = found.reshape(self.rows, -1)
        rank = np.empty(found.shape, np.int64)
        for columns in self._layout.sets_by_semantics:
            rank[:, columns] = ranks(found[:, columns], LOG_DECIMALS)
        return rank.ravel()
