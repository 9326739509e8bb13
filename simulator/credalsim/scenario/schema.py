"""The keys of a scenario file. What depends on the arguments or the agents is checked by the loader."""

from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from credalsim.io.blocks import Probability
from credalsim.io.forms import ByName, Chance, ListedName, expecting, or_else
from credalsim.io.values import TRUTH_WORDS
from credalsim.scenario.agents.groups import GroupKeys
from credalsim.scenario.agents.network import NetworkKey
from credalsim.scenario.dynamics.debate import Debate
from credalsim.scenario.dynamics.event_kinds import EventKey
from credalsim.scenario.dynamics.rule_keys import DEFAULT_RULE, RulesKey
from credalsim.scenario.framework_keys import FrameworkKeys
from credalsim.scenario.settings import Settings
from credalsim.scenario.strength.elicitation import Conditionals

Members = Annotated[
    list[ListedName], expecting("a list of arguments", lambda given: isinstance(given, list | tuple | set | frozenset))
]
Truth = Annotated[Chance, BeforeValidator(lambda given: TRUTH_WORDS.get(str(given).lower(), given), Probability | bool)]


class ScenarioFile(FrameworkKeys, Settings):
    """Arguments, the agents who hold opinions on them, and how those opinions change."""

    model_config = ConfigDict(
        title="credalsim scenario",
        json_schema_extra={"required": ["agents"], "oneOf": [{"required": ["arguments"]}, {"required": ["framework"]}]},
    )

    agents: ByName[Annotated[GroupKeys, or_else(GroupKeys.model_construct())]] = {}
    """Groups of agents, by name."""
    rule: RulesKey = Field(DEFAULT_RULE, validate_default=True)
    """The rule, or list of rules, of each group that has none of its own."""
    network: NetworkKey = Field("complete", validate_default=True)
    """Who hears whom."""
    truth: ByName[Truth] = {}
    """For some arguments, true, false or a probability."""
    debate: Debate = Field({}, validate_default=True)
    """Which arguments start private, and how they come out."""
    events: list[EventKey] = []
    """What happens at given steps."""
    track: ByName[Members] = {}
    """Named conflict-free sets to bound, besides the extensions."""
    conditionals: Conditionals = {}
    """For the `bayes` strength: likelihoods by argument, or a table of them."""
