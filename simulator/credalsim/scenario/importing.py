"""Importing a file: checking the scenario drafted for it, and writing that out with comments."""

import os
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from credalsim._kernels.memory import gc_paused
from credalsim.argumentation.framework import Framework
from credalsim.errors import CredalsimWarning, InputError, Problem
from credalsim.io.disk import check_free, write_atomically
from credalsim.io.document import Document
from credalsim.io.files import Files
from credalsim.io.frameworks import read_contents
from credalsim.io.import_report import ImportReport
from credalsim.io.importers.draft import draft, is_importable
from credalsim.io.values import CONTROL
from credalsim.io.yaml_writer import as_yaml
from credalsim.scenario.dynamics.rule_keys import DEFAULT_RULE
from credalsim.scenario.loader import build_scenario
from credalsim.scenario.scenario import Scenario

# A framework this small is written into the scenario, where it can be edited.
MOST_ARGUMENTS_WRITTEN, MOST_LINKS_WRITTEN, MOST_LETTERS_WRITTEN = 60, 120, 12_000
IMPORTABLE = (
    "a table (.csv, .tsv, .xlsx, .sav, .zsav, .dta), a Pol.is folder, Argdown, AIF or OVA (.json), Kialo's export "
    "(.txt), an edge list (.txt, .edges), .graphml, .apx, .tgf, .af or .bag"
)
DYNAMICS = {"rule": DEFAULT_RULE, "steps": 50, "seed": 1}
COMMENTS = {
    "attacks": "Each link is [source, target]. Nobody may believe both ends of an attack.",
    "agents": "Groups of agents. Each has `opinions`, or a `count` to draw.",
    "rule": "How opinions change: here each agent moves a tenth of the way to the mean. This is not from the file.",
    "notes": "What was assumed or left out in writing this file. Each run keeps these, and shows them.",
    "coalition": "A bound is the lowest or highest mean over any such share of the holders. With 0, it is one agent's.",
    "partial": "If a semantics has more than 10,000 extensions, follow this many of them.",
    "limits": "A search for extensions stops after this long. What it has not settled is then reported as unknown.",
}


class ImportResult(NamedTuple):
    """What `import_scenario` gives. Printed, it is the report.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from credalsim import import_scenario
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     debate = pathlib.Path(folder, "debate.apx")
    ...     _ = debate.write_text("arg(a). arg(b). att(a, b).")
    ...     scenario, report = import_scenario(debate, debate.with_suffix(".yaml"))
    >>> scenario.framework.arguments
    ('a', 'b')
    """

    scenario: Scenario
    """The scenario that was written."""
    report: ImportReport
    """What was read, assumed and left out."""

    def __str__(self) -> str:
        return "\n".join(self.report.lines())


@gc_paused()
def import_scenario(
    path: str | PathLike[str],
    out: str | PathLike[str],
    *,
    framework: str | PathLike[str] | None = None,
    overwrite: bool = False,
    **options: Any,
) -> ImportResult:
    """Write a scenario for a table of opinions, a Pol.is export or a framework.

    The scenario names its sources by relative paths, and has comments on what was assumed.

    Parameters
    ----------
    path
        A table (CSV, TSV, xlsx, Parquet, SPSS, Stata), a Pol.is folder, or a framework in any format.
    out
        The scenario to write, which ends in .yaml.
    framework
        A file with the links between a table's arguments.
    overwrite
        Whether `out` may exist already.
    **options
        Keys of a scenario's `opinions` or `framework`, such as `scale` and `missing`.

    Returns
    -------
    ImportResult
        The scenario, and a report of what was read, assumed and left out.

    Raises
    ------
    InputError
        If the file cannot be read, or the scenario would not load. Nothing is written then.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> import credalsim
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     survey = Path(folder, "survey.csv")
    ...     _ = survey.write_text("agent,rain,wind\\nana,80,10\\nbo,40,30\\n")
    ...     imported = credalsim.import_scenario(survey, Path(folder, "survey.yaml"), scale=100)
    >>> imported.scenario.population.opinions(["rain", "wind"], seed=None).tolist()
    [[0.8, 0.1], [0.4, 0.3]]
    """
    path, out = Path(path).expanduser(), Path(out).expanduser()
    if out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(Problem(str(out), "a scenario's file ends in .yaml; `credalsim convert` writes frameworks"))
    check_free(out, overwrite)
    if not path.exists():
        raise InputError(Problem(str(path), "there is no such file"))
    if not (path.is_dir() or path.suffix.lower() in (".txt", ".json") or is_importable(path)):
        raise InputError(Problem(str(path), f"expected {IMPORTABLE}"))
    found = draft(path, str, options, None if framework is None else Path(framework).expanduser())
    keys = {**found.keys, **DYNAMICS}
    document = Document(keys, str(path), report=found.report)
    with warnings.catch_warnings(action="ignore", category=CredalsimWarning):
        scenario = build_scenario(document, Files(Path()), {})
    written = _relative(_with_framework(keys, scenario), out.resolve().parent)
    if "framework" in keys and "framework" not in written:
        found.report.extend(_framework_report(keys["framework"]))
    # What the scenario's own tables give is noted afresh whenever they are read.
    if notes := found.report.notes():
        written["notes"] = notes
    text = "\n".join([*_heading(path, document.report), *_lines(written)])
    write_atomically(out, lambda file: file.write_text(text, "utf-8"))
    return ImportResult(scenario, document.report)


def _with_framework(keys: Mapping[str, Any], scenario: Scenario) -> dict[str, Any]:
    """The keys in the order of writing, with a small framework in place of its file's path."""
    graph = scenario.framework
    source = "framework" if "framework" in keys else "arguments"
    written = {source: keys[source], "attacks": [], "supports": []}
    if source == "framework" and _is_small(graph):
        written = graph.to_dict() | ({} if any(graph.texts.values()) else {"arguments": list(graph.arguments)})
    return {"name": keys["name"], **written, **{key: value for key, value in keys.items() if key != "framework"}}


def _is_small(graph: Framework) -> bool:
    is_short = sum(map(len, graph.texts.values())) <= MOST_LETTERS_WRITTEN
    has_few_links = len(graph.attacks + graph.supports) <= MOST_LINKS_WRITTEN
    return is_short and has_few_links and len(graph.arguments) <= MOST_ARGUMENTS_WRITTEN


def _framework_report(keys: Mapping[str, Any]) -> ImportReport:
    """Of a file whose framework is written into the scenario, so that it will not be read again."""
    contents = read_contents(Path(keys["file"]), {key: value for key, value in keys.items() if key != "file"})
    contents.framework()
    return contents.report


def _relative(keys: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    def moved(given: Any) -> Any:
        if isinstance(given, Mapping):
            return {**given, "file": moved(given["file"])}
        path = Path(given).resolve()
        relative = Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()
        return f"./{relative}" if relative.startswith("~") else relative

    written = {**keys, "framework": moved(keys["framework"])} if "framework" in keys else dict(keys)
    written["agents"] = {name: dict(group) for name, group in keys["agents"].items()}
    for group in written["agents"].values():
        if "opinions" in group:
            group["opinions"] = moved(group["opinions"])
    return written


def _heading(path: Path, report: ImportReport) -> Iterator[str]:
    for line in (f"Imported from {path.resolve().name}.", *report.lines()):
        text = " ".join(CONTROL.sub(" ", line).split())
        yield from textwrap.wrap(text, 118, initial_indent="# ", subsequent_indent="#   ")


def _lines(keys: Mapping[str, Any]) -> Iterator[str]:
    for key, value in keys.items():
        if key in COMMENTS:
            addition = " These add to those in the file." if key == "attacks" and "framework" in keys else ""
            yield f"\n# {COMMENTS[key]}{addition}"
        is_prose = key == "notes" or (key == "arguments" and isinstance(value, dict))
        yield as_yaml(key, value, one_per_line=is_prose, packed=key in ("attacks", "supports"))
    yield ""
