"""A checked scenario, which holds all its inputs and needs no file."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from credalsim.argumentation.framework import Framework, natural_key
from credalsim.io.blocks import plain
from credalsim.notebook import card
from credalsim.scenario.agents.network import NetworkSpec, network_as_data
from credalsim.scenario.agents.population import Population
from credalsim.scenario.code import Code
from credalsim.scenario.dynamics.debate import Debate
from credalsim.scenario.dynamics.events import Arrival, Event, NewSettings
from credalsim.scenario.dynamics.rule_keys import CUSTOM, RuleKeys, Rules, in_order
from credalsim.scenario.generators import Generator
from credalsim.scenario.schema import Settings
from credalsim.scenario.strength.elicitation import Conditional
from credalsim.scenario.strength.keys import Composed
from credalsim.words import counted, listed


def fresh_seed() -> int:
    return secrets.randbits(32)


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """Made by `load_scenario`, which also derives one scenario from another."""

    settings: Settings
    framework: Framework
    """At the start, with the private arguments."""
    generator: Generator | None
    population: Population
    """At the start."""
    everyone: Population
    """The population, and then all who join."""
    rule: Rules
    own_rules: Mapping[str, Rules]
    """Of the first groups that have one."""
    rules: Mapping[str, Rules]
    """What each of the first groups follows."""
    network: NetworkSpec
    tracked: Mapping[str, frozenset[str]]
    conditionals: Mapping[str, Conditional]
    truth: Mapping[str, float]
    debate: Debate
    events: Sequence[Event]
    implied: tuple[str, ...]
    """The keys that follow from the preset, because they were not set."""

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def seed(self) -> int | None:
        return self.settings.seed

    @property
    def steps(self) -> int:
        return self.settings.steps

    @property
    def last_step(self) -> int:
        """Unless the opinions settle sooner."""
        return self.steps if self.settings.stop.at is None else min(self.steps, self.settings.stop.at)

    @property
    def every_rule(self) -> list[RuleKeys]:
        """That any group follows at any step."""
        books = list(self.rules.values())
        for event in self.events:
            if isinstance(event.outcome, Arrival):
                books.append(event.outcome.rules)
            elif isinstance(event.outcome, NewSettings):
                books += event.outcome.rules.values()
        return [keys for rules in books for keys in in_order(rules)]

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
        sizes = (framework.arguments, "argument"), (framework.attacks, "attack"), (framework.supports, "support")
        groups = [
            f"{group.name}: {counted(len(group.agent_ids), 'agent')}, following "
            + " then ".join(rule["kind"] for rule in in_order(self.rules[group.name]))
            for group in self.population.groups
        ]
        lines = [
            self.settings.description,
            ", ".join(counted(len(items), noun) for items, noun in (*sizes, (self.events, "event")))
            + f", {counted(self.steps, 'step')}.",
            listed(groups) + ".",
        ]
        rows = (
            (a, text, *(listed([link.source for link in links if link.target == a]) for links, _ in sizes[1:]))
            for a, text in framework.texts.items()
        )
        header = ["argument", "text", "attacked by", "supported by"]
        return card(f"Scenario {self.name}", lines, header, rows, len(framework.arguments))

    def with_settings(self, **changes: Any) -> "Scenario":
        checked = Settings.model_validate(changes)
        return replace(self, settings=self.settings.model_copy(update={key: getattr(checked, key) for key in changes}))

    def seeded(self) -> "Scenario":
        """This scenario, with a fresh seed if it has none."""
        return self.with_settings(seed=fresh_seed()) if self.seed is None else self

    def to_dict(self) -> dict[str, Any]:
        """Every key with its value or default, in a form that loads again. Tables are DataFrames."""
        own = {name: {"rule": rules} for name, rules in self.own_rules.items()}
        data: dict[str, Any] = plain(
            {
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
        )
        return data
