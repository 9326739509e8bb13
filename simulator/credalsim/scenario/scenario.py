"""A checked scenario, which holds all its inputs and needs no file."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from credalsim.core.framework import Framework, Link, natural_key
from credalsim.scenario.elicitation import Conditional
from credalsim.scenario.network import Network, network_as_data
from credalsim.scenario.population import Population
from credalsim.scenario.schema import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """Made by `load_scenario`, which also derives one scenario from another."""

    settings: Settings
    framework: Framework
    population: Population
    network: Network
    tracked: Mapping[str, frozenset[str]]
    conditionals: Mapping[str, Conditional]

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def seed(self) -> int | None:
        return self.settings.seed

    @property
    def steps(self) -> int:
        return self.settings.steps

    def __repr__(self) -> str:
        sizes = f"{len(self.framework.arguments)} arguments, {len(self.population)} agents, {self.steps} steps"
        return f"<Scenario {self.name!r}: {sizes}>"

    def with_settings(self, **changes: Any) -> "Scenario":
        return replace(self, settings=Settings.model_validate({**self.settings.model_dump(), **changes}))

    def seeded(self) -> "Scenario":
        """This scenario, with a fresh seed if it has none."""
        return self.with_settings(seed=secrets.randbits(32)) if self.seed is None else self

    def to_dict(self) -> dict[str, Any]:
        """Every key with its value or default, in a form that loads again. Tables are DataFrames."""
        framework = self.framework
        return {
            **self.settings.model_dump(),
            "arguments": dict(framework.texts),
            "attacks": [_link_as_data(link) for link in framework.attacks],
            "supports": [_link_as_data(link) for link in framework.supports],
            "agents": {group.name: group.as_data(framework.arguments) for group in self.population.groups},
            "network": network_as_data(self.network, self.population),
            "track": {name: sorted(members, key=natural_key) for name, members in self.tracked.items()},
            "conditionals": {argument: dict(held.given) for argument, held in self.conditionals.items()},
        }


def _link_as_data(link: Link) -> list[str | float]:
    return list(link[:2] if link.weight == 1 else link)
