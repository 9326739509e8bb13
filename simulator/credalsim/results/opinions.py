"""The agents' opinions over time: one by one, and as histograms."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credalsim._kernels.arrays import VALUES_PER_CHUNK, Floats, chunks
from credalsim.argumentation.framework import Framework
from credalsim.credal.density import BINS, density
from credalsim.errors import QuestionError, unknown
from credalsim.results.archive import Archive


class StepOpinions(NamedTuple):
    """The opinions that were kept at one step. `credal` is arguments x agents."""

    step: int
    agents: pa.Array
    arguments: list[str]
    credal: Floats


def evenly(steps: Sequence[int], most: int | None) -> list[int]:
    """At most so many of the steps, evenly spaced, with the first and the last.

    >>> evenly(range(11), 3)
    [0, 5, 10]
    """
    if most is None or len(steps) <= most:
        return list(steps)
    return [steps[round(place)] for place in np.linspace(0, len(steps) - 1, most)]


def densities(
    archive: Archive, frameworks: Mapping[int, Framework], arguments: Sequence[str] | None, most_steps: int | None
) -> pd.DataFrame:
    """Histograms by argument and step: as logged, and otherwise computed where the opinions were kept."""
    logged = archive.read("densities") if arguments is None else archive.read("densities", argument=arguments)
    logged_steps = set(logged["step"].unique().to_pylist())
    chosen = set(evenly(sorted(logged_steps.union(archive.manifest.opinion_steps)), most_steps))
    logged = logged.filter(pc.is_in(logged["step"], pa.array(chosen, pa.int64())))
    names, steps = logged["argument"].to_pylist(), logged["step"].to_pylist()
    counts = [pc.list_flatten(logged["agents"]).to_numpy().reshape(-1, BINS)]
    for opinions in kept_opinions(archive, frameworks, arguments, chosen - logged_steps):
        names += opinions.arguments
        steps += [opinions.step] * len(opinions.arguments)
        counts.append(density(opinions.credal))
    index = pd.MultiIndex.from_arrays([names, steps], names=["argument", "step"])
    return pd.DataFrame(np.concatenate(counts), index, np.arange(BINS) / BINS).sort_index()


def as_rows(kept: StepOpinions) -> Iterator[pa.Table]:
    """A row for each argument and agent, in pieces of a bounded size."""
    names = pa.array(kept.arguments, pa.string())
    for chunk in chunks(0, max(len(names), 1), VALUES_PER_CHUNK // len(kept.agents)):
        arguments, agents = np.indices(kept.credal[chunk].shape).reshape(2, -1)
        steps, opinions = np.full(len(agents), kept.step), kept.credal[chunk].ravel()
        columns = [steps, names[chunk].take(arguments), kept.agents.take(agents), opinions]
        yield pa.table(columns, ["step", "argument", "agent", "opinion"])


def kept_opinions(
    archive: Archive, frameworks: Mapping[int, Framework], arguments: Sequence[str] | None, steps: Iterable[int]
) -> Iterator[StepOpinions]:
    """The opinions at some steps, reading each part once. An early stop leaves some of them in a last part."""
    known = dict.fromkeys(a for framework in frameworks.values() for a in framework.arguments)
    if absent := [name for name in arguments or () if name not in known]:
        raise QuestionError(unknown("argument", absent[0], known))
    starts = list(frameworks)
    for table in archive.pieces("opinions", steps):
        column = table["step"].to_numpy()
        for step in np.unique(column).tolist():
            first, end = column.searchsorted([step, step + 1])
            framework = frameworks[starts[bisect_right(starts, step) - 1]]
            present = [a for a in (framework.arguments if arguments is None else arguments) if a in framework.index]
            yield _of_step(table[first:end], step, framework, present)


def first_opinions(archive: Archive, framework: Framework, step: int, agents: int) -> StepOpinions | None:
    """Those of the first so many agents at a step, if they can be had without reading everyone's."""
    for number in archive.parts_with("opinions", [step]):
        rows = archive.load_start("opinions", number)[:agents]
        if len(rows) == agents and rows["step"][0].as_py() == rows["step"][-1].as_py() == step:
            return _of_step(rows, step, framework, list(framework.arguments))
    return None


def _of_step(rows: pa.Table, step: int, framework: Framework, arguments: list[str]) -> StepOpinions:
    columns = [framework.index[a] for a in arguments]
    credal, filled = np.empty((len(arguments), len(rows))), 0
    # A piece at a time, since a crowd's opinions are too large to copy twice.
    for piece in rows.to_batches(VALUES_PER_CHUNK // len(framework.index) + 1):
        grid = piece["opinion"].flatten().to_numpy().reshape(-1, len(framework.index))
        credal[:, filled : filled + len(piece)] = grid.T[columns]
        filled += len(piece)
    return StepOpinions(step, rows["agent"].combine_chunks(), arguments, credal)
