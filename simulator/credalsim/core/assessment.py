"""From the credal sets of one step to its bounds, strengths and rankings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from credalsim.core.arrays import Floats, Ints
from credalsim.core.bounds import SetBounds, SetEvaluator
from credalsim.core.catalogue import Catalogue
from credalsim.core.credal import EVERYONE, Intervals, intervals, mark_missing
from credalsim.core.dependence import Dependence
from credalsim.core.framework import Framework
from credalsim.core.machine import memory
from credalsim.core.ranking import LOG_DECIMALS, Criterion, Scores, log_scores, ranks, scores
from credalsim.core.strength import Strength


class Bounds(NamedTuple):
    """Among some agents: arrays over the framework's arguments, and `sets` over the catalogue's rows."""

    base: Intervals
    mean: Floats
    strength: Intervals
    strength_mean: Floats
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
        trim: float,
    ) -> None:
        self._rank_by, self._trim, self._spans = rank_by, trim, [EVERYONE, *groups]
        self._rows_by_semantics = list(catalogue.rows.values())
        number = {members: position for position, members in enumerate(dict.fromkeys(catalogue.members.values()))}
        self._set_of_row = np.array([number[catalogue.members[label]] for label in catalogue.labels], np.int64)
        distinct = [frozenset(map(framework.index.__getitem__, members)) for members in number]
        self._sets = SetEvaluator(framework, distinct, dependence, agents)
        self._strengths = memory.empty(len(framework.arguments), agents)

    def assess(self, credal: Floats, semantics: Strength) -> Assessment:
        strengths = semantics.strengths(credal, self._strengths)
        set_bounds = self._sets.bounds(credal, self._trim, self._spans)
        overall, *groups = (
            self._bounds(credal, strengths, sets, span) for sets, span in zip(set_bounds, self._spans, strict=True)
        )
        for bounds in (overall, *groups) if semantics.unconverged else ():
            mark_missing(bounds.strength, bounds.strength_mean)
        argument_scores = scores(overall.strength.lower, overall.strength.upper)
        set_scores = log_scores(overall.sets.log_lower, overall.sets.log_upper).by(self._rank_by)
        set_rank = np.empty(len(set_scores), np.int64)
        for rows in self._rows_by_semantics:
            set_rank[rows] = ranks(set_scores[rows], LOG_DECIMALS)
        rank, mean_rank = ranks(argument_scores.by(self._rank_by)), ranks(overall.strength_mean)
        return Assessment(overall, groups, argument_scores, rank, mean_rank, set_rank)

    def _bounds(self, credal: Floats, strengths: Floats, sets: SetBounds, span: slice) -> Bounds:
        mean, strength_mean = np.empty(len(credal)), np.empty(len(credal))
        base, strength = (
            intervals(credal, self._trim, mean, span),
            intervals(strengths, self._trim, strength_mean, span),
        )
        return Bounds(base, mean, strength, strength_mean, SetBounds._make(column[self._set_of_row] for column in sets))
