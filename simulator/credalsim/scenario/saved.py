"""The scenario that a saved run's manifest holds, in any format version."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from credalsim.io.document import Document
from credalsim.io.manifest import FORMAT_VERSION, MANIFEST, Manifest
from credalsim.io.reading import reading_manifest
from credalsim.io.staging import current
from credalsim.scenario.presets import without_implied

KEYS_READ = {"name", "agents", "by_group", "track", "rationality", "semantics", "rank_by", "trim", "steps", "stop"}
KEYS_READ |= {"strength", "dependence", "coalition", "adopt", "notes", "vote"}


def read_manifest(folder: Path) -> tuple[Manifest, dict[str, Any]]:
    """A run's manifest, and its scenario's keys as the present format has them."""
    with reading_manifest(current(folder, MANIFEST), "run", FORMAT_VERSION) as data:
        manifest, resolved = Manifest.model_validate(data), dict(data["scenario"])
        if manifest.format_version < 3:
            resolved = _with_keys_of_format_3(resolved)
        if missing := KEYS_READ - set(resolved):
            raise ValueError(f"its scenario lacks {', '.join(sorted(missing))}")
        return manifest, resolved


def saved_document(folder: Path, manifest: Manifest, resolved: Mapping[str, Any]) -> Document:
    """A run's scenario, as something to load or to derive another from."""
    return Document(without_implied(resolved, manifest.implied), str(folder / MANIFEST), fingerprints=manifest.code)


def _with_keys_of_format_3(resolved: Mapping[str, Any]) -> dict[str, Any]:
    """Before format 3, every run followed the papers, in which attacks play no part in `bayes`."""
    strength = resolved["strength"]
    if strength.get("kind") == "bayes":
        strength = {**strength, "counter_evidence": 1.0}
    new = {"coalition": 0.0, "adopt": 0.0, "notes": [], "vote": {"threshold": 0.5}}
    return {**resolved, "preset": "papers", "strength": strength, **new}
