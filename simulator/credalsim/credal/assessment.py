"""From the credal sets of one step to its bounds, strengths and rankings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.catalogue import Catalogue
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Strength
from credalsim.credal.bounds import SetEvaluator
from credalsim.credal.dependence import Dependence
from credalsim.credal.intervals import EVERYONE, Intervals, intervals
from credalsim.credal.ranking import LOG_DECIMALS, Criterion, Scores, log_scores, ranks, scores
from credalsim.credal.set_keys import SetBounds
from credalsim.credal.tails import Bounding


class Bounds(NamedTuple):
    """Among some agents: intervals over the framework's arguments, and `sets` over the catalogue's rows."""

    base: Intervals
    strength: Intervals
    sets: SetBounds


class Assessment(NamedTuple):
    overall: Bounds
    groups: list[Bounds]
    scores: Scores
    rank: Ints
    mean_rank: Ints
    set_rank: Ints


class Assessor:
    """Holds all that depends on the graph alone, so that a step does only arithmetic."""

    def __init__(
        self,
        framework: Framework,
        catalogue: Catalogue,
        agents: int,
        groups: Sequence[slice],
        *,
        dependence: Dependence,
        rank_by: Criterion,
        bounding: Bounding,
    ) -> None:
        self._rank_by, self._bounding, self._spans = rank_by, bounding, [EVERYONE, *groups]
        self._rows_by_semantics = list(catalogue.rows.values())
        number = {members: position for position, members in enumerate(dict.fromkeys(catalogue.members.values()))}
        self._set_of_row = np.array([number[catalogue.members[label]] for label in catalogue.labels], np.int64)
        distinct = [frozenset(map(framework.index.__getitem__, members)) for members in number]
        self._sets = SetEvaluator(framework, distinct, dependence, agents)
        self._strengths = np.empty((len(framework.arguments), agents))

    def assess(self, credal: Floats, semantics: Strength) -> Assessment:
        strengths = semantics.strengths(credal, self._strengths)
        set_bounds = self._sets.bounds(credal, self._bounding, self._spans)
        overall, *groups = (
            self._bounds(credal, strengths, sets, span) for sets, span in zip(set_bounds, self._spans, strict=True)
        )
        argument_scores, sets = scores(overall.strength, credal.shape[1]), overall.sets
        set_scores = log_scores(sets.log_lower, sets.log_upper, sets.log_mean).by(self._rank_by)
        set_rank = np.empty(len(set_scores), np.int64)
        for rows in self._rows_by_semantics:
            set_rank[rows] = ranks(set_scores[rows], LOG_DECIMALS)
        mean_rank = ranks(argument_scores.mean)
        rank = mean_rank if self._rank_by == "mean" else ranks(argument_scores.by(self._rank_by))
        return Assessment(overall, groups, argument_scores, rank, mean_rank, set_rank)

    def _bounds(self, credal: Floats, strengths: Floats, sets: SetBounds, span: slice) -> Bounds:
        base, strength = intervals(credal, self._bounding, span), intervals(strengths, self._bounding, span)
        return Bounds(base, strength, SetBounds._make([column[self._set_of_row] for column in sets]))
