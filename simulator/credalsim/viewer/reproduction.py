"""What it takes to make a run or a sweep again."""

import json
from collections.abc import Collection, Mapping
from pathlib import PurePath
from typing import Any

from credalsim.experiments.sweeps.results import Sweep
from credalsim.io.yaml_writer import as_yaml
from credalsim.results.folder import INPUTS, as_json, with_tables_apart
from credalsim.results.run import Run
from credalsim.viewer.privacy import PERSONAL_KEYS, Privacy
from credalsim.words import listed

LARGEST_LISTING = 300_000
# In place of a key's value. It does not load, so the listing cannot be run as if it were whole.
WITHHELD = "(withheld)"


def of_run(run: Run, privacy: Privacy) -> dict[str, Any]:
    """How to make a run again."""
    keys, tables = with_tables_apart(run.resolved)
    withheld = [key for key in PERSONAL_KEYS if privacy.is_personal(keys.get(key))]
    listing = _as_listing(_without(withheld, keys, privacy))
    needs = _on_withheld(withheld)
    if tables and listing:
        needs.append(f"Its tables are not in this report: put the {INPUTS} folder of the saved run beside the file.")
    if run.manifest.edited:
        needs.append("Its agents were changed from Python along the way, which a rerun does not repeat.")
    if not listing:
        needs.append("The scenario is too large to show. The saved run's folder holds it.")
    verb = "evaluate" if run.manifest.kind == "evaluation" else "run"
    command = f"credalsim {verb} {'scenario.yaml' if listing and not withheld else 'FOLDER'}"
    return {"versions": dict(run.manifest.versions), "listing": listing, "command": command, "needs": needs}


def of_sweep(sweep: Sweep, privacy: Privacy) -> dict[str, Any]:
    """How to make a sweep again."""
    manifest, keys = sweep.manifest, sweep.to_dict()
    is_unknown = may_name_unknown_people(sweep, privacy)
    scenario = keys["scenario"]
    inner = [key for key in PERSONAL_KEYS if key in scenario and (is_unknown or privacy.is_personal(scenario[key]))]
    inner += [key for key in ("name", "description", "notes") if is_unknown and scenario.get(key)]
    outer: list[str] = [
        key for key in ("set", "vary", "points") if key in keys and (is_unknown or privacy.is_personal(keys[key]))
    ]
    outer += [key for key in ("description",) if is_unknown and key in keys]
    listing = _as_listing(_without(outer, keys | {"scenario": _without(inner, scenario, privacy)}, privacy))
    needs = _on_withheld(list(dict.fromkeys([*inner, *outer])))
    if manifest.inputs:
        files = listed([privacy.masked(PurePath(path).name) for path in manifest.inputs])
        needs.append(f"It reads {files}, which this report does not hold.")
    if not listing:
        needs.append("The sweep's file is too large to show; `Sweep.to_dict()` gives it.")
    command = "credalsim sweep sweep.yaml --out again"
    return {"versions": dict(manifest.versions), "listing": listing, "command": command, "needs": needs}


def may_name_unknown_people(sweep: Sweep, privacy: Privacy) -> bool:
    """The names in a sweep's files are not known here, so any text that could hold one might."""
    return privacy.hides and bool(sweep.manifest.inputs)


def as_file(keys: Mapping[str, Any]) -> str:
    """The text of a YAML file with these keys."""
    return "".join(f"{as_yaml(key, value)}\n" for key, value in json.loads(json.dumps(keys, default=as_json)).items())


def _as_listing(keys: Mapping[str, Any]) -> str:
    return as_file(keys) if len(json.dumps(keys, default=as_json)) <= LARGEST_LISTING else ""


def _without(withheld: Collection[str], keys: Mapping[str, Any], privacy: Privacy) -> dict[str, Any]:
    kept = {**keys, **dict.fromkeys(withheld, WITHHELD)}
    kept |= {key: privacy.masked(kept[key]) for key in ("name", "description") if isinstance(kept.get(key), str)}
    if isinstance(kept.get("notes"), list):
        kept["notes"] = [privacy.note(str(note)) for note in kept["notes"]]
    return kept


def _on_withheld(keys: list[str]) -> list[str]:
    if not keys:
        return []
    return [
        f"In the file below, what may name people or hold their opinions is withheld ({listed(keys)}). The saved "
        "folder has all of it, as does a report made with --names."
    ]
