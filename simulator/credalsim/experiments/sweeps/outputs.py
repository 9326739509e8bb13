"""One run of a sweep, reduced to what the sweep keeps of it."""

import sys
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BeforeValidator

from credalsim.argumentation.catalogue import Catalogue
from credalsim.engine.options import Cache
from credalsim.errors import RuleError, unknown
from credalsim.experiments.simulating import logging_little, simulate
from credalsim.io import values
from credalsim.io.blocks import Block
from credalsim.results.tables import SCHEMAS, TEXT
from credalsim.scenario.code import code_name, load_code
from credalsim.scenario.framework_keys import ever_present
from credalsim.scenario.scenario import Scenario

MEASURES = SCHEMAS["summary"]
ARGUMENT_COLUMNS = (
    *("lower", "upper", "mean", "holders", "believing", "doubting"),
    *("strength_lower", "strength_upper", "strength_mean", "score", "rank", "mean_rank", "defended"),
    *("spread", "clusters", "polarisation"),
)
SET_COLUMNS = ("lower", "upper", "log_lower", "log_upper", "size", "rank", "mean", "holders")
LOGGED = ("arguments", "extensions", "positions")
# Past this many, or where each seed draws its own graph, shares are only in the positions table.
MOST_SHARE_COLUMNS = 100
SINGLE_EXTENSION = ("grounded", "ideal")
RESERVED = ("key", "point", "replicate", "seed", "status", "error", "partial", *MEASURES.names)


def _read_names(given: Any) -> str | list[str]:
    if isinstance(given, str) and given.strip().lower() == "all":
        return "all"
    return [values.identifier(name) for name in (given if isinstance(given, list | tuple) else [given])]


Names = Annotated[Literal["all"] | list[str], BeforeValidator(_read_names)]


class Keep(Block):
    """A sweep file's `keep` key: what is kept of each run, besides its last summary."""

    arguments: Names = []
    extensions: Names = []
    """Tracked sets' names, and semantics."""
    trajectories: bool = False
    function: Any = None

    def names_not_in(self, scenario: Scenario) -> dict[str, str]:
        """Each chosen name that the scenario lacks, with the cause in words."""
        arguments, sets = ever_present(scenario.every_framework), [*scenario.tracked, *scenario.settings.semantics]
        wanted = (("argument", self.arguments, arguments), ("tracked set or semantics", self.extensions, sets))
        return {
            f"{kind} {name}": unknown(kind, name, known)
            for kind, names, known in wanted
            for name in (names if names != "all" else ())
            if name not in known
        }


class RunOutputs(NamedTuple):
    """One run's row of the results, and its rows of the other tables."""

    row: dict[str, Any]
    tables: dict[str, pa.Table]


def run_and_keep(scenario: Scenario, keep: Keep, cache: Cache | None = None) -> RunOutputs:
    """Run a scenario, logging no more than `keep` needs."""
    if keep.function is None:
        scenario = logging_little(scenario)
    needs_every_step = keep.function is not None or keep.trajectories
    simulation = simulate(scenario, cache, only_last_step=not needs_every_step)
    run = simulation.to_run() if needs_every_step else None
    row, tables = simulation.summary(), {}
    catalogue = simulation.catalogue
    if scenario.settings.partial:
        row["partial"] = bool(catalogue.partial)
    if run is not None and keep.trajectories:
        logged = {name: run.arrow(name) for name in LOGGED}
        tables = {"summary": run.arrow("summary"), **_chosen(logged, run.members, keep)}
    elif keep.arguments or keep.extensions:
        logged = {name: simulation.latest_table(name) for name in LOGGED}
        tables = _chosen(logged, catalogue.members, keep)
    row |= _as_columns(tables, row["step"], keep, scenario, catalogue)
    if keep.function is not None:
        row |= _own_outcomes(load_code(keep.function), run, code_name(keep.function), row)
    return RunOutputs(row, tables)


def _chosen(source: Mapping[str, pa.Table], members: Mapping[str, frozenset[str]], keep: Keep) -> dict[str, pa.Table]:
    everything, tables = not keep.arguments and not keep.extensions, {}
    if everything or keep.arguments:
        table = source["arguments"]
        whole = everything or keep.arguments == "all"
        tables["arguments"] = table if whole else table.filter(pc.is_in(table["argument"], pa.array(keep.arguments)))
    if not (everything or keep.extensions):
        return tables
    for name in ("extensions", "positions"):
        table = source[name]
        if not everything and keep.extensions != "all":
            names = pc.if_else(pc.equal(table["semantics"], "tracked"), table["extension"], table["semantics"])
            table = table.filter(pc.is_in(names, pa.array(keep.extensions)))
        if name == "extensions" or len(table):
            # A label such as E1 means one set within a run, but not across runs.
            listed = pa.array([sorted(held) for held in members.values()], pa.list_(TEXT))
            places = pc.index_in(table["extension"], pa.array(list(members), TEXT))
            tables[name] = table.append_column("members", listed.take(places))
    return tables


def _as_columns(
    tables: Mapping[str, pa.Table], step: int, keep: Keep, scenario: Scenario, catalogue: Catalogue
) -> dict[str, float]:
    """The last step of what was chosen by name, as outcomes such as `rank[A]` and `set_lower[grounded]`."""

    def last_rows(name: str) -> list[dict[str, Any]]:
        return list(tables[name].filter(pc.equal(tables[name]["step"], step)).to_pylist())

    found: dict[str, float | None] = {}
    if keep.arguments:
        for row in last_rows("arguments"):
            argument = row["argument"]
            found |= {f"{column}[{argument}]": row[column] for column in ARGUMENT_COLUMNS}
            found |= {f"{verdict}[{argument}]": row["verdict"] == verdict for verdict in ("accepted", "rejected")}
    if keep.extensions:
        rows = last_rows("extensions")
        for name in scenario.settings.semantics:
            if name not in SINGLE_EXTENSION and (keep.extensions == "all" or name in keep.extensions):
                total = catalogue.solutions[name].total
                found[f"count[{name}]"] = total if total is None or total <= sys.float_info.max else np.inf
        sides = last_rows("positions") if "positions" in tables else []
        if len(sides) <= MOST_SHARE_COLUMNS and not scenario.draws_its_framework:
            for row in sides:
                if row["members"]:
                    found[f"share[{row['semantics']}: {', '.join(row['members'])}]"] = row["share"]
        for row in rows:
            if row["semantics"] in ("tracked", *SINGLE_EXTENSION):
                name = row["extension"] if row["semantics"] == "tracked" else row["semantics"]
                found |= {f"set_{column}[{name}]": row[column] for column in SET_COLUMNS}
    return {name: np.nan if value is None else float(value) for name, value in found.items()}


def _own_outcomes(function: Callable[..., Any], run: Any, name: str, taken: Mapping[str, Any]) -> dict[str, float]:
    returned = function(run)
    outcomes = dict(returned.items()) if hasattr(returned, "items") else {"outcome": returned}
    for key, value in outcomes.items():
        if not isinstance(value, Real | np.bool_):
            raise RuleError(
                f"{name} must return a number or a mapping of numbers, but {key} is {values.describe(value)}"
            )
        if key in RESERVED or key in taken:
            raise RuleError(f"{name} returns {key!r}, which is already a column of the results; choose another name")
    return {str(key): float(value) for key, value in outcomes.items()}
