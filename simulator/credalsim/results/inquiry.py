"""Putting one step of a finished run together again, so that it can be questioned."""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim._kernels.compiled import VALUES_PER_CHUNK, chunks
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods
from credalsim.credal.explanation.questions import Interlude, StepResults
from credalsim.credal.orders import dominates, unanimously_above
from credalsim.credal.snapshot import Snapshot
from credalsim.errors import QuestionError
from credalsim.results.archive import Archive
from credalsim.results.crowd import kept_opinions

ORDERS = ("dominates", "unanimously_above")


def segment_at(archive: Archive, step: int) -> dict[str, Any]:
    segments = archive.read("frameworks")
    row = int(segments["step"].to_numpy().searchsorted(step, side="right")) - 1
    return dict(segments.slice(row, 1).to_pylist()[0])


def opinions_at(archive: Archive, framework: Framework, step: int) -> tuple[Any, Floats]:
    """The agents' names, and arguments x agents."""
    if step not in archive.manifest.opinion_steps:
        nearest = sorted(sorted(archive.manifest.opinion_steps, key=lambda kept: abs(kept - step))[:2])
        raise QuestionError(
            f"the opinions at step {step} were not kept (nearest kept: {', '.join(map(str, nearest))}); "
            "run with `keep_opinions: all` to keep every step"
        )
    (kept,) = kept_opinions(archive, {step: framework}, None, [step])
    return kept.agents, kept.credal


def snapshot_at(archive: Archive, step: int) -> Snapshot | str:
    """Or why there is none."""
    segment = segment_at(archive, step)
    held = archive.read("likelihoods", [segment["step"]]).to_pylist()
    elicited = {row["argument"]: Likelihoods(*(np.array(row[key]) for key in Likelihoods._fields)) for row in held}
    if len(elicited) < len(segment["elicited"]):
        return "the run was saved without its agents' likelihoods; run it again"
    framework, dependence = Framework(**json.loads(segment["framework"])), archive.resolved["dependence"]
    try:
        (agents, credal), strength = opinions_at(archive, framework, step), archive.strength()
    except QuestionError as error:
        return str(error)
    return Snapshot(framework, agents.to_pylist(), credal, elicited, strength.prepare, dependence, archive.bounding)


def results_at(archive: Archive, step: int, members: Any, snapshot: Snapshot | str | None) -> StepResults:
    arguments, extensions = (archive.read(name, [step]).to_pylist() for name in ("arguments", "extensions"))
    segment, agents = segment_at(archive, step), archive.read("summary", [step])["agents"][0].as_py()
    texts = json.loads(segment["framework"])["arguments"]
    setting = archive.resolved["rank_by"], segment["elicited"], archive.bounding, agents, texts
    return StepResults(step, arguments, extensions, members, *setting, snapshot)


def interlude(archive: Archive, argument: str, earlier: StepResults, step: int) -> Interlude:
    steps = range(earlier.step + 1, step + 1)
    events = archive.read("events", steps).to_pydict()
    repairs = pc.sum(archive.read("summary", steps)["repairs"]).as_py() or 0
    own = pc.sum(archive.read("arguments", steps, argument=[argument])["repairs"]).as_py()
    return Interlude(earlier.ranking, list(zip(events["step"], events["description"], strict=True)), repairs, own)


def _orders(table: pd.DataFrame, snapshot: Snapshot | str, rows: Ints) -> dict[str, Flags]:
    found = {"dominates": dominates(table["strength_lower"].to_numpy(), table["strength_upper"].to_numpy(), rows)}
    return found | (
        {"unanimously_above": unanimously_above(snapshot.strengths, rows)} if isinstance(snapshot, Snapshot) else {}
    )


def with_order_counts(table: pd.DataFrame, snapshot: Snapshot | str, rows: Ints) -> pd.DataFrame:
    """Some rows of one step's arguments, with how many others each is above in the two partial orders."""
    counts: dict[str, list[Any]] = {}
    for chunk in chunks(0, len(rows), 40 * VALUES_PER_CHUNK // len(table)):
        for name, above in _orders(table, snapshot, rows[chunk]).items():
            counts.setdefault(name, []).extend(above.sum(axis=1).tolist())
    chosen = table.iloc[rows].reset_index(drop=True)
    return chosen.assign(
        **{n: pd.Series(counts.get(n), chosen.index, "Int64").mask(chosen["rank"].isna()) for n in ORDERS}
    )


def ordered_pairs(table: pd.DataFrame, snapshot: Snapshot | str) -> pd.DataFrame:
    found = _orders(table, snapshot, np.arange(len(table)))
    above, below = np.nonzero(np.logical_or.reduce(list(found.values())))
    names = table["argument"].to_numpy()
    pairs = pd.DataFrame({"argument": names[above], "other": names[below]})
    return pairs.assign(
        **{n: found[n][above, below] if n in found else pd.Series(None, pairs.index, "boolean") for n in ORDERS}
    )
