"""`credalsim import`, `convert` and `schema`."""

import json
import shlex
import warnings
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import credalsim
from credalsim.cli.commands import Repeated
from credalsim.errors import CredalsimError, CredalsimWarning

Text = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


def import_file(
    path: Path,
    /,
    *,
    out: Path | None = None,
    framework: Path | None = None,
    sheet: str | None = None,
    scale: Text = None,
    values: Text = None,
    missing: str | None = None,
    unrated: str | None = None,
    ignore: Repeated = None,
    agent: str | None = None,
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
        Opinions or links (CSV, TSV, xlsx), a Pol.is folder, Argdown or AIF JSON, GraphML, .apx, .tgf, .af or .bag.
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
    missing
        For opinions: what a blank means. By default abstain, for no opinion; or a probability; mean, for the
        argument's; or drop, to leave the agent out.
    unrated
        For opinions: the probability of an argument that nobody rated.
    ignore
        For opinions: a column, or an argument, to pass over. Repeatable.
    agent
        For opinions: the column of names.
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
        For links: the column that says which it is.
    weight
        For links: the column of weights, from 0 to 1.
    links
        For links with no labels: attack, the default, or support.
    labels
        For links: what the table's own words mean, such as rebuts=attack,backs=support,other=none.
    overwrite
        Replace the scenario if it is there.
    """
    from credalsim.cli.saving import new_file

    options: dict[str, Any] = {"sheet": sheet, "scale": scale.split("..") if scale and ".." in scale else scale}
    options |= {"values": values and _pairs("--values", values), "labels": labels and _pairs("--labels", labels)}
    options |= {"missing": missing, "unrated": unrated, "ignore": ignore}
    options |= {"agent": agent, "argument": argument, "value": value, "latest": latest}
    options |= {"source": source, "target": target, "relation": relation, "weight": weight, "links": links}
    path = path.expanduser()
    out = new_file(out, Path(f"{path.resolve().name if path.is_dir() else path.stem}.yaml"), overwrite)
    given = {key: option for key, option in options.items() if option is not None}
    try:
        print(credalsim.import_scenario(path, out, framework=framework, overwrite=overwrite, **given))
    except credalsim.InputError as error:
        if flags := [f"--{key}" for key in (*options, "framework") if f"`{key}`" in str(error)]:
            error.add_note(f"With import, give {' and '.join(flags)}; credalsim import --help shows how.")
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


def _pairs(flag: str, given: str) -> dict[str, str]:
    parts = [part.rpartition("=") for part in given.split(",")]
    if not all(word.strip() and meaning.strip() for word, _, meaning in parts):
        raise CredalsimError(f"{flag} {given}: expected WORD=MEANING, with commas between them and points for decimals")
    return {word.strip(): meaning.strip() for word, _, meaning in parts}
