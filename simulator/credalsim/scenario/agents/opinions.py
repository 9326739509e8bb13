"""A group's given opinions: inline, from a table, or from an array. No opinion is NaN."""

from collections.abc import Iterator, Mapping
from itertools import compress
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import BeforeValidator

from credalsim import words
from credalsim._kernels.arrays import Floats
from credalsim.argumentation.framework import Framework, natural_key
from credalsim.errors import InputError, Problem, unknown
from credalsim.io.blocks import Fault, Probability
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.files import names_a_file
from credalsim.io.forms import ByName, Either, When, expecting, or_else, shorthand
from credalsim.io.frameworks import read_contents
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.opinions.tables import OpinionLayout, table_opinions
from credalsim.io.sheets import read_table
from credalsim.io.table import frame_table


def _is_inline(given: Any) -> bool:
    return isinstance(given, Mapping) and not names_a_file(given)


Opinion = Annotated[
    Probability | None, BeforeValidator(lambda given: None if pd.isna(given) is True else given), or_else(None)
]
AgentOpinions = Annotated[
    ByName[Opinion], expecting("{argument: probability}", lambda given: isinstance(given, Mapping)), or_else({})
]
OpinionsKey = Either[
    Annotated[ByName[AgentOpinions], When(_is_inline)] | Annotated[OpinionsFile, shorthand(OpinionsFile, "file")]
]


class GivenOpinions(NamedTuple):
    """The opinions that a scenario gives for a group. `names` is None where the source names nobody."""

    names: list[str] | None
    arguments: tuple[str, ...]
    opinions: Floats
    inline: bool
    groups: list[str] | None = None
    """Each agent's, if a column of the table gives them."""

    def by_group(self, default: str) -> dict[str, GivenOpinions]:
        """Split into the groups that the table gives, in the order of their names, or else one called `default`."""
        if self.groups is None:
            return {default: self}
        rows = pd.Series(self.groups).groupby(self.groups).indices
        groups = {}
        for group in sorted(set(self.groups), key=natural_key):
            names = None if self.names is None else [self.names[row] for row in rows[group]]
            groups[group] = GivenOpinions(names, self.arguments, self.opinions[rows[group]], inline=False)
        return groups


def read_opinions(keys: OpinionsKey, path: KeyPath, layout: OpinionLayout, checker: Checker) -> GivenOpinions:
    """Read a group's `opinions`, in whichever form they are given."""
    framework = layout.framework
    if isinstance(keys, dict):
        return _inline(keys, path, layout, checker)
    if not checker.is_valid(path):
        raise InputError()
    if isinstance(keys.file, pd.DataFrame):
        table = frame_table(keys.file, checker.place(path))
    elif not isinstance(keys.file, str):
        table = frame_table(_array_frame(keys.file, framework, checker.place(path)), checker.place(path))
    elif keys.file.lower().endswith(".bag"):
        file = checker.file(keys.file, path)
        scores = checker.validate(ByName[AgentOpinions], {file.stem: read_contents(file, {}).base_scores}, path)
        return _inline(scores, path, layout, checker)
    else:
        expected = keys.columns or framework.arguments
        table = read_table(checker.file(keys.file, path), expected, titles=keys.titles, sheet=keys.sheet)
    sheet = table_opinions(table, keys, layout, checker)
    return GivenOpinions(sheet.names, framework.arguments, sheet.opinions, inline=False, groups=sheet.groups)


def _inline(agents: ByName[AgentOpinions], path: KeyPath, layout: OpinionLayout, checker: Checker) -> GivenOpinions:
    framework, opinions = layout.framework, layout.blank(len(agents))
    required = list(compress(framework.arguments, layout.required))

    def faults() -> Iterator[Fault]:
        for row, (agent, beliefs) in enumerate(agents.items()):
            for argument, belief in beliefs.items():
                if argument not in framework.index:
                    hint = "; write decimals with a point" if belief is None and argument.isdigit() else ""
                    yield (*path, agent, argument), unknown("argument", argument, framework.arguments) + hint
                elif belief is not None:
                    opinions[row, framework.index[argument]] = belief
            missing = [argument for argument in required if argument not in beliefs]
            if missing and (beliefs or checker.is_valid((*path, agent))):
                yield (*path, agent), f"the opinion on {words.listed(missing)} is missing; write null for no opinion"

    checker.faults(faults())
    return GivenOpinions(list(agents), framework.arguments, opinions, inline=True)


def _array_frame(rows: Any, framework: Framework, place: str) -> pd.DataFrame:
    size = len(framework.arguments)
    array = rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=object)
    if array.ndim != 2 or array.shape[1] != size:
        cause = f"expected one row per agent and {size} columns, one per argument; the shape is {array.shape}"
        raise InputError(Problem(place, cause))
    return pd.DataFrame(array, columns=list(framework.arguments), copy=False)
