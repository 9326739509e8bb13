"""What a worker does: run a batch from a job that needs nothing on the worker's disk."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

import cloudpickle
import pyarrow as pa

from credalsim._kernels.threads import THREADS_ALLOWED
from credalsim.engine.options import Cache, new_cache
from credalsim.errors import CredalsimError, SweepError
from credalsim.experiments.sweeps.identity import module_digest
from credalsim.experiments.sweeps.outputs import MEASURES, Keep, RunOutputs, run_and_keep
from credalsim.experiments.sweeps.template import Point, ScenarioTemplate, TemporaryFiles
from credalsim.experiments.sweeps.time_limit import OverdueError, within
from credalsim.io.manifest import differences_from
from credalsim.results.tables import FLAG, FLOAT, INT, TEXT
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.streams import replicate_seed

# A batch is handed back at this point, done or not, so that slow runs are saved one by one.
BATCH_SECONDS, BATCH_BYTES = 1.0, 8_000_000
LABELS = pa.schema({"key": TEXT, "replicate": INT, "seed": INT, "status": TEXT, "error": TEXT})

_held = threading.local()


class SweepJob(NamedTuple):
    """All that the tasks of one sweep share."""

    template: ScenarioTemplate
    files: Mapping[str, bytes]
    keep: Keep
    seed: int
    versions: Mapping[str, str]
    modules: Mapping[str, str]
    seconds_per_run: float | None


class Task(NamedTuple):
    """One run: a replicate of a point."""

    key: str
    point: Point
    replicate: int


class Batch(NamedTuple):
    """What came of the first `done` tasks."""

    done: int
    seconds: float
    tables: dict[str, pa.Table]
    gave_up: bool
    """Whether the last was overdue, and so may still be keeping its worker busy."""


def work(job_id: str, job: bytes | None, tasks: bytes, threads: int) -> Batch | None:
    """None asks for the job, which is left out when it is large and the worker probably has it."""
    if getattr(_held, "job_id", None) != job_id:
        if job is None:
            return None
        _held.runner, _held.job_id = Runner(cloudpickle.loads(job)), job_id
    token = THREADS_ALLOWED.set(threads)
    try:
        return _held.runner.run_batch(cloudpickle.loads(tasks))  # type: ignore[no-any-return]
    finally:
        THREADS_ALLOWED.reset(token)


class Runner:
    """Runs one job's batches on one worker."""

    def __init__(self, job: SweepJob) -> None:
        if differences := differences_from(job.versions):
            raise SweepError(f"a worker would give other results: the sweep {'; '.join(differences)}")
        if changed := [name for name, content in job.modules.items() if module_digest(name) != content]:
            raise SweepError(f"a worker lacks the module {changed[0]}, or has another version; name it as FILE.py")
        self._job, self._cache = job, new_cache()
        self._latest: tuple[str, Scenario] | None = None

    def run_batch(self, tasks: Sequence[Task]) -> Batch:
        """Run as many of the tasks as fit in a batch's time and size."""
        start, size, limit, gave_up = monotonic(), 0, self._job.seconds_per_run, False
        kept: list[RunOutputs] = []
        while len(kept) < len(tasks) and monotonic() - start < BATCH_SECONDS and size < BATCH_BYTES and not gave_up:
            try:
                kept.append(within(limit, partial(self._run, tasks[len(kept)], self._cache)))
            except OverdueError:
                kept.append(failure(f"it was still running after {limit:g} s, the limit that `seconds_per_run` sets"))
                # That run may yet write to the arrays in its cache.
                self._cache, gave_up = new_cache(), True
            except (Exception, SystemExit) as error:
                cause = str(error) if isinstance(error, CredalsimError) else f"{type(error).__name__}: {error}"
                kept.append(failure(cause))
            size += sum(table.nbytes for table in kept[-1].tables.values())
        return Batch(len(kept), monotonic() - start, tabulate(tasks, kept, self._job.seed), gave_up)

    def _run(self, task: Task, cache: Cache) -> RunOutputs:
        return run_and_keep(self.scenario(task), self._job.keep, cache)

    def scenario(self, task: Task) -> Scenario:
        """A point is loaded once for all its replicates, unless its framework is drawn from the seed."""
        seed = replicate_seed(self._job.seed, task.replicate)
        if self._latest is not None and self._latest[0] == task.key:
            return self._latest[1].with_settings(seed=seed)
        with ExitStack() as cleanup:
            scenario = self._job.template.at(task.point, seed, TemporaryFiles(self._job.files, cleanup))
        if not scenario.draws_its_framework:
            self._latest = task.key, scenario
        return scenario


def failure(cause: str) -> RunOutputs:
    """What is kept of a run that failed."""
    return RunOutputs({"status": "failed", "error": cause}, {})


def tabulate(tasks: Sequence[Task], kept: Sequence[RunOutputs], seed: int) -> dict[str, pa.Table]:
    """Some runs' outputs as tables, with each row labelled by its point and replicate."""
    rows: list[dict[str, Any]] = []
    tables: dict[str, list[pa.Table]] = {}
    for (key, _, replicate), (row, own) in zip(tasks, kept, strict=False):
        labels = {"key": key, "replicate": replicate, "seed": replicate_seed(seed, replicate), "status": "ok"}
        rows.append(labels | row)
        for name, table in own.items():
            labelled = table.add_column(0, "key", pa.repeat(key, len(table)))
            tables.setdefault(name, []).append(labelled.add_column(1, "replicate", pa.repeat(replicate, len(table))))
    fixed = pa.unify_schemas([LABELS, MEASURES])
    extra = dict.fromkeys(name for row in rows for name in row if name not in fixed.names)
    schema = pa.schema([*fixed, *((name, FLAG if name == "partial" else FLOAT) for name in extra)])
    joined = {name: pa.concat_tables(parts).combine_chunks() for name, parts in tables.items()}
    return {**joined, "results": pa.Table.from_pylist(rows, schema)}
