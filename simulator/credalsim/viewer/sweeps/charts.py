"""The numbers behind one measure's curves, heat maps and course over time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

import pandas as pd

from credalsim.errors import QuestionError
from credalsim.experiments.sweeps import slices
from credalsim.experiments.sweeps.results import Sweep
from credalsim.plots.parts import curves
from credalsim.results.opinions import evenly
from credalsim.viewer.sweeps.labels import Labels

MOST_CELLS_ACROSS = 30


def rounded(values: Iterable[Any]) -> list[float]:
    """To five significant digits."""
    return [float(f"{value:.5g}") for value in pd.Series(values).astype(float)]


class Charts:
    """Of a sweep's first few `paths`, with up to `most` values along a curve."""

    def __init__(self, sweep: Sweep, paths: Sequence[str], labels: Labels, most: int) -> None:
        self._sweep, self._paths, self._labels, self._most = sweep, paths, labels, most
        self._selection = sweep._select(None)

    def responses(self, means: pd.DataFrame) -> list[slices.Slice]:
        """A measure's `means` by point, against each path."""
        return [slices.response(means, self._selection, path) for path in self._paths]

    def curves(self, measure: str, responses: Sequence[slices.Slice]) -> Iterator[dict[str, Any]]:
        """One chart of each response, and one over time if the sweep kept that."""
        for found in responses:
            drawn, choice = curves.choose_curves(found.table, curves.MOST_CURVES)
            places = curves.levels(found.table["x"])
            scale = "names" if isinstance(places[0], str) else "log" if curves.is_logarithmic(places) else "linear"
            yield self._chart(found.x, f"{found.note} {choice.remark('Curves')}", scale, drawn)
        with suppress(QuestionError):
            found = self._sweep.course(measure, most=curves.MOST_COURSES)
            drawn = curves.choose_curves(found.table.rename(columns={"step": "x"}), curves.MOST_COURSES)[0]
            yield self._chart(
                "step", f"The mean of the runs, and the middle 90% of them. {found.note}", "linear", drawn
            )

    def heat_maps(self, means: pd.DataFrame) -> Iterator[dict[str, Any]]:
        """One for each pair of paths. The page swaps the axes by itself."""
        for x, y in combinations(self._paths, 2):
            found = slices.surface(means, self._selection, x, y)
            grid = curves.as_grid(found.table)
            rows, columns = (evenly(range(size), min(MOST_CELLS_ACROSS, self._most)) for size in grid.shape)
            kept = grid.iloc[rows, columns]
            left_out = f" Shown: {kept.size:,} of {grid.size:,} cells." if kept.size < grid.size else ""
            yield {
                "x": self._labels(x),
                "y": self._labels(y),
                "columns": list(map(self._labels.value, kept.columns)),
                "rows": list(map(self._labels.value, kept.index)),
                "cells": list(map(rounded, kept.to_numpy())),
                "note": self._labels(found.note) + left_out,
            }

    def _chart(self, x: str, note: str, scale: str, drawn: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
        series = []
        for name, whole in drawn.items():
            rows = whole.iloc[evenly(range(len(whole)), self._most)]
            places = list(map(self._labels, rows["x"])) if scale == "names" else rows["x"].tolist()
            numbers = {column: rounded(rows[column]) for column in ("mean", "low", "high")}
            series.append({"name": self._labels(name), "x": places, **numbers})
        if (longest := max(map(len, drawn.values()))) > self._most:
            note += f" Shown: {self._most} of {longest:,} values across."
        return {"x": self._labels(x), "note": self._labels(note).strip(), "scale": scale, "series": series}
