"""One step's rows of a run's tables, from a saved run or from a running simulation."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from credalsim._kernels.arrays import Ints
from credalsim.argumentation.catalogue import NO_EXTENSION
from credalsim.argumentation.framework import Framework
from credalsim.credal.density import density
from credalsim.credal.explanation.positions import Members, Row
from credalsim.engine.simulation import Simulation
from credalsim.results.run import Run
from credalsim.results.tables import SCHEMAS

TABLES = ("arguments", "summary", "extensions", "positions", "group_arguments", "group_positions")


@dataclass(frozen=True)
class Step:
    """All that a frame is made from."""

    number: int
    tables: Mapping[str, pa.Table]
    framework: Framework
    members: Members
    densities: Mapping[str, Ints]
    """By argument, where they are known."""
    without_extension: Sequence[str]
    """The semantics that are known to have none."""

    def rows(self, table: str) -> list[Row]:
        """The rows of one of `TABLES`."""
        return list(self.tables[table].to_pylist())


def latest_step(simulation: Simulation) -> Step:
    """The step that a simulation has just done."""
    state, catalogue = simulation.state, simulation.catalogue
    tables = {name: simulation.latest_table(name) for name in TABLES}
    densities = dict(zip(state.framework.arguments, density(state.credal).astype(np.int64), strict=True))
    empty = [name for name, solution in catalogue.solutions.items() if solution.total == 0]
    return Step(state.step, tables, state.framework, catalogue.members, densities, empty)


def saved_steps(run: Run, steps: Sequence[int], densities: Mapping[int, Mapping[str, Ints]]) -> Iterator[Step]:
    """Some steps of a run, in order. Each part of a table is read once, and one is held at a time."""
    stored = [name for name in TABLES if name in run.manifest.tables]
    readers = {name: _by_step(run, name, steps) for name in stored}
    empty = {name: SCHEMAS[name].empty_table() for name in TABLES}
    acceptance = run.arrow("acceptance")
    segments = acceptance["step"].unique().to_pylist()
    hopeless = acceptance.filter(pc.equal(acceptance["status"], NO_EXTENSION)).group_by(["step", "semantics"])
    lacking = hopeless.aggregate([]).to_pylist()
    starts = list(run.frameworks)
    for step in steps:
        tables = empty | {name: next(reader) for name, reader in readers.items()}
        framework = run.frameworks[starts[bisect_right(starts, step) - 1]]
        without = [row["semantics"] for row in lacking if row["step"] == segments[bisect_right(segments, step) - 1]]
        yield Step(step, tables, framework, run.members, densities.get(step, {}), without)


def _by_step(run: Run, table: str, steps: Sequence[int]) -> Iterator[pa.Table]:
    """A table for each step, which is empty if the step has no rows."""
    found = chain.from_iterable(map(_split, run.pieces(table, steps)))
    ahead = next(found, None)
    for step in steps:
        if ahead is not None and ahead[0] == step:
            yield ahead[1]
            ahead = next(found, None)
        else:
            yield SCHEMAS[table].empty_table()


def _split(piece: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    steps, firsts, counts = np.unique(piece["step"].to_numpy(), return_index=True, return_counts=True)
    for step, first, count in zip(steps.tolist(), firsts.tolist(), counts.tolist(), strict=True):
        yield step, piece.slice(first, count)
