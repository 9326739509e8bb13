"""The `strength` key: a named gradual semantics, or one composed of an aggregation and an influence."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any

from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods, Strength
from credalsim.argumentation.strength.bayes import BayesStrength
from credalsim.argumentation.strength.bipolar import BipolarStrength
from credalsim.argumentation.strength.pieces import AGGREGATIONS, BIPOLAR, INFLUENCES
from credalsim.io import values
from credalsim.io.blocks import Block, pick_by_kind, read_with
from credalsim.io.checker import Checker
from credalsim.scenario.code import load_code, read_code

PIECES: dict[str, Mapping[str, Callable[..., float]]] = {"aggregation": AGGREGATIONS, "influence": INFLUENCES}

Factor = Annotated[float, read_with(values.number, low=1)]


class Bayes(Block):
    kind: str = "bayes"
    evidence: Factor = 2.0
    counter_evidence: Factor | None = None
    """Left out, it follows from the preset, or else is the same as `evidence`."""

    def prepare(self, framework: Framework, elicited: Mapping[str, Likelihoods]) -> Strength:
        return BayesStrength(framework, self.evidence, self.counter_evidence or self.evidence, elicited)


class Bipolar(Block):
    kind: str

    def prepare(self, framework: Framework, elicited: Mapping[str, Likelihoods]) -> Strength:
        aggregation, influence = BIPOLAR[self.kind]
        return BipolarStrength(framework, AGGREGATIONS[aggregation], INFLUENCES[influence])


class Composed(Block):
    """Each piece is one of ours, by name, or a user's code."""

    kind: str = "composed"
    aggregation: Any = "sum"
    influence: Any

    def prepare(self, framework: Framework, elicited: Mapping[str, Likelihoods]) -> Strength:
        code = self.own_code
        aggregation, influence = (
            load_code(code[key]) if key in code else ours[getattr(self, key)] for key, ours in PIECES.items()
        )
        return BipolarStrength(framework, aggregation, influence)

    @property
    def own_code(self) -> dict[str, Any]:
        given = {key: getattr(self, key) for key in PIECES}
        return {key: piece for key, piece in given.items() if not isinstance(piece, str) or ":" in piece}


StrengthBlock = Bayes | Bipolar | Composed
BLOCKS: dict[str, type[StrengthBlock]] = {"bayes": Bayes, **dict.fromkeys(BIPOLAR, Bipolar), "composed": Composed}


def read_strength(data: Any) -> StrengthBlock:
    is_composed = isinstance(data, Mapping) and not PIECES.keys().isdisjoint(data)
    return pick_by_kind(data, "strength", BLOCKS, "composed" if is_composed else "bayes")


def with_pieces_found(block: StrengthBlock, checker: Checker) -> StrengthBlock:
    """Check a composed semantics' names, and read any file of code, so that it travels with the scenario."""
    if not isinstance(block, Composed):
        return block
    found: dict[str, Any] = {}
    for key, ours in PIECES.items():
        given, path = getattr(block, key), ("strength", key)
        with checker.collecting():
            if key in block.own_code:
                found[key] = read_code(given, path, checker)
                checker.read(load_code, found[key], path)
            else:
                found[key] = checker.read(partial(values.keyword, kind=key, options=ours), given, path)
    return block.model_copy(update=found)
