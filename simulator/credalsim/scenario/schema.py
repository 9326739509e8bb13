"""The keys of a scenario file. What depends on the arguments or the agents is checked by the loader."""

from collections.abc import Mapping
from dataclasses import MISSING, asdict, fields
from typing import Annotated, Any, Literal, get_args

import networkx as nx
from pydantic import AfterValidator, BeforeValidator, PlainSerializer, PlainValidator, create_model

from credalsim.core.dependence import Dependence
from credalsim.core.extensions import SEMANTICS
from credalsim.core.ranking import Criterion
from credalsim.core.rationality import Policy
from credalsim.rules import RULES
from credalsim.rules.base import Rule
from credalsim.rules.degroot import DeGroot
from credalsim.scenario import values
from credalsim.scenario.blocks import Block, one_of, pick_by_kind, read_with

DEFAULT_RULE = DeGroot(rate=0.1)
BLOCKS_WITH_KIND = ("rule", "network", "strength")

Count = Annotated[int, read_with(values.whole)]
Positive = Annotated[int, read_with(values.whole, low=1)]


def _rule_block(rule: type[Rule]) -> type[Block]:
    """A rule declares its parameters once, as its fields."""
    parameters: dict[str, Any] = {"kind": (str, rule.kind)}
    for parameter in fields(rule):
        low, high = get_args(parameter.type)[1]
        default = ... if parameter.default is MISSING else parameter.default
        parameters[parameter.name] = (Annotated[float, read_with(values.number, low=low, high=high)], default)
    return create_model(rule.__name__, __base__=Block, **parameters)


RULE_BLOCKS = {kind: _rule_block(rule) for kind, rule in RULES.items()}


def rule_as_data(rule: Rule) -> dict[str, Any]:
    return {"kind": rule.kind, **asdict(rule)}


def _read_rule(data: Any) -> Rule:
    block = pick_by_kind(rule_as_data(data) if isinstance(data, Rule) else data, "rule", RULE_BLOCKS)
    parameters = dict(block)
    return RULES[parameters.pop("kind")](**parameters)


RuleKey = Annotated[Rule, PlainValidator(_read_rule), PlainSerializer(rule_as_data)]


class Complete(Block):
    kind: str = "complete"


def _even(k: int) -> int:
    if k % 2:
        raise ValueError(f"k must be even, since each agent starts with k/2 ties on either side; found {k}")
    return k


class WattsStrogatz(Block):
    kind: str = "watts-strogatz"
    k: Annotated[Count, AfterValidator(_even)] = 10
    p: Annotated[float, read_with(values.probability)] = 0.1


class TiesFile(Block):
    file: Any
    directed: bool = False


def _read_network(data: Any) -> Any:
    if isinstance(data, nx.Graph):
        return data
    if isinstance(data, Mapping) and "file" in data:
        return TiesFile.model_validate(data)
    return pick_by_kind(data, "network", {"complete": Complete, "watts-strogatz": WattsStrogatz}, "complete")


class Bayes(Block):
    kind: str = "bayes"
    evidence: Annotated[float, read_with(values.number, low=1)] = 2.0


def _read_strength(data: Any) -> Block:
    return pick_by_kind(data, "strength", {"bayes": Bayes}, "bayes")


class Limits(Block):
    extensions: Positive = 10_000
    opinions: Positive = 100_000_000


def _read_trim(value: Any) -> float:
    trim = values.number(value, low=0)
    if trim >= 0.5:
        raise ValueError(f"trim drops that share at both ends, so it must be below 0.5; found {trim:g}")
    return trim


def _read_keep(value: Any) -> str | int:
    if isinstance(value, str) and value.isalpha():
        return values.keyword(value, "setting", ("auto", "all"))
    return values.whole(value, low=1)


class Settings(Block):
    """The keys that stand on their own."""

    name: Annotated[str, read_with(values.identifier)] = "scenario"
    description: str = ""
    rule: RuleKey = DEFAULT_RULE
    rationality: Annotated[Policy, one_of("policy", get_args(Policy))] = "strongest"
    semantics: Annotated[
        list[Annotated[str, one_of("semantics", SEMANTICS)]],
        BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value),
        AfterValidator(lambda names: list(dict.fromkeys(names))),
    ] = ["grounded", "preferred"]
    dependence: Annotated[Dependence, one_of("dependence rule", get_args(Dependence))] = "causal"
    strength: Annotated[Bayes, BeforeValidator(_read_strength)] = Bayes()
    rank_by: Annotated[Criterion, one_of("criterion", get_args(Criterion))] = "comb"
    trim: Annotated[float, BeforeValidator(_read_trim)] = 0.0
    steps: Count = 50
    seed: Count | None = None
    keep_opinions: Annotated[Literal["auto", "all"] | int, BeforeValidator(_read_keep)] = "auto"
    limits: Limits = Limits()


class ScenarioFile(Settings):
    arguments: Any = None
    attacks: list[Any] = []
    supports: list[Any] = []
    framework: Any = None
    agents: dict[Any, Any] = {}
    network: Annotated[Any, BeforeValidator(_read_network)] = Complete()
    track: dict[Any, Any] = {}
    conditionals: dict[Any, Any] = {}


class FrameworkFile(Block):
    file: Any = None


class GroupKeys(Block):
    opinions: Any = None
    count: Count | None = None
    rule: RuleKey | None = None


class ConditionalKeys(Block):
    likelihood: Any = None
    marginal: Any = None
    otherwise: Any = None
