"""The keys of a scenario that stand on their own, without its arguments or agents."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from credalsim.argumentation.extensions import SEMANTICS
from credalsim.credal.bounding import Bounding
from credalsim.credal.dependence import Dependence
from credalsim.credal.ranking import Criterion
from credalsim.credal.rationality import Policy
from credalsim.io import values
from credalsim.io.blocks import Block, Count, Name, Positive, Probability, one_of, read_with
from credalsim.io.forms import Either, IfWord
from credalsim.scenario.questions import Question
from credalsim.scenario.strength.keys import STRENGTHS, Bayes, StrengthBlock


def _below_half(trim: float) -> float:
    if trim >= 0.5:
        raise ValueError(f"trim drops that share at both ends, so it must be below 0.5; found {trim:g}")
    return trim


Trim = Annotated[
    float, read_with(values.number, low=0), AfterValidator(_below_half), Field(json_schema_extra={"maximum": 0.5})
]
Preset = Annotated[str, one_of("preset", ("papers", "none")), AfterValidator(lambda n: None if n == "none" else n)]
KeptSteps = Annotated[Literal["auto", "all"], one_of("setting", ("auto", "all"))]
Rationality = Annotated[Policy, one_of("policy", get_args(Policy))]
SemanticsName = Annotated[str, one_of("semantics", SEMANTICS)]
WithCommas = Annotated[str, WithJsonSchema({"type": "string", "pattern": ","})]
SemanticsNames = Annotated[
    list[SemanticsName],
    BeforeValidator(
        lambda given: given.split(",") if isinstance(given, str) else given,
        json_schema_input_type=list[SemanticsName] | SemanticsName | WithCommas,
    ),
    AfterValidator(lambda names: list(dict.fromkeys(names))),
]


class Limits(Block):
    """Sizes past which a scenario is refused, before the memory or the time is taken."""

    extensions: Positive = 10_000
    """The extensions of one semantics. Past it a run follows their positions, or else needs `partial`."""
    agents: Positive = 10_000_000
    """Agents, with those who join."""
    opinions: Positive = 100_000_000
    """Agents times arguments. Each takes about 80 bytes."""
    steps: Positive = 10_000_000
    """Steps, unless `stop.tolerance` is set."""
    ties: Positive = 20_000_000
    """Ties, listed or generated."""
    seconds: Annotated[float, read_with(values.number, low=0.001)] | None = None
    """The time for one search for extensions."""


class Stop(Block):
    """When a run ends before its last step."""

    tolerance: Probability | None = None
    """End once no opinion moves by more than this, and nothing is still to happen."""
    patience: Positive = 1
    """For how many steps in a row the opinions must be that still."""
    at: Count | None = None
    """End at this step."""


class Vote(Block):
    """How the agents' opinions become the group's verdicts."""

    threshold: Annotated[float, read_with(values.number, low=0.5, high=1)] = 0.5
    """The share of the agents that a side must exceed. With 1, it must be all of them."""


class Settings(Block):
    """The keys of a scenario that stand on their own."""

    name: Name = "scenario"
    """By default, the file's name."""
    description: str = ""
    """What the scenario is about."""
    notes: list[str] = []
    """Sentences that each run keeps and shows."""
    preset: Preset | None = None
    """`papers` changes the defaults of `dependence`, `rank_by` and `strength.counter_evidence`."""
    rationality: Rationality = "strongest"
    """What is done when an agent believes both ends of an attack."""
    semantics: SemanticsNames = ["grounded", "preferred"]
    """The semantics whose extensions are bounded."""
    partial: Positive | None = None
    """How many extensions to follow of a semantics that has more than `limits.extensions`."""
    questions: list[Question] = []
    """Explanations to log at each step."""
    dependence: Annotated[Dependence, one_of("dependence rule", get_args(Dependence))] = "components"
    """How the opinions on a set's members combine into one on the set."""
    strength: Annotated[StrengthBlock, STRENGTHS] = Bayes()
    """How an argument's supporters and attackers bear on it."""
    rank_by: Annotated[Criterion, one_of("criterion", get_args(Criterion))] = "mean"
    """The criterion by which arguments are ranked."""
    trim: Trim = 0.0
    """The share of the agents that is dropped at each end before bounds are taken."""
    coalition: Probability = 0.0
    """A bound is the lowest or highest mean over any such share of the holders. With 0, it is one agent's."""
    adopt: Probability = 0.0
    """The chance, at each step, of taking up an argument from one's neighbours."""
    vote: Vote = Vote()
    """How the agents' opinions become the group's verdicts."""
    steps: Count = 50
    """Revisions after step 0."""
    seed: Count | None = None
    """Left out, it is drawn for each run, and recorded."""
    keep_opinions: Either[IfWord[KeptSteps] | Positive] = "auto"
    """At which steps all opinions are kept: `all`, every Nth, or `auto` for up to a million values."""
    stop: Stop = Stop()
    """When a run ends before its last step."""
    cluster_gap: Annotated[float, read_with(values.number, low=1e-4, high=1)] = 0.01
    """The gap that separates two clusters of opinions."""
    by_group: bool = True
    """Whether to log bounds within each group."""
    limits: Limits = Limits()
    """Sizes past which the scenario is refused."""

    @property
    def bounding(self) -> Bounding:
        """How the agents' values become an interval."""
        return Bounding(self.trim, self.coalition)

    @property
    def last_step(self) -> int:
        """The step at which a run ends, unless the opinions settle sooner."""
        return self.steps if self.stop.at is None else min(self.steps, self.stop.at)
