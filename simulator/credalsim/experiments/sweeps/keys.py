"""The keys of a sweep file, and what can be checked of them before its scenario is read."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from credalsim.experiments.sweeps.axes import MOST_POINTS, Axis, Range
from credalsim.experiments.sweeps.designs import Design, Grid, read_design
from credalsim.experiments.sweeps.outputs import Keep
from credalsim.io import values
from credalsim.io.blocks import Block, Count, Positive, read_with
from credalsim.io.checker import Checker
from credalsim.scenario.code import load_code, read_code

MOST_REPLICATES = 10_000_000


class SweepFile(Block):
    """The keys of a sweep file."""

    name: str = "sweep"
    description: str = ""
    scenario: Any = None
    set: dict[str, Any] = {}
    vary: dict[str, Any] = {}
    points: list[dict[str, Any]] = []
    design: Annotated[Design, BeforeValidator(read_design)] = Grid()
    replicates: Positive = 1
    seed: Count | None = None
    keep: Any = {}
    show: Annotated[list[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)] = []
    seconds_per_run: Annotated[float, read_with(values.number, low=0.001, high=1e7)] | None = None

    @property
    def paths(self) -> list[str]:
        """The scenario's keys that differ between points."""
        return list(dict.fromkeys([*(path for point in self.points for path in point), *self.vary]))


def read_keep(given: Any, checker: Checker) -> Keep:
    """Read `keep`, and load any function that it names. Mistakes go to the checker."""
    if isinstance(given, str):
        word = checker.read(lambda text: values.keyword(text, "setting", ("final", "trajectories")), given, ("keep",))
        given = {"trajectories": word == "trajectories"}
    keep, _ = checker.block(Keep, given, ("keep",))
    with checker.collecting():
        if keep.function is not None:
            keep = keep.model_copy(update={"function": read_code(keep.function, ("keep", "function"), checker)})
            checker.read(load_code, keep.function, ("keep", "function"))
    return keep


def check_keys(file: SweepFile, failed: set[str], axes: Mapping[str, Axis], checker: Checker) -> None:
    """Check the keys against each other. `failed` has those that were faulty by themselves."""
    if "seed" in {*file.paths, *file.set}:
        checker.fault((), "each replicate has its own seed; set `replicates`, and the sweep's `seed`")
    in_points = {path for point in file.points for path in point}
    for path in sorted((file.set.keys() & file.paths) | (file.vary.keys() & in_points)):
        checker.fault((), f"{path} is given twice, among `set`, `vary` and `points`")
    if file.replicates > MOST_REPLICATES:
        checker.fault(("replicates",), f"a sweep can have at most {MOST_REPLICATES:,} replicates")
    if "design" in failed:
        return
    if isinstance(file.design, Grid):
        size = max(len(file.points), 1)
        for path, axis in axes.items():
            size *= len(checker.read(lambda axis: axis.levels(), axis, ("vary", path)) or ())
    else:
        size = file.design.size(len(axes))
        if file.points or not file.vary:
            checker.fault(("design",), f"a {file.design.kind} design samples `vary`, and takes no `points`")
        for path, axis in axes.items():
            if isinstance(axis, Range) and axis.count:
                checker.fault(("vary", path), "only a grid takes a `count`")
    if size > MOST_POINTS:
        cause = f"that is {size:,} points, and a sweep can have {MOST_POINTS:,}"
        checker.fault((), f"{cause}; split it, or sample it with a `design`")
