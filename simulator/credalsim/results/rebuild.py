"""One step of a finished run, rebuilt from its tables: for explanations, partial orders and violations."""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credalsim._kernels.arrays import VALUES_PER_CHUNK, Flags, Floats, Ints, chunks
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods
from credalsim.credal.explanation.questions import History, StepResults
from credalsim.credal.orders import dominates, unanimously_above
from credalsim.credal.rationality import violations
from credalsim.credal.snapshot import Snapshot
from credalsim.errors import QuestionError
from credalsim.results.archive import Archive
from credalsim.results.opinions import kept_opinions
from credalsim.scenario.notes import SUPPORTS_IGNORED
from credalsim.scenario.strength.keys import semantics_of

ORDERS = ("dominates", "unanimously_above")
STRENGTH_COLUMNS = ("strength_lower", "strength_upper", "strength_mean")


def segment_at(archive: Archive, step: int) -> dict[str, Any]:
    """The row of the frameworks table that holds at a step."""
    segments = archive.read("frameworks")
    row = int(segments["step"].to_numpy().searchsorted(step, side="right")) - 1
    return dict(segments.slice(row, 1).to_pylist()[0])


def framework_of(segment: dict[str, Any]) -> Framework:
    """The framework in a row of the frameworks table."""
    return Framework(**json.loads(segment["framework"]))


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
    """All that strengths were computed from at a step, or a sentence on why the run lacks it."""
    segment = segment_at(archive, step)
    logged = archive.read("likelihoods", [segment["step"]]).to_pylist()
    elicited = {row["argument"]: Likelihoods(*(np.array(row[key]) for key in Likelihoods._fields)) for row in logged}
    if len(elicited) < len(segment["elicited"]):
        return "the run was saved without its agents' likelihoods; run it again"
    framework, dependence = framework_of(segment), archive.resolved["dependence"]
    try:
        agents, credal = opinions_at(archive, framework, step)
        semantics = semantics_of(archive.strength(), archive.manifest.seed)
    except QuestionError as error:
        return str(error)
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


def strength_notes(archive: Archive) -> list[str]:
    """What a reader must know of a run's strengths: that they are estimates, or that its supports play no part."""
    if archive.resolved["strength"].get("kind") != "constellation":
        return []
    notes = list(filter(None, [archive.sampling.sentence]))
    if any(json.loads(text)["supports"] for text in archive.read("frameworks")["framework"].to_pylist()):
        notes.append(f"{SUPPORTS_IGNORED.capitalize()}.")
    return notes


def with_standard_errors(archive: Archive, table: pa.Table) -> pa.Table:
    """Add a column such as `strength_mean_se` for each column of strengths, if those are estimates."""
    if archive.sampling.samples:
        for name in filter(table.column_names.__contains__, STRENGTH_COLUMNS):
            errors = archive.sampling.standard_error(table[name].to_numpy())
            table = table.append_column(f"{name}_se", pa.array(errors))
    return table


def changes_since(archive: Archive, argument: str, earlier: StepResults, step: int) -> History:
    """The events and the repairs between an earlier step and this one."""
    steps = range(earlier.step + 1, step + 1)
    events = archive.read("events", steps).to_pydict()
    repairs = pc.sum(archive.read("summary", steps)["repairs"]).as_py() or 0
    own = pc.sum(archive.read("arguments", steps, argument=[argument])["repairs"]).as_py()
    return History(earlier.ranking, list(zip(events["step"], events["description"], strict=True)), repairs, own)


def _orders(table: pd.DataFrame, snapshot: Snapshot | str, rows: Ints) -> dict[str, Flags]:
    found = {"dominates": dominates(table["strength_lower"].to_numpy(), table["strength_upper"].to_numpy(), rows)}
    if isinstance(snapshot, Snapshot):
        found["unanimously_above"] = unanimously_above(snapshot.strengths, rows)
    return found


def with_order_counts(table: pd.DataFrame, snapshot: Snapshot | str, rows: Ints) -> pd.DataFrame:
    """Some rows of one step's arguments, with how many others each is above in the two partial orders."""
    counts: dict[str, list[Any]] = {}
    for chunk in chunks(0, len(rows), 40 * VALUES_PER_CHUNK // len(table)):
        for name, above in _orders(table, snapshot, rows[chunk]).items():
            counts.setdefault(name, []).extend(above.sum(axis=1).tolist())
    chosen = table.iloc[rows].reset_index(drop=True)
    for name in ORDERS:
        chosen[name] = pd.Series(counts.get(name), chosen.index, "Int64").mask(chosen["rank"].isna())
    return chosen


def ordered_pairs(table: pd.DataFrame, snapshot: Snapshot | str) -> pd.DataFrame:
    """Each pair of one step's arguments that is in either partial order."""
    found = _orders(table, snapshot, np.arange(len(table)))
    above, below = np.nonzero(np.logical_or.reduce(list(found.values())))
    names = table["argument"].to_numpy()
    pairs = pd.DataFrame({"argument": names[above], "other": names[below]})
    for name in ORDERS:
        pairs[name] = found[name][above, below] if name in found else pd.Series(None, pairs.index, "boolean")
    return pairs


def violation_table(framework: Framework, opinions: pd.DataFrame) -> pd.DataFrame:
    """A row for each agent and attack of which it believes both ends, in the order of the agents."""
    grid, index = opinions.to_numpy(), framework.index
    found = list(violations(framework, grid.T))
    ends = np.array([[index[link.source], index[link.target]] for link, _ in found], int).reshape(-1, 2)
    rows = np.concatenate([np.empty(0, int), *(agents for _, agents in found)])
    order = rows.argsort(kind="stable")
    attackers, targets = ends.repeat([len(agents) for _, agents in found], axis=0)[order].T
    rows, ids = rows[order], opinions.columns
    table = pd.DataFrame({"agent": opinions.index[rows], "attacker": ids[attackers], "target": ids[targets]})
    return table.assign(attacker_opinion=grid[rows, attackers], target_opinion=grid[rows, targets])
