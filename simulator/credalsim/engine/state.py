"""What a run holds between steps, and how it is laid out anew when arguments or agents come and go."""

from collections.abc import Mapping, Sequence

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods
from credalsim.errors import CredalsimError
from credalsim.scenario.agents.per_agent import PerAgent, group_values
from credalsim.scenario.agents.population import Group
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.strength.elicitation import Conditional, hold_likelihoods
from credalsim.scenario.strength.keys import Bayes


class State:
    """Rows are the agents present and columns the public arguments.

    An agent's *number* is its place in `spec.everyone`, and never changes. A change replaces `framework`,
    `present`, `rules` or `likelihoods` with a new object, which is how others notice it.
    """

    def __init__(self, spec: Scenario) -> None:
        assert spec.seed is not None
        self.spec, self.seed = spec, spec.seed
        self.present = np.arange(len(spec.population))
        self.rules, self.policy = spec.rules, spec.settings.rationality
        self.private = {
            argument: self._for_everyone(spec.population.opinions([argument], self.seed)[:, 0])
            for argument in spec.debate.private
        }
        """By number, the opinions on each argument that has not been put forward."""
        self.whole_framework = spec.framework
        self.framework = spec.framework.without(self.private)
        self.opinions = spec.population.opinions(self.framework.arguments, self.seed)
        self.has_blanks = spec.everyone.has_blanks(self.private)
        """Whether any opinion may be NaN, which is no opinion, now or after someone joins."""
        self.memories: dict[str, Floats] = {}
        held = hold_likelihoods(spec.conditionals, self.framework, spec.population, self.opinions)
        self.likelihoods = {argument: Likelihoods(*map(self._for_everyone, pair)) for argument, pair in held.items()}
        """By number."""

    def groups(self) -> dict[Group, slice]:
        """The rows of each group that has agents present."""
        groups = self.spec.everyone.groups
        starts, stops = (
            self.present.searchsorted([getattr(g.agent_ids, end) for g in groups]) for end in ("start", "stop")
        )
        return {
            g: slice(int(start), int(stop))
            for g, start, stop in zip(groups, starts, stops, strict=True)
            if start < stop
        }

    def per_agent(self, given: PerAgent, *purpose: str) -> Floats:
        """A value for each row."""
        return self.per_group(dict.fromkeys(self.groups(), given), *purpose)

    def per_group(self, given: Mapping[Group, PerAgent], *purpose: str) -> Floats:
        """A value for each row of some groups, and NaN for the rest."""
        result = np.full(len(self.present), np.nan)
        for group, rows in self.groups().items():
            if group in given:
                result[rows] = group_values(given[group], group, self.seed, *purpose)[
                    self.present[rows] - group.agent_ids.start
                ]
        return result

    def elicited(self) -> dict[str, Likelihoods]:
        """By row, if the strength reads them."""
        held = self.likelihoods if isinstance(self.spec.settings.strength, Bayes) else {}
        return {argument: Likelihoods(*(values[self.present] for values in pair)) for argument, pair in held.items()}

    def movable(self) -> Ints:
        """The rows of all but zealots."""
        spans = [np.arange(rows.start, rows.stop) for group, rows in self.groups().items() if not group.zealots]
        return np.concatenate([np.empty(0, np.int64), *spans])

    def set_opinion(self, row: int, opinion: Floats) -> None:
        """Replace one agent's opinions. One that it did not hold before is its first, for the rules that remember."""
        gained_or_lost = np.isnan(opinion) != np.isnan(self.opinions[row])
        for memory in self.memories.values():
            memory[row, gained_or_lost] = opinion[gained_or_lost]
        self.opinions[row] = opinion
        self.has_blanks |= bool(np.isnan(opinion).any())

    def set_framework(self, whole: Framework, first_beliefs: Mapping[str, Floats]) -> None:
        """`first_beliefs` holds the opinions on each argument that is now public and was not."""
        self.private = {a: held for a, held in self.private.items() if a in whole.index and a not in first_beliefs}
        old, self.whole_framework, self.framework = self.framework, whole, whole.without(self.private)
        columns = [old.index.get(argument, 0) for argument in self.framework.arguments]

        def relaid(values: Floats) -> Floats:
            result = values.take(columns, axis=1)
            for argument, beliefs in first_beliefs.items():
                result[:, self.framework.index[argument]] = beliefs
            return result

        self.opinions, self.memories = relaid(self.opinions), {k: relaid(v) for k, v in self.memories.items()}

    def admit(self, group: Group) -> None:
        newcomers = group.opinions(self.framework.arguments, self.seed)
        # They may have had no opinion on what was private when the scenario was written.
        was_private = [argument in self.spec.debate.private for argument in self.framework.arguments]
        newcomers = np.where(np.isnan(newcomers) & was_private, self.spec.debate.prior, newcomers)
        self.present = np.concatenate([self.present, np.arange(group.agent_ids.start, group.agent_ids.stop)])
        self.opinions = np.ascontiguousarray(np.concatenate([self.opinions, newcomers]))
        self.memories = {k: np.ascontiguousarray(np.concatenate([v, newcomers])) for k, v in self.memories.items()}
        if group.given is not None:
            for argument, held in self.private.items():
                held[group.agent_ids.start : group.agent_ids.stop] = group.opinions([argument], self.seed)[:, 0]

    def dismiss(self, numbers: Sequence[int] | Ints) -> None:
        stays = ~np.isin(self.present, numbers)
        if not stays.any():
            raise CredalsimError("every agent has been removed, so there is nobody left to deliberate")
        self.present, self.opinions = self.present[stays], self.opinions[stays]
        self.memories = {name: values[stays] for name, values in self.memories.items()}

    def elicit(self, conditionals: Mapping[str, Conditional | None], numbers: Ints) -> None:
        """Give some agents new likelihoods, or drop an argument's."""
        likelihoods, everyone = dict(self.likelihoods), self.spec.everyone
        for argument, conditional in conditionals.items():
            old = likelihoods.pop(argument, np.full((2, len(everyone)), np.nan))
            if conditional is not None:
                new = np.array(old)
                new[:, numbers] = [conditional.per_agent(key, everyone)[numbers] for key in Likelihoods._fields]
                likelihoods[argument] = Likelihoods(*new)
        self.likelihoods = likelihoods

    def _for_everyone(self, values: Floats) -> Floats:
        return np.concatenate([values, np.full(len(self.spec.everyone) - len(values), np.nan)])
