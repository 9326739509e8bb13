"""Who heard whom at a step, from a run's log of changes, or else from its scenario."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credalsim._kernels.arrays import Floats, Ints
from credalsim.errors import QuestionError
from credalsim.io.files import Files
from credalsim.io.manifest import installed_versions
from credalsim.results.archive import Archive
from credalsim.results.folder import FolderArchive
from credalsim.rules.tie_lists import pairs_at_tables
from credalsim.scenario.agents.listed_ties import ID_BITS, ListedTies, last_of_each
from credalsim.scenario.agents.network import Tables, first_ties
from credalsim.scenario.agents.topologies import Topology
from credalsim.scenario.dynamics.events import Arrival, Departure, in_time_order
from credalsim.scenario.loader import build_scenario
from credalsim.scenario.saved import saved_document
from credalsim.scenario.scenario import Scenario

NOT_ABOUT_AGENTS = ("set", "add-ties", "cut-ties")


class StepNetwork(NamedTuple):
    """The agents present, and either each one's table or the ties between their rows. A plenary is one table."""

    names: list[str]
    tables: Ints | None
    listed: ListedTies | None


def network_at(archive: Archive, spec: Scenario, step: int) -> StepNetwork:
    """As it was in that step's revision."""
    read = _from_log if "network_changes" in archive.manifest.tables else _from_scenario
    present, tables, listed = read(archive, spec, step)
    if listed is not None:
        kept = listed.are_among(present, len(spec.everyone))
        listed = ListedTies(present.searchsorted(listed.pairs[kept]), listed.weights[kept], listed.directed)
    elif tables is None:
        tables = np.zeros(len(present), np.int64)
    return StepNetwork([spec.everyone.names[agent] for agent in present.tolist()], tables, listed)


def tie_table(network: StepNetwork, limit: int) -> pd.DataFrame:
    """A row for each direction, in order of target and then of source."""
    weights: Floats
    if network.listed is None:
        assert network.tables is not None
        sizes = np.bincount(network.tables)
        if (count := int(sizes @ (sizes - 1)) // 2) > limit:
            cause = f"{sizes.max():,} agents all hear each other at this step, and there are {count:,} ties"
            raise QuestionError(f"{cause}; the run's `limits.ties` is {limit:,}")
        pairs = pairs_at_tables(network.tables)
        weights = np.ones(len(pairs))
    else:
        pairs, weights = network.listed.pairs, network.listed.weights
        if not network.listed.directed:
            between = pairs[:, 0] != pairs[:, 1]
            pairs, weights = np.concatenate([pairs, pairs[between, ::-1]]), np.concatenate([weights, weights[between]])
        order = np.lexsort(pairs.T)
        pairs, weights = pairs[order], weights[order]
    names = pa.array(network.names, pa.string())
    table = pa.table({"source": names.take(pairs[:, 0]), "target": names.take(pairs[:, 1]), "weight": weights})
    frame: pd.DataFrame = table.to_pandas()
    return frame


def scenario_without_code(archive: Archive) -> Scenario:
    """Enough of the scenario for its agents and its network. A saved one is read without its rules and strength."""
    if not isinstance(archive, FolderArchive) or "scenario" in vars(archive):
        return archive.scenario

    def without_rule(keys: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in keys.items() if key != "rule"}

    keys = {**without_rule(archive.resolved), "strength": {"kind": "bayes"}}
    keys["agents"] = {name: without_rule(group) for name, group in keys["agents"].items()}
    keys["events"] = [without_rule(e) for e in archive.resolved["events"] if e["kind"] not in NOT_ABOUT_AGENTS]
    return build_scenario(saved_document(archive.folder, archive.manifest, keys), Files(archive.folder), {})


def _from_log(archive: Archive, spec: Scenario, step: int) -> tuple[Ints, Ints | None, ListedTies | None]:
    log = archive.read("network_changes", range(step + 1))

    def joined(column: str, rows: pa.Table = log) -> Any:
        return pc.list_flatten(rows[column]).to_numpy()

    changes = np.bincount(joined("joined_or_left"), minlength=len(spec.everyone))
    changes[: len(spec.population)] += 1
    present, kind = np.flatnonzero(changes % 2), log["kind"][-1].as_py()
    if kind == "complete":
        return present, None, None
    if kind == "tables":
        return present, joined("tables", log.slice(len(log) - 1)).astype(np.int64), None
    codes, weights = joined("ties"), joined("weights")
    if (checksum := log["checksum"][0].as_py()) is not None:
        first = first_ties(spec.network, spec.population, archive.manifest.seed)
        if first is None or first.checksum != checksum:
            raise _made_differently(archive)
        codes, weights = np.concatenate([first.codes(first.pairs), codes]), np.concatenate([first.weights, weights])
    latest = last_of_each(codes)
    latest = latest[~np.isnan(weights[latest])]
    pairs = np.column_stack(np.divmod(codes[latest], 1 << ID_BITS))
    return present, None, ListedTies(pairs, weights[latest], kind == "directed")


def _from_scenario(archive: Archive, spec: Scenario, step: int) -> tuple[Ints, None, ListedTies | None]:
    """For an evaluation, and for a run from before there was a log, when only joining and leaving changed the ties."""
    manifest = archive.manifest
    if isinstance(spec.network, Tables) or (step and manifest.format_version >= 3 and _may_change(archive)):
        raise QuestionError("this run did not log its network, which changes; `credalsim.run` does")
    if isinstance(spec.network, Topology) and manifest.versions.get("networkx") != installed_versions()["networkx"]:
        raise _made_differently(archive)
    present, listed = np.arange(len(spec.population)), first_ties(spec.network, spec.population, manifest.seed)
    for event in in_time_order([event for event in spec.events if event.step <= step]):
        if isinstance(event.outcome, Arrival):
            if listed is not None:
                listed = listed.with_newcomers(event.outcome.group, present, manifest.seed)
            present = np.concatenate([present, np.array(event.outcome.group.agent_ids, np.int64)])
        elif isinstance(event.outcome, Departure):
            present = np.setdiff1d(present, event.outcome.agent_ids)
    if manifest.edited and archive.read("summary", [step])["agents"].to_pylist() != [len(present)]:
        raise QuestionError("agents were removed from Python in this run, which did not log its network")
    return present, None, listed


def _may_change(archive: Archive) -> bool:
    events = archive.resolved["events"]
    is_set = any(key.startswith("network") for event in events for key in event.get("values", ()))
    return is_set or "rewire" in archive.resolved["network"] or any("ties" in event for event in events)


def _made_differently(archive: Archive) -> QuestionError:
    version = archive.manifest.versions.get("networkx")
    return QuestionError(f"this run's network was generated and not saved; making it again needs networkx {version}")
