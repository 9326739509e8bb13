"""The `strength` key: a gradual semantics, named or composed of two pieces, or the probability of acceptance."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, Self

from pydantic import ValidationInfo, model_validator

from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods, Semantics, Strength
from credalsim.argumentation.strength.bayes import BayesStrength
from credalsim.argumentation.strength.bipolar import BipolarStrength
from credalsim.argumentation.strength.constellation.exact import MAX_NODES, ExactAcceptance
from credalsim.argumentation.strength.constellation.sampled import SampledAcceptance, Sampling
from credalsim.argumentation.strength.formulas import AGGREGATIONS, BIPOLAR, INFLUENCES
from credalsim.io import values
from credalsim.io.blocks import RECOVER, Block, ByKind, Positive, one_of, read_with, validation_error
from credalsim.io.checker import Checker
from credalsim.io.forms import Either, When
from credalsim.scenario.code import Code, CodeKey, is_code, load_code, read_code

PIECES: dict[str, Mapping[str, Callable[..., float]]] = {"aggregation": AGGREGATIONS, "influence": INFLUENCES}
# OxiDD numbers its nodes with 32 bits, and this many already take some ten gigabytes.
HIGHEST_MAX_NODES = 200_000_000

Factor = Annotated[float, read_with(values.number, low=1)]
OwnPiece = Annotated[CodeKey, When(is_code)]


class Bayes(Block):
    """Each opinion is updated on the argument's supporters and attackers by Bayes' rule."""

    kind: str = "bayes"
    evidence: Factor = 2.0
    """The likelihood ratio that a true supporter carries."""
    counter_evidence: Factor | None = None
    """The same for an attacker. Left out, it follows from the preset, or else equals `evidence`."""

    def prepare(self, framework: Framework, elicited: Mapping[str, Likelihoods]) -> Strength:
        """The strength for one framework. `elicited` holds the likelihoods that the scenario's `conditionals` give."""
        return BayesStrength(framework, self.evidence, self.counter_evidence or self.evidence, elicited)


class Bipolar(Block):
    """A named gradual semantics for attacks and supports."""

    kind: str

    def prepare(self, framework: Framework, elicited: Mapping[str, Likelihoods]) -> Strength:
        """The strength for one framework."""
        aggregation, influence = BIPOLAR[self.kind]
        return BipolarStrength(framework, AGGREGATIONS[aggregation], INFLUENCES[influence])


class Composed(Block):
    """A gradual semantics made of two pieces, each a built-in one's name or a user's code."""

    kind: str = "composed"
    aggregation: Either[OwnPiece | Annotated[str, one_of("aggregation", AGGREGATIONS)]] = "sum"
    """How the strengths of the supporters, and of the attackers, are combined."""
    influence: Either[OwnPiece | Annotated[str, one_of("influence", INFLUENCES)]]
    """How those two totals move an opinion."""

    def prepare(self, framework: Framework, elicited: Mapping[str, Likelihoods]) -> Strength:
        """The strength for one framework, with any code of the user's loaded."""
        pieces = {key: load_code(code) for key, code in self.own_code.items()}
        pieces |= {key: built_in[getattr(self, key)] for key, built_in in PIECES.items() if key not in pieces}
        return BipolarStrength(framework, pieces["aggregation"], pieces["influence"])

    @property
    def own_code(self) -> dict[str, Code]:
        """The pieces that are a user's, by key."""
        return {key: getattr(self, key) for key in PIECES if is_code(getattr(self, key))}


class Constellation(Block):
    """The probability that an argument is accepted, if opinions and attacks' weights are independent chances."""

    kind: str = "constellation"
    semantics: Annotated[str, one_of("semantics", ("grounded", "preferred"))] = "grounded"
    """Whose extensions accept an argument."""
    acceptance: Annotated[str, one_of("acceptance", ("sceptical", "credulous"))] = "sceptical"
    """Whether it must be in every extension, or in some."""
    samples: Annotated[int, read_with(values.whole, low=64)] | None = None
    """The number of worlds from which to estimate grounded acceptance. Left out, the probabilities are exact."""
    max_nodes: Positive = MAX_NODES
    """The most nodes of decision diagrams that compiling exact probabilities may make."""

    @model_validator(mode="after")
    def _check_limits(self, info: ValidationInfo) -> Self:
        faults = []
        if self.samples is not None and self.semantics != "grounded":
            faults.append((("samples",), "only grounded acceptance can be sampled; leave this out for exact values"))
        if self.max_nodes > HIGHEST_MAX_NODES:
            faults.append((("max_nodes",), f"this can be at most {HIGHEST_MAX_NODES:,}"))
        if faults and info.context != RECOVER:
            raise validation_error(faults)
        return self

    def prepare(self, framework: Framework, elicited: Mapping[str, Likelihoods], *, seed: int) -> Strength:
        """The strength for one framework. Only sampling reads the seed."""
        if self.samples is None:
            return ExactAcceptance(framework, self.semantics, self.acceptance, self.max_nodes)
        return SampledAcceptance(framework, self.samples, seed)


StrengthBlock = Bayes | Bipolar | Composed | Constellation
BLOCKS: dict[str, type[StrengthBlock]] = {"bayes": Bayes, **dict.fromkeys(BIPOLAR, Bipolar), "composed": Composed}
BLOCKS["constellation"] = Constellation
STRENGTHS = ByKind("strength", BLOCKS, implied={"composed": PIECES, "bayes": ()})


def read_strength(data: Any) -> StrengthBlock:
    """Validate a `strength` key on its own."""
    return STRENGTHS.read(data)


def semantics_of(block: StrengthBlock, seed: int) -> Semantics:
    """What prepares a strength for each framework of the run with this seed."""
    return partial(block.prepare, seed=seed) if isinstance(block, Constellation) else block.prepare


def sampling_of(keys: StrengthBlock | Mapping[str, Any]) -> Sampling:
    """Whether a `strength` gives estimates, from its block or its resolved keys.

    >>> sampling_of({"kind": "constellation", "samples": 1024}), sampling_of(Bayes())
    (Sampling(samples=1024), Sampling(samples=None))
    """
    return Sampling(dict(keys).get("samples"))


def with_code_read(block: StrengthBlock, checker: Checker) -> StrengthBlock:
    """Read any file of code that a composed strength names, so that it travels with the scenario."""
    if not isinstance(block, Composed):
        return block
    found = {}
    for key, code in block.own_code.items():
        with checker.collecting():
            found[key] = read_code(code, ("strength", key), checker)
            checker.read(load_code, found[key], ("strength", key))
    return block.model_copy(update=found)
