"""A scenario's keys for a file that is not a scenario: a framework, a table of opinions, or a Pol.is export."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from credalsim.errors import InputError, Problem
from credalsim.io.blocks import checked
from credalsim.io.files import TABLE_ENDINGS
from credalsim.io.frameworks import GRAPH_ENDINGS
from credalsim.io.frameworks.edge_layout import find_layout
from credalsim.io.frameworks.formats import holds_kialo, is_edge_file, start_of
from credalsim.io.frameworks.keys import FrameworkFile
from credalsim.io.frameworks.maps import is_map
from credalsim.io.frameworks.pairs import header_titles, holds_links
from credalsim.io.import_report import ImportReport
from credalsim.io.importers import polis, survey
from credalsim.io.importers.links_or_opinions import ask_if_links, question, says_opinions
from credalsim.io.opinions.keys import OpinionsFile
from credalsim.io.sheets import read_table
from credalsim.io.table import tidy
from credalsim.io.text import read_text

# Past this size, a framework gets a smaller crowd and only the semantics that is always quick.
LARGE_FILE, CROWD, SMALL_CROWD, EXTENSIONS_FOLLOWED = 2_000_000, 100, 10, 100
SECONDS_PER_SEARCH = 10
GROUP = "people"
SCENARIO_KEY = re.compile(r"""(^|[{,])[ \t]*["']?(agents|arguments|framework)["']?[ \t]*:""", re.MULTILINE)
# From this many agents on, the least and the greatest opinion say little.
COALITION, SMALLEST_CROWD = 0.5, 20


class Draft(NamedTuple):
    """A scenario's keys, and what was assumed in choosing them."""

    keys: dict[str, Any]
    report: ImportReport


def is_importable(path: Path) -> bool:
    """Whether a path is something to import, and not a scenario."""
    ending = path.suffix.lower()
    if path.is_dir():
        return polis.files_in(path) is not None
    if ending == ".txt":
        return holds_kialo(path, start_of(path)) or not SCENARIO_KEY.search(read_text(path))
    return is_map(path) if ending == ".json" else ending in (*GRAPH_ENDINGS, *TABLE_ENDINGS) or is_edge_file(path)


def draft(path: Path, named: Callable[[Path], str], options: Mapping[str, Any], framework: Path | None = None) -> Draft:
    """Choose the keys that read a file.

    `named` gives a file's path as the scenario will have it. `options` are keys of `opinions` and `framework`.
    """
    of_opinions = {key: value for key, value in options.items() if key in OpinionsFile.model_fields}
    of_links = {key: value for key, value in options.items() if key not in of_opinions}
    keys: dict[str, Any] = {"name": tidy(path.resolve().name if path.is_dir() else path.stem) or "imported"}
    report, table = ImportReport(), None
    is_open = framework is None and not says_opinions(of_opinions)
    if path.suffix.lower() in TABLE_ENDINGS and not path.is_dir():
        link_keys = checked(FrameworkFile, of_links, "")
        # With a second file for the framework, the keys of links are that file's.
        if framework or not _is_framework_text(path, link_keys, is_open, is_stated=bool(of_links)):
            titles = [*checked(OpinionsFile, of_opinions, "").titles, *header_titles(link_keys)]
            table = read_table(path, titles=titles, sheet=options.get("sheet"))

    if path.is_dir() or (table is not None and polis.is_part(table, path)):
        export = polis.files_in(path if path.is_dir() else path.parent, path)
        if export is None:
            cause = "a Pol.is export has comments.csv, and participants-votes.csv or votes.csv"
            raise InputError(Problem(str(path), cause))
        keys["name"] = tidy(export.comments.resolve().parent.name) or "polis"
        agents, of_statements, found = polis.read_export(export, of_opinions, report)
        keys["framework"] = {"file": named(export.comments), **of_statements}
        opinions = {"file": named(export.votes), **found}
    elif table is not None and (framework or not (of_links or holds_links(table))):
        if is_open:
            ask_if_links(table, path)
        arguments, agents, found = survey.opinion_keys(table, of_opinions, report, has_framework=framework is not None)
        keys["arguments"], opinions = arguments, {"file": named(path), **found}
    else:
        if framework or (stray := of_opinions.keys() - {"sheet"}):
            option = "framework" if framework else min(stray)
            raise InputError(Problem(str(path), f"this is a framework, and `{option}` is for a table of opinions"))
        framework, opinions = path, None
        of_links |= of_opinions
    if framework is not None:
        keys.pop("arguments", None)
        keys["framework"] = {"file": named(framework), **of_links}
    elif of_links:
        raise InputError(Problem(str(path), f"this holds opinions, and `{min(of_links)}` is for a table of links"))

    is_large = framework is not None and framework.is_file() and framework.stat().st_size > LARGE_FILE
    if opinions is not None:
        keys["agents"] = {GROUP: {"opinions": opinions}}
    elif path.suffix.lower() == ".bag":
        keys["agents"] = {"file": {"opinions": named(path)}}
        return Draft(keys | _search_limits(), report)
    else:
        agents = SMALL_CROWD if is_large else CROWD
        keys["agents"] = {GROUP: {"count": agents}}
        report.assumed.append(f"the file has no opinions, so {agents} agents draw theirs at random")
    if agents >= SMALLEST_CROWD:
        keys["coalition"] = COALITION
        report.chosen.append("one outlier would set a crowd's bounds, so with `coalition` each is the mean of a half")
    if is_large:
        keys["semantics"] = ["grounded"]
        report.chosen.append("the framework is large, so only its grounded extension is followed")
    elif framework is not None:
        keys |= _search_limits()
    return Draft(keys, report)


def _is_framework_text(path: Path, keys: FrameworkFile, is_open: bool, is_stated: bool) -> bool:
    """Whether a file with a table's ending is Kialo's export or an edge list.

    `is_open` says that no key marks the file as opinions, and `is_stated` that some key marks it as links.
    """
    start = start_of(path)
    if holds_kialo(path, start):
        return True
    layout = find_layout(start, keys)
    if layout is None or not (is_open or layout.is_declared):
        return False
    if layout.is_doubtful and not is_stated:
        raise question(path, "1", "2", has_header=False)
    return True


def _search_limits() -> dict[str, Any]:
    """With these, a run finishes however many extensions there are, and however hard they are to find."""
    return {"partial": EXTENSIONS_FOLLOWED, "limits": {"seconds": SECONDS_PER_SEARCH}}
