"""All that a run needs in order to go on."""

import copy
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, Literal, Self, get_args

import numpy as np

from credalsim._kernels.arrays import Floats, Ints
from credalsim.argumentation.catalogue import Labels
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods
from credalsim.credal.assessment import Assessment
from credalsim.credal.assessor import Findings
from credalsim.credal.rationality import Policy, RationalityReport
from credalsim.engine.debate_state import DebateState
from credalsim.engine.measurements import Measurements
from credalsim.engine.segment import Segment
from credalsim.engine.ties import Ties
from credalsim.errors import CredalsimError
from credalsim.rules import RULES
from credalsim.rules.custom import Custom
from credalsim.rules.last_found import LAST_FOUND, LastFound
from credalsim.rules.network import Network
from credalsim.scenario.agents.per_agent import PerAgent, group_values
from credalsim.scenario.agents.population import Group
from credalsim.scenario.dynamics.rule_keys import Rules
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.strength.elicitation import Conditional, hold_likelihoods
from credalsim.scenario.strength.keys import Bayes

Aspect = Literal["agents", "framework", "policy", "rules", "segment", "ties"]


class State:
    """The agents, their opinions and the graph, with what the latest step found.

    An agent's *id* is its place in `spec.everyone`, and never changes. Its *row* is its place among those present.
    Columns are the public arguments. Change who or what is there through the methods, which count the changes.

    Attributes
    ----------
    step
        The step that is under way, or else the latest.
    events
        What has happened in that step, as kinds and descriptions.
    changes
        How often each aspect has changed, for `ChangeDetector`. The segment has the sum of those that start one.
    agent_ids
        The id in each row.
    ties
        Who hears whom, by id.
    opinions
        Rows x columns, with NaN for no opinion.
    has_blanks
        Whether any opinion may be NaN, now or after someone joins.
    memories
        Arrays like `opinions` that rules keep, by name.
    last_found
        What `reflection` last found, if the run ever has that rule.
    function_memories
        The `view.memory` of each group's function rules.
    framework, whole_framework
        Without the private arguments, and with them.
    debate
        Who knows which private argument, and who has spoken.
    likelihoods
        For each argument with conditionals, by id.
    credal, previous_credal
        Columns x rows: the opinions as repaired in this step and in the one before. The arrays are reused.
    findings, previous_findings
        What the latest assessment found, and the one before it, if there was one.
    set_labels, labels_used
        The labels of the extensions and positions met so far, and those that the log has, with the tracked sets'.
    unconverged, cycles_warned_of
        The cycles on which a strength reached no limit: in this step, and ever.
    is_spreading
        Whether anyone could have adopted an argument in this step.
    """

    # Step 0 sets these.
    ties: Ties
    segment: Segment
    credal: Floats
    rationality: RationalityReport
    findings: Findings
    measurements: Measurements

    def __init__(self, spec: Scenario) -> None:
        assert spec.seed is not None
        self.spec, self.seed = spec, spec.seed
        self.step = 0
        self.events: list[tuple[str, str]] = []
        self.changes: dict[Aspect, int] = dict.fromkeys(get_args(Aspect), 0)

        self.agent_ids = np.arange(len(spec.population))
        self.rules = spec.rules
        self.policy = spec.settings.rationality
        self.whole_framework = spec.framework
        self.framework = spec.framework.without(spec.debate.private)
        self.opinions = spec.population.opinions(self.framework.arguments, self.seed)
        self.has_blanks = spec.everyone.has_blanks(spec.debate.private) or spec.debate.is_local
        self.memories: dict[str, Floats] = {}
        self.last_found: LastFound | None = None
        self.function_memories: dict[Hashable, dict[Any, Any]] = {}
        held = hold_likelihoods(spec.conditionals, self.framework, spec.population, self.opinions)
        self.likelihoods = {argument: Likelihoods(*map(self._by_id, pair)) for argument, pair in held.items()}
        self.debate = DebateState(spec, self.seed)

        self.previous_credal: Floats = np.empty((0, 0))
        self.previous_findings: Findings | None = None
        self.set_labels = Labels(taken=spec.tracked)
        self.labels_used: set[str] = set()
        self.unconverged: set[tuple[str, ...]] = set()
        self.cycles_warned_of: set[tuple[str, ...]] = set()
        self.is_spreading = False
        self.quiet_steps = 0
        self.running = True

    def copy(self, spec: Scenario) -> Self:
        """A state that goes on by itself, under a scenario that differs at most in later events.

        All is copied, except what is known never to change in place.
        """
        unchanging = ("spec", "framework", "whole_framework", "rules", "ties", "network", "groups")
        shared = [value for name, value in vars(self).items() if name in unchanging]
        other = copy.deepcopy(self, {id(value): value for value in shared})
        other.spec = spec
        vars(other).pop("groups", None)
        return other

    @cached_property
    def network(self) -> Network:
        """Who hears whom, by row."""
        return self.ties.among(self.agent_ids)

    @cached_property
    def groups(self) -> Mapping[Group, slice]:
        """The rows of each group that has agents present."""
        groups = self.spec.everyone.groups
        starts = self.agent_ids.searchsorted(self.spec.everyone.first_ids).tolist()
        stops = [*starts[1:], len(self.agent_ids)]
        return {
            group: slice(start, stop) for group, start, stop in zip(groups, starts, stops, strict=True) if start < stop
        }

    @cached_property
    def assessment(self) -> Assessment:
        """All that follows from the findings."""
        return self.findings.assessment

    @property
    def private(self) -> set[str]:
        """The arguments that nobody has put forward yet."""
        return self.debate.private

    def name_of(self, row: int) -> str:
        """The name of the agent in a row."""
        return self.spec.everyone.names[int(self.agent_ids[row])]

    def movable_rows(self) -> Ints:
        """The rows of all but zealots."""
        return np.flatnonzero(~self.spec.everyone.is_zealot[self.agent_ids])

    def per_agent(self, given: PerAgent, agent_ids: Ints, *purpose: str) -> Floats:
        """A value for each of some ascending ids. `purpose` names the random stream, if it is drawn."""
        if isinstance(given, float):
            return np.full(len(agent_ids), given)
        by_id = np.empty(len(self.spec.everyone))
        for group in self.spec.everyone.groups_of(agent_ids):
            by_id[group.span] = group_values(given, group, self.seed, *purpose)
        return by_id[agent_ids]

    def elicited(self) -> dict[str, Likelihoods]:
        """The likelihoods by row, if the strength reads them."""
        if not isinstance(self.spec.settings.strength, Bayes):
            return {}
        rows = self.agent_ids
        return {a: Likelihoods(own.likelihood[rows], own.otherwise[rows]) for a, own in self.likelihoods.items()}

    def start_memories(self) -> None:
        """From the opinions as they are, for every rule that the run will have."""
        needed = memories_needed(self.spec)
        self.memories = {name: self.opinions.copy() for name in needed - {LAST_FOUND}}
        if LAST_FOUND in needed:
            self.last_found = LastFound(self.framework, self.opinions)

    def set_opinion(self, row: int, opinion: Floats) -> None:
        """Replace one agent's opinions. One that it did not hold before is its first, for the rules that remember."""
        gained_or_lost = np.isnan(opinion) != np.isnan(self.opinions[row])
        for memory in self.memories.values():
            memory[row, gained_or_lost] = opinion[gained_or_lost]
        self.opinions[row] = opinion
        self.has_blanks |= bool(np.isnan(opinion).any())

    def set_framework(self, whole: Framework, first_beliefs: Mapping[str, Floats]) -> None:
        """Change the graph. `first_beliefs` holds the opinions on each argument that is now public and was not."""
        self.debate.follow_graph(whole.index, first_beliefs)
        old_columns = self.framework.index
        self.whole_framework = whole
        self.framework = whole.without(self.private)
        columns = [old_columns.get(argument, 0) for argument in self.framework.arguments]

        def in_new_columns(values: Floats) -> Floats:
            result = values.take(columns, axis=1)
            for argument, beliefs in first_beliefs.items():
                result[:, self.framework.index[argument]] = beliefs
            return result

        self.opinions = in_new_columns(self.opinions)
        self.memories = {name: in_new_columns(values) for name, values in self.memories.items()}
        self.changes["framework"] += 1

    def set_findings(self, findings: Findings) -> None:
        """Take a step's assessment."""
        self.previous_findings, self.findings = getattr(self, "findings", None), findings
        vars(self).pop("assessment", None)

    def set_ties(self, ties: Ties) -> None:
        """Change who hears whom."""
        self.ties = ties
        self.changes["ties"] += 1
        vars(self).pop("network", None)

    def set_rules(self, rules: Mapping[str, Rules]) -> None:
        """Give some groups other rules."""
        self.rules = {**self.rules, **rules}
        self.changes["rules"] += 1

    def set_policy(self, policy: Policy) -> None:
        """Change how the rationality constraint is kept."""
        if policy != self.policy:
            self.policy = policy
            self.changes["policy"] += 1

    def set_likelihoods(self, conditionals: Mapping[str, Conditional | None], agent_ids: Ints) -> None:
        """Give some agents new likelihoods, or drop an argument's. It goes with a change of graph or of agents."""
        everyone = self.spec.everyone
        for argument, conditional in conditionals.items():
            values = np.array(self.likelihoods.pop(argument, np.full((2, len(everyone)), np.nan)))
            if conditional is not None:
                values[:, agent_ids] = [conditional.per_agent(key, everyone)[agent_ids] for key in Likelihoods._fields]
                self.likelihoods[argument] = Likelihoods(*values)

    def add_group(self, group: Group) -> None:
        """Let newcomers join, in rows after the others'."""
        debate, ids = self.spec.debate, np.array(group.agent_ids, np.int64)
        newcomers = group.opinions(self.framework.arguments, self.seed)
        if debate.is_local:
            # They have heard none of it yet.
            newcomers = np.where([a in self.debate.opinions for a in self.framework.arguments], np.nan, newcomers)
        else:
            # They may have had no opinion on what was private when the scenario was written.
            was_private = [argument in debate.private for argument in self.framework.arguments]
            newcomers = np.where(np.isnan(newcomers) & was_private, debate.prior, newcomers)

        def extended(values: Floats) -> Floats:
            return np.ascontiguousarray(np.concatenate([values, newcomers]))

        self.opinions = extended(self.opinions)
        self.memories = {name: extended(values) for name, values in self.memories.items()}
        if self.last_found is not None:
            self.last_found.add_rows(self.framework, self.opinions)
        self.debate.add_group(group, self.seed)
        self.set_ties(self.ties.with_newcomers(group, self.agent_ids, self.seed))
        self._set_agent_ids(np.concatenate([self.agent_ids, ids]))

    def remove_agents(self, agent_ids: Sequence[int] | Ints) -> None:
        """Let some agents leave, and close up the rows."""
        stays = ~np.isin(self.agent_ids, agent_ids)
        if not stays.any():
            raise CredalsimError("every agent has been removed, so there is nobody left to deliberate")
        self.opinions = self.opinions.compress(stays, axis=0)
        self.memories = {name: values.compress(stays, axis=0) for name, values in self.memories.items()}
        if self.last_found is not None:
            self.last_found.keep_rows(stays)
        self._set_agent_ids(self.agent_ids[stays])

    def _set_agent_ids(self, agent_ids: Ints) -> None:
        self.agent_ids = agent_ids
        self.changes["agents"] += 1
        for cached in ("groups", "network"):
            vars(self).pop(cached, None)

    def _by_id(self, first_agents_values: Floats) -> Floats:
        values = np.full(len(self.spec.everyone), np.nan)
        values[: len(first_agents_values)] = first_agents_values
        return values


def memories_needed(spec: Scenario) -> set[str]:
    """The names of the memories that a scenario's rules keep from step 0, even a rule that an event brings in."""
    return {name for keys in spec.every_rule for name in RULES.get(keys["kind"], Custom).remembers}


class ChangeDetector:
    """Tells when what was prepared from some aspects of the state must be prepared again."""

    def __init__(self, *aspects: Aspect) -> None:
        self._counts = itemgetter(*aspects)
        self._seen: Any = None

    def changed(self, state: State) -> bool:
        """Whether any of them has changed since the last call. The first call says yes."""
        seen, self._seen = self._seen, self._counts(state.changes)
        return bool(seen != self._seen)
