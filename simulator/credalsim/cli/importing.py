"""`credalsim import`, `convert` and `schema`."""

import json
import shlex
import warnings
from pathlib import Path
from typing import Any

import credalsim
from credalsim.cli.options import (
    Repeated,
    Text,
    parse_blank,
    parse_columns,
    parse_pairs,
    parse_scale,
    parse_values,
    parse_where,
)
from credalsim.errors import CredalsimWarning


def import_file(
    path: Path,
    /,
    *,
    out: Path | None = None,
    framework: Path | None = None,
    sheet: str | None = None,
    scale: Text = None,
    values: Text = None,
    blank: Text = None,
    missing: str | None = None,
    unrated: str | None = None,
    columns: Repeated = None,
    ignore: Repeated = None,
    where: Repeated = None,
    agent: str | None = None,
    groups: str | None = None,
    argument: str | None = None,
    value: str | None = None,
    latest: str | None = None,
    source: str | None = None,
    target: str | None = None,
    relation: str | None = None,
    weight: str | None = None,
    links: str | None = None,
    labels: Text = None,
    overwrite: bool = False,
) -> None:
    """Write a scenario for your own file, and say what was read, assumed and left out.

    Parameters
    ----------
    path
        Opinions or links (CSV, TSV, xlsx, SPSS, Stata), a Pol.is folder, an edge list, or a map or framework.
        Those are Kialo's text, Argdown, AIF or OVA JSON, GraphML, .apx, .tgf, .af and .bag.
    out
        The scenario to write. By default, a new .yaml file here, named after the source.
    framework
        For opinions: a file with the attacks and supports between their arguments.
    sheet
        The workbook's sheet, if several could be meant.
    scale
        For opinions: the number that means certainty, such as 100, or both ends, such as 1..5.
    values
        For opinions: the probability of each answer, such as agree=0.9,pass=0.5,disagree=0.1.
        The usual English agreement scales need none.
    blank
        For opinions: the codes and words that count as a blank, such as 77,99.
    missing
        For opinions: what a blank means. By default abstain, for no opinion.
        Or a probability; mean, for the argument's; or drop, to leave the agent out.
    unrated
        For opinions: the probability of an argument that nobody rated.
    columns
        For opinions: the only columns to take, such as Q1,Q2 or 'Q1_*' or C1..C20. Q1=tram renames one. Repeatable.
    ignore
        For opinions: a column, or an argument, to pass over. Repeatable.
    where
        For opinions: keep only the rows with COLUMN=VALUE. Repeatable; values for one column are alternatives.
    agent
        For opinions: the column of names.
    groups
        For opinions: the column that says which group each person is in.
    argument
        For opinions in a long table: the column of arguments.
    value
        For opinions in a long table: the column of opinions.
    latest
        For opinions in a long table: a column of numbers; of repeated opinions, that with the greatest counts.
    source
        For links: the column of the argument that attacks or supports.
    target
        For links: the column of the argument that is attacked or supported.
    relation
        For links: the column, or GraphML attribute, that says which it is.
    weight
        For links: the column of weights, from 0 to 1; or none, to leave them out.
    links
        For links with no label: attack or support. By default they attack, unless the file suggests otherwise.
    labels
        For links: what the file's own words or colours mean, such as rebuts=attack,backs=support,other=none.
    overwrite
        Replace the scenario if it is there.
    """
    from credalsim.cli.saving import new_file

    options: dict[str, Any] = {"sheet": sheet, "scale": parse_scale(scale), "values": parse_values(values)}
    options |= {"blank": parse_blank(blank), "missing": missing, "unrated": unrated}
    options |= {"columns": parse_columns(columns), "ignore": ignore, "where": parse_where(where) or None}
    options |= {"groups": groups, "labels": parse_pairs("--labels", labels)}
    options |= {"agent": agent, "argument": argument, "value": value, "latest": latest}
    options |= {"source": source, "target": target, "relation": relation, "weight": weight, "links": links}
    path = path.expanduser()
    out = new_file(out, Path(f"{path.resolve().name if path.is_dir() else path.stem}.yaml"), overwrite)
    given = {key: option for key, option in options.items() if option is not None}
    try:
        print(credalsim.import_scenario(path, out, framework=framework, overwrite=overwrite, **given))
    except credalsim.InputError as error:
        if flags := [f"--{key}" for key in (*options, "framework") if f"`{key}`" in str(error)]:
            error.add_note(f"With import, give {' or '.join(flags)} as needed; credalsim import --help shows how.")
        raise
    print(f"Saved {out}. Edit it, or run it as it is: {shlex.join(['credalsim', 'run', str(out)])}")


def convert(source: str, /, *, out: Path, lossy: bool = False, overwrite: bool = False) -> None:
    """Write a framework as .apx, .tgf, .af or .graphml.

    Parameters
    ----------
    source
        A framework in any format that import reads; or a scenario or a saved run, for its first framework.
    out
        The file to write. Its ending gives the format.
    lossy
        Go on if the format cannot hold the supports, the weights or some ids.
    overwrite
        Replace the file if it is there.
    """
    about_simulating = ".*assumed: (the file has no opinions|the framework is large|one outlier)"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", about_simulating, CredalsimWarning)
        framework = credalsim.load_scenario(source).framework
    credalsim.write_framework(framework, out, lossy=lossy, overwrite=overwrite)
    print(f"Saved {out}")


def schema() -> None:
    """Print the JSON Schema of a scenario file, with which an editor completes and checks one."""
    print(json.dumps(credalsim.scenario_schema(), indent=1))
