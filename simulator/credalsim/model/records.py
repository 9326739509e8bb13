"""Steps as arrays, and their conversion, many at a time, into the run's tables."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from credalsim.core.arrays import Floats, Ints
from credalsim.core.assessment import Assessment
from credalsim.core.catalogue import Catalogue
from credalsim.core.contrasts import KINDS, PREDICATES, TIED, Contrasts
from credalsim.core.credal import NO_WITNESS
from credalsim.core.framework import Framework, natural_key
from credalsim.core.rationality import Audit
from credalsim.store.tables import SCHEMAS, TEXT


class Record(NamedTuple):
    step: int
    agents: int
    audit: Audit
    max_change: float
    assessment: Assessment
    kinds: Ints
    contrasts: Contrasts
    opinions: Floats | None = None
    """Present at the steps whose opinions are kept."""

    @property
    def rows(self) -> int:
        """Roughly how much it holds, in table rows."""
        held = 0 if self.opinions is None else self.opinions.size // 10
        return 50 + len(self.assessment.rank) + len(self.assessment.set_rank) + len(self.kinds) + held


def summary_columns(records: Sequence[Record]) -> dict[str, Any]:
    def mean_width(intervals: str) -> Any:
        lower, upper = (np.array([attrgetter(f"{intervals}.{end}")(r) for r in records]) for end in ("lower", "upper"))
        # Sorted, so that the order of the arguments does not change the rounding.
        return np.sort(upper - lower, axis=1).mean(axis=1)

    return {
        "step": [record.step for record in records],
        "agents": [record.agents for record in records],
        **dict(zip(Audit._fields, zip(*(record.audit for record in records), strict=True), strict=True)),
        "max_change": [record.max_change for record in records],
        "mean_width": mean_width("assessment.base"),
        "mean_strength_width": mean_width("assessment.strength"),
    }


class Tabulator:
    """Puts names to the numbers in records."""

    def __init__(self, framework: Framework, catalogue: Catalogue, agents: Sequence[str]) -> None:
        self._framework, self._catalogue = framework, catalogue
        self._agents = pa.array(agents, TEXT)
        self._arguments = pa.array(framework.arguments, TEXT)

    def tables(self, records: Sequence[Record]) -> dict[str, pa.Table]:
        def column(path: str) -> Any:
            return np.concatenate(list(map(attrgetter(path), records)))

        steps = np.array([record.step for record in records])
        columns = {
            "arguments": self._argument_columns(steps, lambda path: column(f"assessment.{path}")),
            "extensions": self._extension_columns(steps, lambda path: column(f"assessment.{path}")),
            "explanations": self._explanation_columns(steps.repeat([len(r.kinds) for r in records]), column),
            "summary": summary_columns(records),
        }
        if steps[0] == 0:
            members = self._catalogue.members
            listed = [sorted(arguments, key=self._id_keys.__getitem__) for arguments in members.values()]
            columns["members"] = {"step": [0] * len(members), "extension": list(members), "members": listed}
        tables = {name: pa.table(table, SCHEMAS[name]) for name, table in columns.items()}
        if kept := {record.step: record.opinions for record in records if record.opinions is not None}:
            tables["opinions"] = self.opinions(kept)
        return tables

    def opinions(self, by_step: Mapping[int, Floats]) -> pa.Table:
        """The table shares the arrays' memory."""
        agents, arguments = len(self._agents), len(self._arguments)
        starts = pa.array(np.arange(0, agents * arguments + 1, arguments, dtype=np.int32))
        columns = [
            np.repeat(list(by_step), agents),
            pa.chunked_array([self._agents] * len(by_step)),
            pa.chunked_array([pa.ListArray.from_arrays(starts, values.ravel()) for values in by_step.values()]),
        ]
        return pa.Table.from_arrays(columns, schema=SCHEMAS["opinions"])

    @cached_property
    def _id_keys(self) -> dict[str, tuple[str, str]]:
        return {argument: natural_key(argument) for argument in self._framework.arguments}

    def _argument_columns(self, steps: Ints, column: Callable[[str], Any]) -> dict[str, Any]:
        each = np.tile(np.arange(len(self._arguments)), len(steps))
        columns = {
            "step": steps.repeat(len(self._arguments)),
            "argument": self._arguments.take(each),
            "status": _named(list(self._framework.status.values()), each),
            **{name: column(name) for name in ("mean", "strength_mean", "rank", "mean_rank")},
            **{name: column(f"scores.{name}") for name in ("prec", "loca", "comb")},
        }
        for prefix, intervals in (("", "base"), ("strength_", "strength")):
            for end in ("lower", "upper"):
                columns[f"{prefix}{end}"] = column(f"{intervals}.{end}")
                columns[f"{prefix}{end}_witness"] = self._agents.take(column(f"{intervals}.{end}_witness"))
        return columns

    def _extension_columns(self, steps: Ints, column: Callable[[str], Any]) -> dict[str, Any]:
        catalogue = self._catalogue
        each = np.tile(np.arange(len(catalogue.labels)), len(steps))
        columns = {
            "step": steps.repeat(len(catalogue.labels)),
            "semantics": _named(catalogue.semantics, each),
            "extension": _named(catalogue.labels, each),
            "size": np.array([len(catalogue.members[label]) for label in catalogue.labels], np.int64)[each],
            "rank": column("set_rank"),
            **{name: column(f"sets.{name}") for name in ("lower", "upper", "log_lower", "log_upper")},
        }
        for name in ("lower_witness", "upper_witness"):
            rows = column(f"sets.{name}")
            columns[name] = self._agents.take(pa.array(rows, mask=rows == NO_WITNESS))
        return columns

    def _explanation_columns(self, steps: Ints, column: Callable[[str], Any]) -> dict[str, Any]:
        reasons = column("contrasts.reason")
        return {
            "step": steps,
            "kind": _named(KINDS, column("kinds")),
            "argument": self._arguments.take(column("contrasts.argument")),
            "other": self._arguments.take(column("contrasts.other")),
            "reason": _named(PREDICATES, reasons),
            "ahead": self._arguments.take(pa.array(column("contrasts.ahead"), mask=reasons == TIED)),
        }


def _named(names: Sequence[str], numbers: Ints) -> pa.Array:
    return pa.array(names, TEXT).take(numbers)
