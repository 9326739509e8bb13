"""The `strength` key: a named gradual semantics, or one composed of an aggregation and an influence."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods, Strength
from credalsim.argumentation.strength.bayes import BayesStrength
from credalsim.argumentation.strength.bipolar import BipolarStrength
from credalsim.argumentation.strength.formulas import AGGREGATIONS, BIPOLAR, INFLUENCES
from credalsim.io import values
from credalsim.io.blocks import Block, ByKind, one_of, read_with
from credalsim.io.checker import Checker
from credalsim.io.forms import Either, When
from credalsim.scenario.code import Code, CodeKey, is_code, load_code, read_code

PIECES: dict[str, Mapping[str, Callable[..., float]]] = {"aggregation": AGGREGATIONS, "influence": INFLUENCES}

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


StrengthBlock = Bayes | Bipolar | Composed
BLOCKS: dict[str, type[StrengthBlock]] = {"bayes": Bayes, **dict.fromkeys(BIPOLAR, Bipolar), "composed": Composed}
STRENGTHS = ByKind("strength", BLOCKS, implied={"composed": PIECES, "bayes": ()})


def read_strength(data: Any) -> StrengthBlock:
    """Validate a `strength` key on its own."""
    return STRENGTHS.read(data)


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
