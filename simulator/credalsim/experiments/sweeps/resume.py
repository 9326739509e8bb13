"""Making a folder ready for a plan: that it holds nothing foreign, and what is left to run."""

import json
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import numpy as np
import pyarrow as pa

from credalsim.errors import StoreError
from credalsim.experiments.sweeps.folder import (
    MANIFEST,
    NOT_RUN,
    OK,
    POINTS,
    Parts,
    SweepManifest,
    read_manifest,
    write_parquet,
)
from credalsim.experiments.sweeps.identity import canonical, digest
from credalsim.experiments.sweeps.plan import Plan, SweepSource, read_plan
from credalsim.experiments.sweeps.worker import Task
from credalsim.io.blocks import plain
from credalsim.io.disk import contents, write_atomically
from credalsim.io.manifest import differences_from, installed_versions
from credalsim.io.opening import read_parquet
from credalsim.scenario.fingerprints import changes
from credalsim.words import listed


def earlier_manifest(folder: Path) -> SweepManifest | None:
    """None for a folder that is free."""
    if not contents(folder):
        return None
    if not (folder / MANIFEST).exists():
        raise StoreError(f"{folder} is not empty and holds no sweep to resume; choose another folder")
    return read_manifest(folder)


def plan_for(source: SweepSource, folder: Path | None) -> Plan:
    """With the folder's seed, if the sweep states none."""
    earlier = None if folder is None else earlier_manifest(folder)
    return read_plan(source, None if earlier is None else earlier.seed)


def manifest_for(plan: Plan, folder: Path) -> SweepManifest:
    """Refuse a folder whose results would not be this plan's."""
    new = SweepManifest(
        name=plan.name,
        seed=plan.seed,
        versions={**installed_versions(), "SALib": metadata.version("SALib")},
        scenario=canonical(plan.template.document.data, read_numbers=False),
        set=canonical(plan.template.fixed),
        keep=canonical(plan.keep, read_numbers=False),
        inputs=plan.files.digests(),
        code=plan.code,
    )
    if (old := earlier_manifest(folder)) is None:
        return new
    causes = [f"it {difference}" for difference in differences_from(old.versions)]
    if changed := [key for key in {**old.scenario, **new.scenario} if _as_used(old, key) != _as_used(new, key)]:
        causes.append(f"its scenario differs in {listed(changed)}")
    if changed := [name for name, content in new.inputs.items() if old.inputs.get(name, content) != content]:
        causes.append(f"{listed(changed)} changed since")
    causes += changes(old.code, new.code)
    causes += [
        f"its `{key}` differs" for key in ("set", "keep") if digest(getattr(old, key)) != digest(getattr(new, key))
    ]
    if old.seed != new.seed:
        causes.append(f"its seed is {old.seed}, and this one's is {new.seed}")
    if causes:
        raise StoreError(
            f"{folder} holds results that cannot be mixed with these: {'; '.join(causes)}. Choose a new folder."
        )
    return new.model_copy(update={"inputs": old.inputs | new.inputs, "code": old.code | new.code})


def _as_used(manifest: SweepManifest, key: str) -> str:
    """Order counts, since that of the agents does. Of the three keys left out, only the seed can change a result, as
    the sweep's own, which is compared apart.
    """
    return "" if key in ("name", "description", "seed") else digest(manifest.scenario.get(key))


def record_plan(plan: Plan, manifest: SweepManifest, folder: Path) -> None:
    """Write the manifest, copies of the inputs, and the points, with those of earlier plans after them."""
    write_atomically(
        folder / MANIFEST, lambda draft: draft.write_text(manifest.model_dump_json(indent=1), encoding="utf-8")
    )
    for given, content in plan.files.contents.items():
        name = f"{manifest.inputs[given]}-{plan.files.locate(given).name}"
        write_atomically(folder / "inputs" / name, lambda draft: draft.write_bytes(content))  # noqa: B023
    earlier = read_parquet(folder / POINTS, ["key", "values"]).to_pylist() if (folder / POINTS).exists() else []
    gone = {row["key"]: row["values"] for row in earlier if row["key"] not in plan.points}
    shares = [None] * len(plan.rows) if plan.shares is None else list(plan.shares)
    table = pa.table(
        {
            "key": [*plan.rows, *gone],
            "planned": [True] * len(plan.rows) + [False] * len(gone),
            "values": [*(json.dumps(canonical(plan.points[key])) for key in plan.rows), *gone.values()],
            "shares": pa.array([*shares, *[None] * len(gone)], pa.list_(pa.float64())),
        }
    )
    facts = {"paths": plan.paths, "design": plain(plan.design), "replicates": plan.replicates, "given": plan.given}
    facts["seconds_per_run"] = plan.seconds_per_run
    write_parquet(folder / POINTS, table.replace_schema_metadata({"plan": json.dumps(facts)}))


class Backlog:
    """The runs of a plan that have no row yet. It takes one byte for each run."""

    def __init__(self, plan: Plan, folder: Path, retry_failed: bool) -> None:
        self._plan, statuses = plan, Parts(folder).statuses(list(plan.points), plan.replicates)
        self._done = statuses == OK if retry_failed else statuses != NOT_RUN

    def __len__(self) -> int:
        return int(np.count_nonzero(~self._done))

    def __iter__(self) -> Iterator[Task]:
        for (key, point), done in zip(self._plan.points.items(), self._done, strict=True):
            yield from (Task(key, point, int(replicate)) for replicate in np.flatnonzero(~done))
