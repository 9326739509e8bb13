"""Steps as arrays, and their conversion, many at a time, into the run's tables."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from credalsim._kernels.arrays import TOLERANCE, Floats, Ints
from credalsim.argumentation.catalogue import Acceptance, Catalogue
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods
from credalsim.credal.assessment import Assessment, Bounds
from credalsim.credal.density import BINS, Counts
from credalsim.credal.explanation.contrasts import KINDS, PREDICATES, TIED, Contrasts
from credalsim.credal.measures import Shape
from credalsim.credal.ranking import UNRANKED
from credalsim.credal.rationality import TOTALS, Audit
from credalsim.credal.tails import NO_WITNESS
from credalsim.results.tables import INT, SCHEMAS, TEXT

Columns = dict[str, Any]
SET_NUMBERS = ("lower", "upper", "mean", "log_lower", "log_upper", "log_mean", "holders")


class Record(NamedTuple):
    step: int
    segment: "Segment"
    happenings: Sequence[tuple[str, str]]
    audit: Audit
    shape: Shape
    rank_stability: float
    assessment: Assessment
    kinds: Ints
    contrasts: Contrasts
    answers: Sequence[Mapping[str, Any]] = ()
    opinions: Floats | None = None
    """Present at the steps whose opinions are kept."""
    density: Counts | None = None
    """Present at some of the other steps."""

    @property
    def rows(self) -> int:
        """Roughly how much it holds, in table rows."""
        held = 0 if self.opinions is None else self.opinions.size // 10
        bounded = len(self.assessment.rank) + len(self.assessment.set_rank)
        return (50 + bounded) * (1 + len(self.assessment.groups)) + len(self.kinds) + held + 50 * len(self.answers)


def tabulate(records: Iterable[Record]) -> dict[str, pa.Table]:
    by_segment = [segment.tables(list(own)) for segment, own in groupby(records, key=attrgetter("segment"))]
    names = [name for name in SCHEMAS if any(name in tables for tables in by_segment)]
    return {name: pa.concat_tables(tables[name] for tables in by_segment if name in tables) for name in names}


class Segment:
    """Steps with the same arguments and agents. It puts names to the numbers in their records."""

    def __init__(
        self,
        first_step: int,
        framework: Framework,
        elicited: Mapping[str, Likelihoods],
        catalogue: Catalogue,
        new_labels: Sequence[str],
        agents: Sequence[str],
        groups: Mapping[str, slice],
        truth: Mapping[str, float],
    ) -> None:
        self._first_step, self._framework, self._elicited = first_step, framework, elicited
        self.catalogue, self._new_labels, self._groups = catalogue, new_labels, groups
        self._agents, self._arguments = pa.array(agents, TEXT), pa.array(framework.arguments, TEXT)
        self._judged = [column for argument, column in framework.index.items() if argument in truth]
        self._truth = np.array([truth[framework.arguments[column]] for column in self._judged])

    def tables(self, records: Sequence[Record]) -> dict[str, pa.Table]:
        steps, assessments = np.array([record.step for record in records]), [record.assessment for record in records]
        overall = [assessment.overall for assessment in assessments]
        columns = {
            "arguments": self._argument_bounds(steps, overall) | self._argument_standing(records),
            "extensions": self._set_bounds(steps, overall) | {"rank": _ranks(assessments, "set_rank")},
            "explanations": self._explanations(steps, records),
            "summary": self.summary(records),
        }
        if self._groups:
            bounds = [group for assessment in assessments for group in assessment.groups]
            each = np.tile(np.arange(len(self._groups)), len(steps))
            for name, build in (("group_arguments", self._argument_bounds), ("group_extensions", self._set_bounds)):
                table = columns[name] = build(steps.repeat(len(self._groups)), bounds)
                table["group"] = _named(list(self._groups), each.repeat(len(table["step"]) // len(each)))
        if happenings := [(record.step, *happening) for record in records for happening in record.happenings]:
            columns["events"] = _columns(SCHEMAS["events"].names, happenings)
        if steps[0] == self._first_step:
            columns |= self._introduction()
        tables = {name: pa.table(table, SCHEMAS[name]) for name, table in columns.items()}
        if answers := [answer for record in records for answer in record.answers]:
            tables["answers"] = pa.Table.from_pylist(answers, SCHEMAS["answers"])
        if kept := {record.step: record.opinions for record in records if record.opinions is not None}:
            tables["opinions"] = self.opinions(kept)
        if counted := {record.step: record.density for record in records if record.density is not None}:
            tables["densities"] = self.densities(counted)
        return tables

    def densities(self, by_step: Mapping[int, Counts]) -> pa.Table:
        columns = {
            "step": np.repeat(list(by_step), len(self._arguments)),
            "argument": pa.concat_arrays([self._arguments] * len(by_step)),
            "agents": pa.FixedSizeListArray.from_arrays(np.concatenate(list(by_step.values())).ravel(), BINS),
        }
        return pa.table(columns, SCHEMAS["densities"])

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

    def summary(self, records: Sequence[Record]) -> Columns:
        def grid(path: str) -> Any:
            return _joined(records, path).reshape(len(records), -1)

        lower, upper = (grid(f"assessment.overall.base.{end}") for end in ("lower", "upper"))
        strength_width = grid("assessment.overall.strength.upper") - grid("assessment.overall.strength.lower")
        judged, truth = self._judged, self._truth
        errors, spread = grid("assessment.overall.base.mean")[:, judged] - truth, grid("shape.spread")[:, judged]
        covered = (lower[:, judged] - TOLERANCE <= truth) & (truth <= upper[:, judged] + TOLERANCE)
        return {
            "step": [record.step for record in records],
            "agents": [len(self._agents)] * len(records),
            "arguments": [len(self._arguments)] * len(records),
            **_columns(Audit._fields[:TOTALS], [record.audit for record in records]),
            "max_change": grid("shape.change").max(axis=1),
            "mean_width": _row_means(upper - lower),
            "mean_strength_width": _row_means(strength_width),
            **{name: _row_means(grid(f"shape.{name}")) for name in ("spread", "clusters", "polarisation")},
            "rank_stability": [record.rank_stability for record in records],
            "brier": _row_means(errors**2 + spread**2),
            "coverage": _row_means(np.where(np.isnan(errors), np.nan, covered)),
        }

    def _introduction(self) -> dict[str, Columns]:
        step, labels, framework = self._first_step, self._new_labels, self._framework
        place = dict(zip(framework.arguments, framework.id_order.tolist(), strict=True))
        members = [sorted(self.catalogue.members[label], key=place.__getitem__) for label in labels]
        accepted = [row for solution in self.catalogue.solutions.values() for row in solution.acceptance]
        return {
            "members": {"step": [step] * len(labels), "extension": labels, "members": members},
            "frameworks": {
                "step": [step],
                "framework": [json.dumps(framework.to_dict())],
                "elicited": [list(self._elicited)],
            },
            "acceptance": {"step": [step] * len(accepted), **_columns(Acceptance._fields, accepted)},
            "likelihoods": {
                "step": [step] * len(self._elicited),
                "argument": list(self._elicited),
                **_columns(Likelihoods._fields, self._elicited.values()),
            },
        }

    def _argument_bounds(self, steps: Ints, bounds: Sequence[Bounds]) -> Columns:
        holders = _joined(bounds, "base.holders")
        with np.errstate(invalid="ignore"):
            believing, doubting = (_joined(bounds, f"base.{side}_half") / holders for side in ("above", "below"))
        columns = {
            "step": steps.repeat(len(self._arguments)),
            "argument": self._arguments.take(np.tile(np.arange(len(self._arguments)), len(steps))),
            "holders": holders,
            "believing": believing,
            "doubting": doubting,
            "unconverged": holders - _joined(bounds, "strength.holders"),
        }
        for prefix, intervals in (("", "base"), ("strength_", "strength")):
            columns[f"{prefix}mean"] = _joined(bounds, f"{intervals}.mean")
            for end in ("lower", "upper"):
                columns[f"{prefix}{end}"] = _joined(bounds, f"{intervals}.{end}")
                columns[f"{prefix}{end}_witness"] = self._witnesses(_joined(bounds, f"{intervals}.{end}_witness"))
        return columns

    def _argument_standing(self, records: Sequence[Record]) -> Columns:
        each = np.tile(np.arange(len(self._arguments)), len(records))
        return {
            "status": _named(list(self._framework.status.values()), each),
            **{name: _ranks(records, f"assessment.{name}") for name in ("rank", "mean_rank")},
            "repairs": _joined(records, "audit.repairs_by_argument"),
            **{name: _joined(records, f"assessment.scores.{name}") for name in ("prec", "loca", "comb")},
            "score": _joined(records, "assessment.scores.mean"),
            **{name: _joined(records, f"shape.{name}") for name in ("spread", "polarisation")},
            "clusters": pa.array(_joined(records, "shape.clusters"), from_pandas=True).cast(INT),
        }

    def _set_bounds(self, steps: Ints, bounds: Sequence[Bounds]) -> Columns:
        catalogue = self.catalogue
        partial = [name for name, solution in catalogue.solutions.items() if solution.is_partial]
        each = np.tile(np.arange(len(catalogue.labels)), len(steps))
        columns = {
            "step": steps.repeat(len(catalogue.labels)),
            "semantics": _named(catalogue.semantics, each),
            "extension": _named(catalogue.labels, each),
            "partial": np.array([name in partial for name in catalogue.semantics], bool)[each],
            "size": np.array([len(catalogue.members[label]) for label in catalogue.labels], np.int64)[each],
            **{name: _joined(bounds, f"sets.{name}") for name in SET_NUMBERS},
        }
        for name in ("lower_witness", "upper_witness"):
            columns[name] = self._witnesses(_joined(bounds, f"sets.{name}"))
        return columns

    def _witnesses(self, rows: Ints) -> pa.Array:
        return self._agents.take(_missing_at(rows, NO_WITNESS))

    def _explanations(self, steps: Ints, records: Sequence[Record]) -> Columns:
        reasons = _joined(records, "contrasts.reason")
        return {
            "step": steps.repeat([len(record.kinds) for record in records]),
            "kind": _named(KINDS, _joined(records, "kinds")),
            "argument": self._arguments.take(_joined(records, "contrasts.argument")),
            "other": self._arguments.take(_joined(records, "contrasts.other")),
            "reason": _named(PREDICATES, reasons),
            "ahead": self._arguments.take(pa.array(_joined(records, "contrasts.ahead"), mask=reasons == TIED)),
        }


def _joined(items: Sequence[Any], path: str) -> Any:
    """In Arrow's memory, which is kept for reuse. NumPy's would be fresh pages, which cost more than the copying."""
    pieces = list(map(attrgetter(path), items))
    room = pa.allocate_buffer(sum(map(len, pieces)) * pieces[0].itemsize)
    return np.concatenate(pieces, out=np.frombuffer(room, pieces[0].dtype))


def _columns(names: Sequence[str], rows: Collection[Sequence[Any]]) -> Columns:
    return {name: [row[position] for row in rows] for position, name in enumerate(names)}


def _missing_at(values: Ints, marker: int) -> pa.Array:
    return pa.array(values, mask=values == marker)


def _ranks(items: Sequence[Any], path: str) -> pa.Array:
    return _missing_at(_joined(items, path), UNRANKED)


def _named(names: Sequence[str], numbers: Ints) -> pa.Array:
    return pa.array(names, TEXT).take(numbers)


def _row_means(grid: Any) -> Any:
    """Of the values that are there. Sorted first, so that the order of the arguments does not change the rounding."""
    if not grid.size:
        return np.full(len(grid), np.nan)
    # NaN sorts last, so the running total before the first one is the sum. With nothing there, it is NaN too.
    totals, counts = np.sort(grid, axis=1).cumsum(axis=1), (grid == grid).sum(axis=1)
    return totals[np.arange(len(grid)), counts - 1] / counts
