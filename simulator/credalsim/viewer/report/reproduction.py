"""What it takes to make a run or a sweep again."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from credalsim.experiments.sweeps.results import Sweep
from credalsim.io.document import as_yaml
from credalsim.results.folder import INPUTS, as_json, with_tables_apart
from credalsim.results.run import Run
from credalsim.words import listed

LARGEST_LISTING = 300_000


class Reproduction(NamedTuple):
    """The `command` to give, with a `file` that holds the `listing`, and sentences on what else it `needs`."""

    seed: int
    versions: Mapping[str, str]
    file: str
    listing: str
    """Empty if it is too long to show."""
    command: str
    needs: list[str]


def of_run(run: Run) -> Reproduction:
    """How to make a run again."""
    keys, tables = with_tables_apart(run.resolved)
    listing = _as_yaml(json.dumps(keys, default=as_json))
    needs = []
    if tables and listing:
        needs.append(f"Its tables are not in this report: put the {INPUTS} folder of the saved run beside the file.")
    if run.manifest.edited:
        needs.append("Its agents were changed from Python along the way, which a rerun does not repeat.")
    if not listing:
        needs.append("The scenario is too large to show. The saved run's folder holds it.")
    verb = "evaluate" if run.manifest.kind == "evaluation" else "run"
    file = "scenario.yaml" if listing else "FOLDER"
    return Reproduction(run.seed, run.manifest.versions, file, listing, f"credalsim {verb} {file}", needs)


def of_sweep(sweep: Sweep) -> Reproduction:
    """How to make a sweep again."""
    manifest, listing = sweep.manifest, _as_yaml(json.dumps(sweep.to_dict()))
    needs = []
    if manifest.inputs:
        needs.append(f"It reads {listed(list(manifest.inputs))}, which this report does not hold.")
    if not listing:
        needs.append("The sweep's file is too large to show; `Sweep.to_dict()` gives it.")
    command = "credalsim sweep sweep.yaml --out again"
    return Reproduction(manifest.seed, manifest.versions, "sweep.yaml", listing, command, needs)


def _as_yaml(text: str) -> str:
    keys = json.loads(text) if len(text) <= LARGEST_LISTING else {}
    return "".join(f"{as_yaml(key, value)}\n" for key, value in keys.items())
