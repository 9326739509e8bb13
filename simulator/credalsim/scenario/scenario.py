"""A checked scenario, which holds all its inputs and needs no file."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from credalsim.argumentation.framework import Framework, Link, natural_key
from credalsim.io.blocks import plain
from credalsim.notebook import card
from credalsim.scenario.agents.network import NetworkSpec, network_as_data
from credalsim.scenario.agents.population import Population
from credalsim.scenario.code import Code
from credalsim.scenario.dynamics.debate import Debate
from credalsim.scenario.dynamics.events import Arrival, Event, GraphChange, NewSettings
from credalsim.scenario.dynamics.rule_keys import CUSTOM, RuleKeys, Rules, in_order
from credalsim.scenario.generators import FrameworkGenerator
from credalsim.scenario.settings import Settings
from credalsim.scenario.strength.elicitation import Conditional
from credalsim.scenario.strength.keys import Composed
from credalsim.words import counted, listed


def fresh_seed() -> int:
    """A seed from the system's entropy."""
    return secrets.randbits(32)


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """A checked scenario, which holds all its inputs and needs no file.

    It is made by `load_scenario`, which also derives one scenario from another, and it never changes.

    Examples
    --------
    >>> import credalsim
    >>> scenario = credalsim.load_scenario({"arguments": ["a", "b"], "agents": {"jury": {"count": 2}}, "steps": 5})
    >>> scenario.framework.arguments, scenario.population.names, scenario.steps
    (('a', 'b'), ['jury-1', 'jury-2'], 5)
    """

    settings: Settings
    """The keys that stand on their own, such as `semantics` and `limits`."""
    framework: Framework
    """At the start, with the private arguments."""
    generator: FrameworkGenerator | None
    """The keys from which the framework was generated, if it was."""
    population: Population
    """At the start."""
    everyone: Population
    """The population, and then all who join."""
    rule: Rules
    """The rule, or list of rules, of each group that has none of its own."""
    own_rules: Mapping[str, Rules]
    """Of the first groups that have one."""
    rules: Mapping[str, Rules]
    """What each of the first groups follows."""
    network: NetworkSpec
    """At the start: the keys of a complete network, of tables or of a generated network, or the listed ties."""
    tracked: Mapping[str, frozenset[str]]
    """The members of each set under `track`."""
    conditionals: Mapping[str, Conditional]
    """By argument, at the start."""
    truth: Mapping[str, float]
    """The probability that each argument is true, where that is given."""
    debate: Debate
    """Which arguments start private, and how they come out."""
    events: Sequence[Event]
    """In the file's order."""
    implied: tuple[str, ...]
    """The keys that follow from the preset, because they were not set."""

    @property
    def name(self) -> str:
        """The `name` key, or else the name of the scenario's file."""
        return self.settings.name

    @property
    def seed(self) -> int | None:
        """The seed, or None if one is drawn for each run."""
        return self.settings.seed

    @property
    def steps(self) -> int:
        """The number of revisions after step 0."""
        return self.settings.steps

    @property
    def last_step(self) -> int:
        """The step at which a run ends, unless the opinions settle sooner."""
        return self.settings.last_step

    @property
    def draws_its_framework(self) -> bool:
        """Whether the framework is generated from the scenario's seed, so that another seed has another."""
        return self.generator is not None and self.generator.seed is None

    @property
    def every_framework(self) -> list[Framework]:
        """The first framework, and the one that each event leaves if it changes the graph."""
        later = [event.outcome.framework for event in self.events if isinstance(event.outcome, GraphChange)]
        return [self.framework, *later]

    @property
    def every_rule(self) -> list[RuleKeys]:
        """The keys of each rule that any group follows at any step, with repeats."""
        rule_lists = list(self.rules.values())
        for event in self.events:
            if isinstance(event.outcome, Arrival):
                rule_lists.append(event.outcome.rules)
            elif isinstance(event.outcome, NewSettings):
                rule_lists += event.outcome.rules.values()
        return [keys for rules in rule_lists for keys in in_order(rules)]

    @property
    def code(self) -> list[Code]:
        """The user's own rules and pieces of a strength."""
        strength = self.settings.strength
        rules = [keys["code"] for keys in self.every_rule if keys["kind"] == CUSTOM]
        return [*rules, *(strength.own_code.values() if isinstance(strength, Composed) else ())]

    def __repr__(self) -> str:
        sizes = f"{len(self.framework.arguments)} arguments, {len(self.population)} agents, {self.steps} steps"
        return f"<Scenario {self.name!r}: {sizes}>"

    def _repr_html_(self) -> str:
        framework = self.framework
        sizes = {"argument": len(framework.arguments), "attack": len(framework.attacks)}
        sizes |= {"support": len(framework.supports), "event": len(self.events), "step": self.steps}
        counts = ", ".join(counted(size, noun) for noun, size in sizes.items())
        groups = []
        for group in self.population.groups:
            kinds = " then ".join(rule["kind"] for rule in in_order(self.rules[group.name]))
            groups.append(f"{group.name}: {counted(len(group.agent_ids), 'agent')}, following {kinds}")
        lines = [self.settings.description, f"{counts}.", f"{listed(groups)}."]
        texts = framework.texts.items()
        rows = ((a, text, _sources(framework.attacks, a), _sources(framework.supports, a)) for a, text in texts)
        header = ["argument", "text", "attacked by", "supported by"]
        return card(f"Scenario {self.name}", lines, header, rows, len(framework.arguments))

    def with_settings(self, **changes: Any) -> Scenario:
        """Copy the scenario with other settings, without reading it again.

        Each value is validated on its own, and not against the rest of the scenario. For that, and for any other key,
        use `load_scenario` with overrides.

        Parameters
        ----------
        **changes
            Keys of `settings`, with their new values.

        Returns
        -------
        Scenario

        Raises
        ------
        ValueError
            If a key is unknown, or a value does not fit it.

        Examples
        --------
        >>> import credalsim
        >>> credalsim.load_scenario("diagnosis").with_settings(seed=7).seed
        7
        """
        checked = Settings.model_validate(changes)
        return replace(self, settings=self.settings.model_copy(update={key: getattr(checked, key) for key in changes}))

    def seeded(self) -> Scenario:
        """Give this scenario, with a fresh seed if it has none.

        Returns
        -------
        Scenario

        Examples
        --------
        >>> import credalsim
        >>> scenario = credalsim.load_scenario({"arguments": ["a"], "agents": {"all": {"count": 1}}})
        >>> scenario.seed is None, scenario.seeded().seed is None
        (True, False)
        """
        return self.with_settings(seed=fresh_seed()) if self.seed is None else self

    def to_dict(self) -> dict[str, Any]:
        """Give every key with its value or its default, in a form that loads again.

        Returns
        -------
        dict
            Plain mappings, lists and numbers, except that tables are DataFrames.

        Examples
        --------
        >>> import credalsim
        >>> keys = credalsim.load_scenario({"arguments": ["a"], "agents": {"all": {"count": 3}}}).to_dict()
        >>> keys["agents"], keys["network"]
        ({'all': {'count': 3}}, {'kind': 'complete'})
        """
        own = {name: {"rule": rules} for name, rules in self.own_rules.items()}
        keys = {
            **dict(self.settings),
            **({"framework": self.generator} if self.generator else self.framework.to_dict()),
            "agents": {group.name: group.as_data() | own.get(group.name, {}) for group in self.population.groups},
            "rule": self.rule,
            "network": network_as_data(self.network, self.everyone),
            "track": {name: sorted(members, key=natural_key) for name, members in self.tracked.items()},
            "conditionals": {argument: held.given for argument, held in self.conditionals.items()},
            "truth": self.truth,
            "debate": self.debate,
            "events": [{"step": event.step, "kind": event.kind, **event.keys} for event in self.events],
        }
        return dict(plain(keys))


def _sources(links: Sequence[Link], target: str) -> str:
    return listed([link.source for link in links if link.target == target])
