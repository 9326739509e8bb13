"""Making a folder ready for a plan: checking that its results belong to the plan, and recording the plan."""

import json
from importlib import metadata
from pathlib import Path

import pyarrow as pa

from credalsim.errors import StoreError
from credalsim.experiments.sweeps.folder import MANIFEST, POINTS, SweepManifest, read_manifest, write_parquet
from credalsim.experiments.sweeps.identity import canonical, digest
from credalsim.experiments.sweeps.plan import Plan, SweepSource, read_plan
from credalsim.io.blocks import plain
from credalsim.io.disk import contents, write_atomically
from credalsim.io.manifest import differences_from, installed_versions
from credalsim.io.private_files import holds_addresses
from credalsim.io.reading import read_parquet
from credalsim.scenario.fingerprints import changes
from credalsim.words import listed


def earlier_manifest(folder: Path) -> SweepManifest | None:
    """The manifest of the sweep that a folder holds, or None if the folder is free."""
    if not contents(folder):
        return None
    if not (folder / MANIFEST).exists():
        raise StoreError(f"{folder} is not empty and holds no sweep to resume; choose another folder")
    return read_manifest(folder)


def plan_for(source: SweepSource, folder: Path | None) -> Plan:
    """Read a sweep, with the folder's seed if it states none."""
    earlier = None if folder is None else earlier_manifest(folder)
    return read_plan(source, None if earlier is None else earlier.seed)


def manifest_for(plan: Plan, folder: Path) -> SweepManifest:
    """The manifest to write for a plan. It refuses a folder whose results would not be this plan's."""
    new = SweepManifest(
        name=plan.file.name,
        description=plan.file.description,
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
    for key in ("set", "keep"):
        if digest(getattr(old, key)) != digest(getattr(new, key)):
            causes.append(f"its `{key}` differs")
    if old.seed != new.seed:
        causes.append(f"its seed is {old.seed}, and this one's is {new.seed}")
    if causes:
        reasons = "; ".join(causes)
        raise StoreError(f"{folder} holds results that cannot be mixed with these: {reasons}. Choose a new folder.")
    return new.model_copy(update={"inputs": old.inputs | new.inputs, "code": old.code | new.code})


def _as_used(manifest: SweepManifest, key: str) -> str:
    """A digest of one key of the scenario, in which order counts, since that of the agents does."""
    # The seed can change a result only as the sweep's own, which is compared apart.
    return "" if key in ("name", "description", "seed") else digest(manifest.scenario.get(key))


def record_plan(plan: Plan, manifest: SweepManifest, folder: Path) -> None:
    """Write the manifest, copies of the inputs, and the points, with those of earlier plans after them."""
    text = manifest.model_dump_json(indent=1)
    write_atomically(folder / MANIFEST, lambda draft: draft.write_text(text, encoding="utf-8"))
    for given, content in plan.files.contents.items():
        if holds_addresses(path := plan.files.locate(given)):
            continue
        name = f"{manifest.inputs[given]}-{path.name}"
        write_atomically(folder / "inputs" / name, lambda draft: draft.write_bytes(content))  # noqa: B023
    earlier = read_parquet(folder / POINTS, ["key", "values"]).to_pylist() if (folder / POINTS).exists() else []
    gone = {row["key"]: row["values"] for row in earlier if row["key"] not in plan.points}
    shares = [None] * len(plan.design_keys) if plan.shares is None else list(plan.shares)
    columns = {
        "key": [*plan.design_keys, *gone],
        "planned": [True] * len(plan.design_keys) + [False] * len(gone),
        "values": [*(json.dumps(canonical(plan.points[key])) for key in plan.design_keys), *gone.values()],
        "shares": pa.array(shares + [None] * len(gone), pa.list_(pa.float64())),
    }
    file = plan.file
    facts = {"paths": file.paths, "design": plain(file.design), "replicates": file.replicates, "given": plan.given}
    facts |= {"seconds_per_run": file.seconds_per_run, "show": file.show}
    write_parquet(folder / POINTS, pa.table(columns, metadata={"plan": json.dumps(facts)}))
