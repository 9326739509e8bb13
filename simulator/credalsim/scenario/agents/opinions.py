"""A group's given opinions: inline, from a table, or from an array. No opinion is NaN."""

from collections.abc import Callable, Collection, Iterator, Mapping
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from credalsim import words
from credalsim._kernels.arrays import Floats
from credalsim.argumentation.framework import Framework, natural_key
from credalsim.errors import InputError, Problem, unknown
from credalsim.io import values
from credalsim.io.checker import Checker
from credalsim.io.document import KeyPath
from credalsim.io.files import names_a_file
from credalsim.io.frameworks import read_contents
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.opinions.tables import table_opinions
from credalsim.io.sheets import read_table
from credalsim.io.table import frame_table


class Given(NamedTuple):
    """`names` is None where the source names nobody."""

    names: list[str] | None
    arguments: tuple[str, ...]
    opinions: Floats
    inline: bool
    groups: list[str] | None = None
    """Each agent's, if a column of the table gives them."""

    def by_group(self, default: str) -> dict[str, "Given"]:
        """Split into the groups that the table gives, in the order of their names, or else one called `default`."""
        if self.groups is None:
            return {default: self}
        rows = pd.Series(self.groups).groupby(self.groups).indices
        return {
            name: Given(
                self.names and [self.names[r] for r in rows[name]], self.arguments, self.opinions[rows[name]], False
            )
            for name in sorted(set(self.groups), key=natural_key)
        }


def read_opinions(
    source: Any,
    path: KeyPath,
    framework: Framework,
    optional: Collection[str],
    make_room: Callable[[int], Floats],
    checker: Checker,
) -> Given:
    """Opinions on the `optional` arguments may be left out. `make_room` gives blank ones for so many agents."""
    if isinstance(source, Mapping) and not names_a_file(source):
        return _inline(source, path, framework, optional, make_room(len(source)), checker)
    keys, failed = checker.block(OpinionsFile, source if isinstance(source, Mapping) else {"file": source}, path)
    if failed:
        raise InputError()
    if isinstance(keys.file, str | PathLike) and str(keys.file).lower().endswith(".bag"):
        file = checker.file(keys.file, path)
        return _inline(
            {file.stem: read_contents(file, {}).base_scores}, path, framework, optional, make_room(1), checker
        )
    if isinstance(keys.file, np.ndarray | list):
        table = frame_table(_array_frame(keys.file, framework, checker.place(path)), checker.place(path))
    elif isinstance(keys.file, pd.DataFrame):
        table = frame_table(keys.file, checker.place(path))
    else:
        table = read_table(checker.file(keys.file, path), framework.arguments, titles=keys.titles, sheet=keys.sheet)
    sheet = table_opinions(table, keys, framework, optional, make_room, checker)
    return Given(sheet.names, framework.arguments, sheet.opinions, inline=False, groups=sheet.groups)


def _inline(
    agents: Mapping[Any, Any],
    path: KeyPath,
    framework: Framework,
    optional: Collection[str],
    blank: Floats,
    checker: Checker,
) -> Given:
    named = checker.named(agents, path)
    opinions = blank[: len(named)]
    required = [argument for argument in framework.arguments if argument not in optional]

    def faults() -> Iterator[tuple[KeyPath, str]]:
        for row, (agent, given) in enumerate(named.items()):
            if not isinstance(given, Mapping):
                yield (
                    (*path, agent),
                    f"expected {{argument: probability}}, but found {values.describe(given)}",
                )
                continue
            beliefs = checker.named(given, (*path, agent))
            for argument, belief in beliefs.items():
                if argument not in framework.index:
                    hint = "; write decimals with a point" if belief is None and argument.isdigit() else ""
                    yield (*path, agent, argument), unknown("argument", argument, framework.arguments) + hint
                    continue
                if pd.isna(belief) is True:
                    continue
                try:
                    opinions[row, framework.index[argument]] = values.probability(belief)
                except ValueError as error:
                    yield (*path, agent, argument), str(error)
            if missing := [argument for argument in required if argument not in beliefs]:
                yield (*path, agent), f"the opinion on {words.listed(missing)} is missing; write null for no opinion"

    checker.faults(faults())
    return Given(list(named), framework.arguments, opinions, inline=True)


def _array_frame(rows: Any, framework: Framework, place: str) -> pd.DataFrame:
    size = len(framework.arguments)
    array = rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=object)
    if array.ndim != 2 or array.shape[1] != size:
        cause = f"expected one row per agent and {size} columns, one per argument; the shape is {array.shape}"
        raise InputError(Problem(place, cause))
    return pd.DataFrame(array, columns=list(framework.arguments), copy=False)
