"""From the credal sets of one step to its bounds, strengths and rankings."""

from typing import NamedTuple

import numpy as np

from credalsim.core.arrays import Floats, Ints
from credalsim.core.bounds import SetBounds, SetEvaluator
from credalsim.core.catalogue import Catalogue
from credalsim.core.credal import Intervals, intervals
from credalsim.core.dependence import Dependence
from credalsim.core.framework import Framework
from credalsim.core.ranking import LOG_DECIMALS, Criterion, Scores, log_scores, ranks, scores
from credalsim.core.strength import BayesStrength


class Assessment(NamedTuple):
    """Arrays over the framework's arguments, then over the catalogue's rows."""

    base: Intervals
    mean: Floats
    strength: Intervals
    strength_mean: Floats
    scores: Scores
    rank: Ints
    mean_rank: Ints
    sets: SetBounds
    set_rank: Ints


class Assessor:
    """Holds all that depends on the graph alone, so that a step does only arithmetic."""

    def __init__(
        self,
        framework: Framework,
        catalogue: Catalogue,
        agents: int,
        *,
        dependence: Dependence,
        rank_by: Criterion,
        trim: float,
    ) -> None:
        self._rank_by, self._trim = rank_by, trim
        self._rows_by_semantics = list(catalogue.rows.values())
        number = {members: position for position, members in enumerate(dict.fromkeys(catalogue.members.values()))}
        self._set_of_row = np.array([number[catalogue.members[label]] for label in catalogue.labels], np.int64)
        distinct = [frozenset(map(framework.index.__getitem__, members)) for members in number]
        self._sets = SetEvaluator(framework, distinct, dependence, agents)
        self._strengths = np.empty(len(framework.arguments) * agents)

    def assess(self, credal: Floats, semantics: BayesStrength) -> Assessment:
        mean, strength_mean = np.empty(len(credal)), np.empty(len(credal))
        base = intervals(credal, self._trim, mean)
        strengths = semantics.strengths(credal, self._strengths[: credal.size].reshape(credal.shape))
        strength = intervals(strengths, self._trim, strength_mean)
        argument_scores = scores(strength.lower, strength.upper)

        sets = SetBounds._make(column[self._set_of_row] for column in self._sets.bounds(credal, self._trim))
        set_scores = log_scores(sets).by(self._rank_by)
        set_rank = np.empty(len(set_scores), np.int64)
        for rows in self._rows_by_semantics:
            set_rank[rows] = ranks(set_scores[rows], LOG_DECIMALS)

        return Assessment(
            base=base,
            mean=mean,
            strength=strength,
            strength_mean=strength_mean,
            scores=argument_scores,
            rank=ranks(argument_scores.by(self._rank_by)),
            mean_rank=ranks(strength_mean),
            sets=sets,
            set_rank=set_rank,
        )
