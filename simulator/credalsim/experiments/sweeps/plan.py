"""A sweep file, read into its points. Every one of them is checked before anything runs."""

import secrets
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from credalsim._kernels.arrays import Floats
from credalsim.deadline import Deadline
from credalsim.errors import CredalsimWarning, InputError, Problem, unknown
from credalsim.experiments.sweeps.axes import Axis, Range, ValueList, read_axis
from credalsim.experiments.sweeps.designs import Grid, Morris, Sampled
from credalsim.experiments.sweeps.identity import canonical, digest, label, respelled
from credalsim.experiments.sweeps.keys import SweepFile, check_keys, read_keep
from credalsim.experiments.sweeps.outputs import Keep
from credalsim.experiments.sweeps.template import Point, RecordedFiles, ScenarioTemplate
from credalsim.io.checker import Checker
from credalsim.io.document import Document, read_yaml
from credalsim.io.files import Files
from credalsim.scenario.bundled import bundled_scenarios, bundled_sweeps
from credalsim.scenario.code import Code, load_code
from credalsim.scenario.fingerprints import UNSURE, fingerprint, fingerprints
from credalsim.scenario.sources import locate_scenario
from credalsim.scenario.streams import replicate_seed, stream_seed
from credalsim.words import listed

SweepSource = Mapping[str, Any] | str | PathLike[str]

FAULTY_POINTS_SHOWN = 10


def point_key(point: Point) -> str:
    """What a point is known by in a saved sweep."""
    return digest(sorted(canonical(point).items()))


@dataclass(frozen=True)
class Plan:
    """A sweep that has been read and checked, with all its points."""

    file: SweepFile
    template: ScenarioTemplate
    files: RecordedFiles
    keep: Keep
    seed: int
    points: Mapping[str, Point]
    """By key, each once."""
    design_keys: list[str]
    """The key of each row of the design, which may repeat."""
    shares: Floats | None
    given: Mapping[str, Any]
    """The keys that made the points."""
    code: dict[str, str] = field(default_factory=dict)
    """The fingerprints of the user's code, where the values above do not hold them."""

    @property
    def runs(self) -> int:
        """How many runs there are in all."""
        return len(self.points) * self.file.replicates


def read_plan(source: SweepSource, earlier_seed: int | None = None) -> Plan:
    """Read and check a sweep. With no seed it takes the scenario's, or else `earlier_seed`, or draws one."""
    document, folder = _locate(source)
    if not isinstance(document.data, Mapping):
        raise InputError(Problem(document.source, "a sweep is a mapping with the keys `scenario` and `vary`"))
    if "scenario" not in document.data and "agents" in document.data:
        raise InputError(Problem(document.source, "this is a scenario; a sweep names it, with `scenario:` and `vary:`"))
    own_files = RecordedFiles(folder)
    checker = Checker(document, own_files)
    file, failed = checker.block(SweepFile, document.data, ())
    keep = read_keep(file.keep, checker)
    axes = {path: axis for path, given in file.vary.items() if (axis := checker.read(read_axis, given, ("vary", path)))}
    check_keys(file, failed, axes, checker)
    with checker.collecting():
        scenario, scenario_folder = _locate_scenario(file.scenario, folder, checker)
    if checker.failed:
        raise checker.error()

    seed = file.seed if file.seed is not None else _fallback_seed(earlier_seed, scenario)
    design_seed = stream_seed(seed, "design") % 2**32
    shares = None if isinstance(file.design, Grid) else file.design.shares(len(axes), design_seed)
    vary = {path: axis if isinstance(axis, Range) else axis.options for path, axis in axes.items()}
    given = canonical({"set": file.set, "points": file.points, "vary": vary}, read_numbers=False)
    files = RecordedFiles(scenario_folder)
    files.modules |= own_files.modules
    file, axes = _in_usual_spelling(file, axes, shares, ScenarioTemplate(scenario, file.set), files)
    _check_values(file, axes, shares, checker)
    points: dict[str, Point] = {}
    design_keys = []
    for point in _points(file, axes, shares):
        design_keys.append(point_key(point))
        points.setdefault(design_keys[-1], point)
    plan = Plan(file, ScenarioTemplate(scenario, file.set), files, keep, seed, points, design_keys, shares, given)
    codes = [*_check_points(plan, checker), *filter(None, [keep.function])]
    # An object's fingerprint is in the scenario or the point that holds it, so that another one is another point.
    return replace(plan, code=fingerprints(c for c in codes if not callable(c) or fingerprint(c).startswith(UNSURE)))


def _in_usual_spelling(
    file: SweepFile, axes: Mapping[str, Axis], shares: Floats | None, template: ScenarioTemplate, files: Files
) -> tuple[SweepFile, dict[str, Axis]]:
    """So that 0.10 and 10% are one point where they are numbers, and 1.1 and 1.10 are two where they are ids."""
    first = next(_points(file, axes, shares))
    varied = {path: first[path] for path in axes}

    def usual(keys: Point, others: Point) -> Point:
        return {path: template.in_usual_spelling(value, path, others, files) for path, value in keys.items()}

    changes = {"set": usual(file.set, first), "points": [usual(point, varied | point) for point in file.points]}
    lists = {path: axis.options for path, axis in axes.items() if isinstance(axis, ValueList)}
    usual_lists = {path: ValueList([usual({path: value}, first)[path] for value in lists[path]]) for path in lists}
    return file.model_copy(update=changes), {**axes, **usual_lists}


def _check_values(file: SweepFile, axes: Mapping[str, Axis], shares: Floats | None, checker: Checker) -> None:
    """That none is listed twice, and that the design runs each."""
    if len(set(map(point_key, file.points))) < len(file.points):
        checker.fault(("points",), "a point is listed twice; `replicates` repeats them")
    for column, (path, axis) in enumerate(axes.items()):
        if isinstance(axis, Range):
            continue
        if repeats := axis.repeats():
            cause = f"{label(canonical(repeats[0]))} is listed twice; if that is a decimal comma, use a point"
            checker.fault(("vary", path), cause)
        elif isinstance(file.design, Sampled) and shares is not None and (missed := axis.missed(shares[:, column])):
            never = f"the design never runs {listed([label(canonical(value)) for value in missed])}"
            if isinstance(file.design, Morris):
                checker.fault(("vary", path), f"{never}; {file.design.advice(len(axis.options))}")
            else:
                warnings.warn(f"of {path}, {never}; raise `samples`", CredalsimWarning, stacklevel=2)
    if checker.failed:
        raise checker.error()


def _locate(source: SweepSource) -> tuple[Document, Path]:
    if isinstance(source, Mapping):
        return Document(source), Path()
    path, bundled = Path(source).expanduser(), bundled_sweeps()
    if not path.is_file():
        if str(source) not in bundled:
            cause = f"there is no such file, and it is an {unknown('bundled sweep', str(source), bundled)}"
            raise InputError(Problem(str(source), cause))
        path = bundled[str(source)]
    return read_yaml(path, str(source)), path.parent


def _locate_scenario(given: Any, folder: Path, checker: Checker) -> tuple[Document, Path]:
    if given is None:
        raise InputError(Problem(checker.place(("scenario",)), "this key is required"))
    if isinstance(given, str | PathLike):
        path = Files(folder).locate(str(given))
        return locate_scenario(str(given) if str(given) in bundled_scenarios() and not path.is_file() else path)
    return locate_scenario(given)[0], folder


def _fallback_seed(earlier: int | None, scenario: Document) -> int:
    own = respelled(canonical(scenario.data.get("seed"))) if isinstance(scenario.data, Mapping) else None
    if isinstance(own, int):
        return own
    return secrets.randbits(32) if earlier is None else earlier


def _points(file: SweepFile, axes: Mapping[str, Axis], shares: Floats | None) -> Iterator[Point]:
    if shares is None:
        for point, *chosen in product(file.points or [{}], *(axis.levels() for axis in axes.values())):
            yield {**point, **dict(zip(axes, chosen, strict=True))}
    else:
        for row in shares.tolist():
            yield {path: axis.at(share) for (path, axis), share in zip(axes.items(), row, strict=True)}


def _check_points(plan: Plan, checker: Checker) -> list[Code]:
    """Each is loaded with the first replicate's seed. A problem is told once, with the first point that has it.

    Returns the user's code that the points use.
    """
    codes: dict[int, Code] = {}
    problems: dict[Problem, Point] = {}
    lacking_everywhere: dict[str, str] | None = None
    faulty = 0
    deadline, seed = Deadline("the check of every point", unit="points"), replicate_seed(plan.seed, 0)
    for point in plan.points.values():
        try:
            with warnings.catch_warnings():
                if deadline.found:
                    warnings.simplefilter("ignore", CredalsimWarning)
                scenario = plan.template.at(point, seed, plan.files)
            lacking = plan.keep.names_not_in(scenario)
            codes |= {id(load_code(code)): code for code in scenario.code}
            so_far = lacking if lacking_everywhere is None else lacking_everywhere
            lacking_everywhere = {name: lacking[name] for name in so_far if name in lacking}
        except InputError as error:
            problems = problems | {problem: point for problem in error.problems if problem not in problems}
            faulty += 1
            if faulty == FAULTY_POINTS_SHOWN:
                break
        deadline.found += 1
        deadline.check()
    for (place, cause), point in problems.items():
        where = ", ".join(f"{path}={label(canonical(value))}" for path, value in point.items())
        checker.problems.append(Problem(place, f"{cause} (at the point {where})" if where else cause))
    checker.faults((("keep",), cause) for cause in (lacking_everywhere or {}).values())
    if checker.failed:
        raise checker.error()
    return list(codes.values())
