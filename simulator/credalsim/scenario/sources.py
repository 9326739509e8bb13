"""Everything that can stand for a scenario: a file, a bundled name, a saved run, a mapping or a scenario."""

import shlex
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from credalsim._kernels.memory import gc_paused
from credalsim.errors import CredalsimWarning, InputError, Problem, unknown
from credalsim.io.document import Document, read_yaml
from credalsim.io.files import Files
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.importers.draft import draft, is_importable
from credalsim.io.manifest import MANIFEST
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.staging import current
from credalsim.scenario.bundled import bundled_scenarios
from credalsim.scenario.fingerprints import warn_if_code_differs
from credalsim.scenario.loader import build_scenario
from credalsim.scenario.presets import without_implied
from credalsim.scenario.saved import read_manifest, saved_document
from credalsim.scenario.scenario import Scenario

ScenarioSource = Scenario | Mapping[str, Any] | str | PathLike[str]


@gc_paused()
def load_scenario(source: ScenarioSource, overrides: Mapping[str, Any] | None = None) -> Scenario:
    """Load and check a scenario.

    Parameters
    ----------
    source
        A YAML or JSON file, a bundled scenario's name, a saved run's folder, a mapping with a scenario file's keys, or
        a `Scenario` to derive from. A file that `import_scenario` takes is read with that function's defaults.
    overrides
        Keys to replace, by dotted path and in order, as in `{"rule.epsilon": 0.3}`.

    Returns
    -------
    Scenario
        It holds all its inputs, so it needs no file from here on.

    Raises
    ------
    InputError
        With all the mistakes that can be found, each with its place and its cause.

    Warns
    -----
    CredalsimWarning
        For whatever was assumed or left out in reading a file that the scenario names.

    Examples
    --------
    >>> import credalsim
    >>> keys = {"arguments": ["a", "b"], "attacks": [["a", "b"]], "agents": {"crowd": {"count": 8}}}
    >>> scenario = credalsim.load_scenario(keys, {"steps": 10})
    >>> scenario
    <Scenario 'scenario': 2 arguments, 8 agents, 10 steps>
    >>> credalsim.load_scenario(scenario, {"rule.rate": "25%"}).rule
    {'kind': 'degroot', 'rate': 0.25}
    >>> credalsim.load_scenario(keys, {"rule.rate": 2})
    Traceback (most recent call last):
    credalsim.errors.InputError: (overridden), rule.rate: 2 is outside [0, 1]
    """
    if isinstance(source, Scenario) and not overrides:
        return source
    with _pointing_to_import(source):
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
    bundled = bundled_scenarios()
    path = Path(source).expanduser()
    # A bare name wins over a folder, or `run diagnosis --out diagnosis` would change what the name means.
    if isinstance(source, str) and source in bundled and not path.is_file():
        if current(path, MANIFEST).exists():
            message = f"this is the bundled scenario {source}; write ./{source} for the run saved in that folder"
            warnings.warn(message, CredalsimWarning, stacklevel=3)
        return read_yaml(bundled[source], source), Path()
    if path.is_dir() and (current(path, MANIFEST).exists() or not is_importable(path)):
        manifest, resolved = read_manifest(path)
        manifest.warn_if_a_rerun_may_differ()
        return saved_document(path.absolute(), manifest, resolved), path
    if not path.exists():
        cause = f"there is no such file, and it is an {unknown('bundled scenario', str(path), bundled)}"
        raise InputError(Problem(str(path), cause))
    if not is_importable(path):
        return read_yaml(path, str(path)), path.parent
    drafted = draft(path, lambda file: file.relative_to(path.parent).as_posix(), {})
    return Document(drafted.keys, str(path), report=drafted.report), path.parent


@contextmanager
def _pointing_to_import(source: ScenarioSource) -> Iterator[None]:
    """A file that stands in for a scenario has no place for the keys that an error names, so say where they go."""
    try:
        yield
    except InputError as error:
        named = any(f"`{key}`" in str(error) for key in (*FrameworkFile.model_fields, *OpinionsFile.model_fields))
        with suppress(InputError):
            if named and isinstance(source, str | PathLike) and is_importable(Path(source).expanduser()):
                command = shlex.join(["credalsim", "import", str(source)])
                error.add_note(f"Give such options to {command}, and then use the scenario that it writes.")
        raise
