"""Everything that can stand for a scenario: a file, a bundled name, a saved run, a mapping or a scenario."""

import warnings
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from credalsim._kernels.memory import gc_paused
from credalsim.errors import CredalsimWarning, InputError, Problem, unknown
from credalsim.io.document import Document
from credalsim.io.files import Files
from credalsim.io.importers.draft import is_importable
from credalsim.io.manifest import MANIFEST
from credalsim.io.staging import current
from credalsim.scenario.bundled import bundled_scenarios
from credalsim.scenario.fingerprints import warn_if_code_differs
from credalsim.scenario.loader import build_scenario, read_document
from credalsim.scenario.presets import without_implied
from credalsim.scenario.saved import read_manifest, saved_document
from credalsim.scenario.scenario import Scenario

ScenarioSource = Scenario | Mapping[str, Any] | str | PathLike[str]


@gc_paused()
def load_scenario(source: ScenarioSource, overrides: Mapping[str, Any] | None = None) -> Scenario:
    """Load and check a scenario. `overrides` replaces keys by dotted path, as in `{"rule.epsilon": 0.3}`.

    `source` is a YAML file, a bundled scenario's name, a saved run's folder, a mapping with a scenario
    file's keys, or a scenario to derive from. All mistakes are raised together, as one `InputError`.
    """
    if isinstance(source, Scenario) and not overrides:
        return source
    document, folder = locate_scenario(source)
    scenario = build_scenario(document, Files(folder), overrides or {})
    warn_if_code_differs(document.fingerprints, scenario.code)
    return scenario


def locate_scenario(source: ScenarioSource) -> tuple[Document, Path]:
    """The document, and the folder that its paths are relative to."""
    if isinstance(source, Scenario):
        return Document(without_implied(source.to_dict(), source.implied), source.name), Path()
    if isinstance(source, Mapping):
        return Document(source), Path()
    if not isinstance(source, str | PathLike):
        raise InputError(Problem("", f"expected a scenario, a path or a mapping, but got a {type(source).__name__}"))
    bundled, path = bundled_scenarios(), Path(source).expanduser()
    # A bare name wins over a folder, or `run diagnosis --out diagnosis` would change what the name means.
    if isinstance(source, str) and source in bundled and not path.is_file():
        if current(path, MANIFEST).exists():
            message = f"this is the bundled scenario {source}; write ./{source} for the run saved in that folder"
            warnings.warn(message, CredalsimWarning, stacklevel=3)
        document = read_document(bundled[source])
        document.source = source
        return document, Path()
    if path.is_dir() and (current(path, MANIFEST).exists() or not is_importable(path)):
        return _saved_scenario(path), path
    if not path.exists():
        raise InputError(
            Problem(
                str(path),
                f"there is no such file, and it is an {unknown('bundled scenario', str(path), bundled)}",
            )
        )
    return read_document(path), path.parent


def _saved_scenario(folder: Path) -> Document:
    manifest, resolved = read_manifest(folder)
    manifest.warn_if_a_rerun_may_differ()
    return saved_document(folder.absolute(), manifest, resolved)
