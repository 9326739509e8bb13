"""The keys of a scenario file. What depends on the arguments or the agents is checked by the loader."""

from os import PathLike
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator

from credalsim.argumentation.extensions import SEMANTICS
from credalsim.credal.dependence import Dependence
from credalsim.credal.ranking import Criterion
from credalsim.credal.rationality import Policy
from credalsim.credal.tails import Bounding
from credalsim.io import values
from credalsim.io.blocks import Block, Count, Name, Positive, Probability, one_of, read_with
from credalsim.scenario.questions import Question
from credalsim.scenario.strength.keys import Bayes, StrengthBlock, read_strength

DEFAULT_RULE = {"kind": "degroot", "rate": 0.1}
PRESETS = ("papers", "none")
BLOCKS_WITH_KIND = ("rule", "network", "strength", "distribution")


class Limits(Block):
    extensions: Positive = 10_000
    agents: Positive = 10_000_000
    opinions: Positive = 100_000_000
    steps: Positive = 10_000_000
    ties: Positive = 20_000_000
    seconds: Annotated[float, read_with(values.number, low=0.001)] | None = None


class Stop(Block):
    tolerance: Probability | None = None
    patience: Positive = 1
    at: Count | None = None


def _read_trim(value: Any) -> float:
    trim = values.number(value, low=0)
    if trim >= 0.5:
        raise ValueError(f"trim drops that share at both ends, so it must be below 0.5; found {trim:g}")
    return trim


def _read_preset(value: Any) -> str | None:
    return None if value is None or values.keyword(value, "preset", PRESETS) == "none" else "papers"


def _read_keep(value: Any) -> str | int:
    if isinstance(value, str) and value.isalpha():
        return values.keyword(value, "setting", ("auto", "all"))
    return values.whole(value, low=1)


def _file_or_mapping(value: Any) -> Any:
    return {"file": value} if isinstance(value, str | PathLike) else value


class Settings(Block):
    """The keys that stand on their own."""

    name: Name = "scenario"
    description: str = ""
    notes: list[str] = []
    preset: Annotated[Literal["papers"] | None, BeforeValidator(_read_preset)] = None
    rationality: Annotated[Policy, one_of("policy", get_args(Policy))] = "strongest"
    semantics: Annotated[
        list[Annotated[str, one_of("semantics", SEMANTICS)]],
        BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value),
        AfterValidator(lambda names: list(dict.fromkeys(names))),
    ] = ["grounded", "preferred"]
    partial: Positive | None = None
    questions: list[Question] = []
    dependence: Annotated[Dependence, one_of("dependence rule", get_args(Dependence))] = "components"
    strength: Annotated[StrengthBlock, BeforeValidator(read_strength)] = Bayes()
    rank_by: Annotated[Criterion, one_of("criterion", get_args(Criterion))] = "mean"
    trim: Annotated[float, BeforeValidator(_read_trim)] = 0.0
    coalition: Probability = 0.0
    adopt: Probability = 0.0
    steps: Count = 50
    seed: Count | None = None
    keep_opinions: Annotated[Literal["auto", "all"] | int, BeforeValidator(_read_keep)] = "auto"
    stop: Stop = Stop()
    cluster_gap: Annotated[float, read_with(values.number, low=1e-4, high=1)] = 0.01
    by_group: bool = True
    limits: Limits = Limits()

    @property
    def bounding(self) -> Bounding:
        """How the agents' values become an interval."""
        return Bounding(self.trim, self.coalition)


class ScenarioFile(Settings):
    arguments: Any = None
    attacks: list[Any] = []
    supports: list[Any] = []
    framework: Any = None
    agents: dict[Any, Any] = {}
    rule: Any = DEFAULT_RULE
    network: Any = "complete"
    truth: dict[Any, Any] = {}
    debate: dict[Any, Any] = {}
    events: list[Any] = []
    track: dict[Any, Any] = {}
    conditionals: Annotated[dict[Any, Any], BeforeValidator(_file_or_mapping)] = {}


class GroupKeys(Block):
    opinions: Any = None
    count: Count | None = None
    distribution: Any = None
    by_argument: dict[Any, Any] = {}
    holds: Any = None
    zealots: bool = False
    rule: Any = None


class ConditionalKeys(Block):
    likelihood: Any = None
    marginal: Any = None
    otherwise: Any = None
