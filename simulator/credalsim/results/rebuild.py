"""One step of a finished run, rebuilt from its tables."""

import json
from typing import Any

import numpy as np
import pyarrow.compute as pc

from credalsim._kernels.arrays import Floats
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods
from credalsim.credal.explanation.questions import History, StepResults
from credalsim.credal.snapshot import Snapshot
from credalsim.errors import QuestionError
from credalsim.results.archive import Archive
from credalsim.results.opinions import first_opinions, kept_opinions
from credalsim.scenario.strength.keys import semantics_of


def segment_at(archive: Archive, step: int) -> dict[str, Any]:
    """The row of the frameworks table that holds at a step."""
    segments = archive.read("frameworks")
    row = int(segments["step"].to_numpy().searchsorted(step, side="right")) - 1
    return dict(segments.slice(row, 1).to_pylist()[0])


def framework_of(segment: dict[str, Any]) -> Framework:
    """The framework in a row of the frameworks table."""
    return Framework(**json.loads(segment["framework"]))


def opinions_at(archive: Archive, framework: Framework, step: int, first: int | None = None) -> tuple[Any, Floats]:
    """The agents' names, and arguments x agents. With `first`, only so many agents if that spares reading."""
    if step not in archive.manifest.opinion_steps:
        nearest = sorted(sorted(archive.manifest.opinion_steps, key=lambda kept: abs(kept - step))[:2])
        raise QuestionError(
            f"the opinions at step {step} were not kept (nearest kept: {', '.join(map(str, nearest))}); "
            "run with `keep_opinions: all` to keep every step"
        )
    if first is None or (kept := first_opinions(archive, framework, step, first)) is None:
        (kept,) = kept_opinions(archive, {step: framework}, None, [step])
    return kept.agents, kept.credal


def snapshot_at(archive: Archive, step: int, first: int | None = None) -> Snapshot | str:
    """All that strengths were computed from at a step, or a sentence on why the run lacks it.

    `first` is as for `opinions_at`.
    """
    segment = segment_at(archive, step)
    logged = archive.read("likelihoods", [segment["step"]]).to_pylist()
    elicited = {row["argument"]: Likelihoods(*(np.array(row[key]) for key in Likelihoods._fields)) for row in logged}
    if len(elicited) < len(segment["elicited"]):
        return "the run was saved without its agents' likelihoods; run it again"
    framework, dependence = framework_of(segment), archive.resolved["dependence"]
    try:
        agents, credal = opinions_at(archive, framework, step, first)
        semantics = semantics_of(archive.strength(), archive.manifest.seed)
    except QuestionError as error:
        return str(error)
    elicited = {a: Likelihoods(*(values[: len(agents)] for values in pair)) for a, pair in elicited.items()}
    return Snapshot(framework, agents.to_pylist(), credal, elicited, semantics, dependence, archive.bounding)


def results_at(archive: Archive, step: int, members: Any, snapshot: Snapshot | str | None) -> StepResults:
    """What explanations read of a step."""
    tables = ("arguments", "extensions", "positions")
    arguments, extensions, positions = (archive.read(name, [step]).to_pylist() for name in tables)
    segment, rank_by = segment_at(archive, step), archive.resolved["rank_by"]
    agents = archive.read("summary", [step])["agents"][0].as_py()
    texts = json.loads(segment["framework"])["arguments"]
    elicited, bounding, sampling = segment["elicited"], archive.bounding, archive.sampling
    return StepResults(
        step, arguments, extensions, positions, members, rank_by, elicited, bounding, agents, texts, snapshot, sampling
    )


def changes_since(archive: Archive, argument: str, earlier: StepResults, step: int) -> History:
    """The events and the repairs between an earlier step and this one."""
    steps = range(earlier.step + 1, step + 1)
    events = archive.read("events", steps).to_pydict()
    repairs = pc.sum(archive.read("summary", steps)["repairs"]).as_py() or 0
    own = pc.sum(archive.read("arguments", steps, argument=[argument])["repairs"]).as_py()
    return History(earlier.ranking, list(zip(events["step"], events["description"], strict=True)), repairs, own)
