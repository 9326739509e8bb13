"""Where the agents were over time: each one's opinions, and how many were at each level."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import VALUES_PER_CHUNK, chunks
from credalsim.argumentation.framework import Framework
from credalsim.credal.density import BINS, density
from credalsim.errors import QuestionError, unknown
from credalsim.results.archive import Archive


class Kept(NamedTuple):
    step: int
    agents: pa.Array
    arguments: list[str]
    credal: Floats


def evenly(steps: Sequence[int], most: int | None) -> list[int]:
    """With the first and the last.

    >>> evenly(range(11), 3)
    [0, 5, 10]
    """
    if most is None or len(steps) <= most:
        return list(steps)
    return [steps[round(place)] for place in np.linspace(0, len(steps) - 1, most)]


def densities(
    archive: Archive, frameworks: Mapping[int, Framework], arguments: Sequence[str] | None, most_steps: int | None
) -> pd.DataFrame:
    logged = archive.read("densities") if arguments is None else archive.read("densities", argument=arguments)
    kept = set(archive.manifest.opinion_steps)
    chosen = set(evenly(sorted(kept.union(logged["step"].unique().to_pylist())), most_steps))
    logged = logged.filter(pc.is_in(logged["step"], pa.array(chosen - kept, pa.int64())))
    names, steps = logged["argument"].to_pylist(), logged["step"].to_pylist()
    counts = [pc.list_flatten(logged["agents"]).to_numpy().reshape(-1, BINS)]
    for step, _, present, credal in kept_opinions(archive, frameworks, arguments, chosen & kept):
        names += present
        steps += [step] * len(present)
        counts.append(density(credal))
    index = pd.MultiIndex.from_arrays([names, steps], names=["argument", "step"])
    return pd.DataFrame(np.concatenate(counts), index, np.arange(BINS) / BINS).sort_index()


def as_rows(kept: Kept) -> Iterator[pa.Table]:
    names = pa.array(kept.arguments, pa.string())
    for chunk in chunks(0, max(len(names), 1), VALUES_PER_CHUNK // len(kept.agents)):
        arguments, agents = np.indices(kept.credal[chunk].shape).reshape(2, -1)
        yield pa.table(
            {
                "step": np.full(len(agents), kept.step),
                "argument": names[chunk].take(arguments),
                "agent": kept.agents.take(agents),
                "opinion": kept.credal[chunk].ravel(),
            }
        )


def kept_opinions(
    archive: Archive, frameworks: Mapping[int, Framework], arguments: Sequence[str] | None, steps: Iterable[int]
) -> Iterator[Kept]:
    """A part at a time, reading each once. A run that was stopped early has some steps in a last part."""
    known = dict.fromkeys(a for framework in frameworks.values() for a in framework.arguments)
    for name in set(arguments or ()) - known.keys():
        raise QuestionError(unknown("argument", name, known))
    wanted, starts = set(steps), list(frameworks)
    for table in archive.pieces("opinions", wanted):
        column = table["step"].to_numpy()
        for step in np.unique(column).tolist():
            first, end = column.searchsorted([step, step + 1])
            rows, framework = table[first:end], frameworks[starts[bisect_right(starts, step) - 1]]
            present = [a for a in (framework.arguments if arguments is None else arguments) if a in framework.index]
            columns, credal, filled = [framework.index[a] for a in present], np.empty((len(present), len(rows))), 0
            # A piece at a time, since a crowd's opinions are too large to copy twice.
            for piece in rows.to_batches(VALUES_PER_CHUNK // len(framework.index) + 1):
                grid = piece["opinion"].flatten().to_numpy().reshape(-1, len(framework.index))
                credal[:, filled : filled + len(piece)] = grid.T[columns]
                filled += len(piece)
            yield Kept(step, rows["agent"].combine_chunks(), present, credal)
