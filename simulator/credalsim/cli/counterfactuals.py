"""`credalsim what-if`, `influence` and `flip`."""

import shlex
import sys
from collections.abc import Callable
from math import isnan
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import credalsim
from credalsim.cli.options import Overrides, Positive, Repeated, load

NONE_FOUND = 1
Candidates = Literal["agents", "arguments"]


def what_if(
    scenario: str,
    /,
    *,
    event: Repeated = None,
    changes: Annotated[Repeated, Parameter(name="--set")] = None,
    both: Repeated = None,
    replicates: Positive = 1,
    measure: str = "mean",
    out: Path | None = None,
    csv: Path | None = None,
    overwrite: bool = False,
    time_limit: float = 600,
    rows: Positive = 20,
) -> None:
    """Run a scenario and a changed one on the same seeds, and show the difference.

    Parameters
    ----------
    scenario
        A scenario file, a bundled scenario's name, or a saved run's folder.
    event
        An event to add, as in "{step: 5, kind: leave, agents: jurors-1}". Repeatable.
    changes
        Override a key in the changed scenario, as in --set rationality=attacker. Repeatable.
    both
        Override a key in both scenarios. Repeatable.
    replicates
        How many seeds. One is the scenario's own, and gives no interval.
    measure
        A column of the arguments table, or accepted or rejected.
    out
        The figure's file. By default, a new what-if.png.
    csv
        A file for the differences at every step.
    overwrite
        Replace those files if they are there.
    time_limit
        Refuse at once if the runs would take more seconds than this.
    rows
        The most rows to print.
    """
    from credalsim.cli.terminal import say, show_table
    from credalsim.errors import InputError
    from credalsim.io.document import parse_yaml
    from credalsim.scenario.overrides import parse_assignments

    documents = [parse_yaml(text, "--event") for text in event or ()]
    if problems := [problem for document in documents for problem in document.problems]:
        raise InputError(*problems)
    save = _saver(out, Path("what-if.png"), csv, overwrite)
    change = credalsim.what_if(
        load(scenario, both),
        events=[document.data for document in documents],
        overrides=parse_assignments(changes or ()),
        replicates=replicates,
        measures=[measure, "accepted", "rejected"],
        time_limit=time_limit,
    )
    step = change.table["step"].max()
    last = change.table[change.table["step"] == step].set_index(["measure", "argument"]).sort_index()
    largest_first = last.loc[measure].sort_values("difference", key=lambda own: -own.abs(), kind="stable")

    def verdict(argument: str, side: str) -> str:
        shares = {name: last.loc[(name, argument), side] for name in ("accepted", "rejected")}
        shares["open"] = 1 - sum(shares.values())
        usual = max(shares, key=shares.__getitem__)
        return usual if shares[usual] > 1 - 1e-9 else f"{usual} in {shares[usual]:.0%}"

    cells = (
        [str(name), f"{row.original:.3f}", f"{row.changed:.3f}", _effect(row.difference, row.low, row.high)]
        + [verdict(str(name), side) for side in ("original", "changed")]
        if row.n
        else [str(name), "-", "-", "not in both", "-", "-"]
        for name, row in largest_first[:rows].iterrows()
    )
    header = ["Id", "Original", "Changed", "Difference", "Verdict", "Changed verdict"]
    show_table(f"{change.original.name}: {measure} at step {step}", header, cells, len(largest_first))
    say(" ".join(change.notes), "dim")
    save(lambda: credalsim.plot_what_if(change), change.table)


def influence(
    scenario: str,
    argument: str,
    /,
    *,
    of: Candidates = "agents",
    measure: str = "mean",
    among: Repeated = None,
    replicates: Positive = 1,
    overrides: Overrides = None,
    out: Path | None = None,
    csv: Path | None = None,
    overwrite: bool = False,
    time_limit: float = 600,
    rows: Positive = 20,
) -> None:
    """Rank the agents, or the other arguments, by how the last step would differ without each.

    Parameters
    ----------
    scenario
        A scenario file, a bundled scenario's name, or a saved run's folder.
    argument
        The one that is measured.
    of
        Whether agents leave or arguments are withdrawn.
    measure
        A column of the arguments table, or accepted or rejected.
    among
        An agent, a group or an argument to try. Repeatable. By default, all.
    replicates
        How many seeds. One is the scenario's own, and gives no interval.
    out
        The figure's file. By default, a new influence.png.
    csv
        A file for every effect.
    overwrite
        Replace those files if they are there.
    time_limit
        Refuse at once if the runs would take more seconds than this.
    rows
        The most rows to print and to draw.
    """
    from credalsim.cli.terminal import say, show_columns
    from credalsim.words import cut, quoted

    save = _saver(out, Path("influence.png"), csv, overwrite)
    effects = credalsim.influence(
        load(scenario, overrides),
        argument,
        of=of,
        measure=measure,
        among=among,
        replicates=replicates,
        time_limit=time_limit,
    )
    shown, texts = effects[:rows], effects.attrs["texts"]
    columns = {
        "Agent" if of == "agents" else "Id": list(shown["name"]),
        "Effect": list(map(_effect, shown["effect"], shown["low"], shown["high"], strict=True)),
    }
    if of == "arguments" and any(texts.values()):
        columns["Text"] = [cut(texts[name]) for name in shown["name"]]
    title = f"The last {measure} of {quoted(argument, texts[argument])}: with each {of[:-1]}, less without"
    show_columns(title, columns, len(effects))
    say(" ".join(effects.attrs["notes"]), "dim")
    save(lambda: credalsim.plot_influence(effects, most=rows), effects)


def flip(
    scenario: str,
    argument: str,
    /,
    *,
    of: Candidates = "agents",
    to: Literal["accepted", "rejected"] | None = None,
    step: Positive | None = None,
    opinion: float | None = None,
    among: Repeated = None,
    overrides: Overrides = None,
    most_runs: int = 5_000,
    time_limit: float = 600,
) -> None:
    """Find the fewest agents to persuade, or arguments to withdraw, to turn a verdict round. If none, exit with 1.

    Parameters
    ----------
    scenario
        A scenario file, a bundled scenario's name, or a saved run's folder.
    argument
        The one whose last verdict is to change.
    of
        Whether agents are persuaded or arguments withdrawn.
    to
        The verdict wanted. By default, rejected if it ends accepted, and otherwise accepted.
    step
        When to intervene. By default, persuasion is tried at the first step, the last event's and the last.
    opinion
        What agents are persuaded to. By default 0.9 or 0.1, and then 1 or 0.
    among
        An agent, a group or an argument to try. Repeatable. By default, all.
    most_runs
        Try every smaller set too, for a proof, if that takes no more runs than this.
    time_limit
        Refuse at once if the runs would take more seconds than this.
    """
    import json

    from credalsim.cli.terminal import say

    spec = load(scenario, overrides)
    options: dict[str, Any] = {"of": of, "to": to, "step": step, "opinion": opinion, "among": among}
    found = credalsim.flip(spec, argument, **options, most_runs=most_runs, time_limit=time_limit)
    if found is None:
        other = "arguments" if of == "agents" else "agents"
        say(f"No set of {of} was found that turns the verdict on {argument}. Try --of {other}, or another --step.")
        sys.exit(NONE_FOUND)
    say(str(found))
    command = ["credalsim", "what-if", scenario]
    for assignment in [*(overrides or ()), *([f"seed={found.scenario.seed}"] if spec.seed is None else [])]:
        command += ["--both", assignment]
    for event in found.events:
        command += ["--event", json.dumps(event, ensure_ascii=False)]
    say(f"\nSee it step by step: {shlex.join(command)}")


def _effect(mean: float, low: float, high: float) -> str:
    if isnan(mean):
        return "-"
    # What is left of equal runs is rounding error.
    mean, low, high = (round(number, 12) + 0.0 for number in (mean, low, high))
    return f"{mean:+.3g}" if isnan(low) else f"{mean:+.3g} [{low:+.3g}, {high:+.3g}]"


def _saver(out: Path | None, default: Path, csv: Path | None, overwrite: bool) -> Callable[[Any, Any], None]:
    """Check the files' names before anything runs, and give a function that writes a figure and a table there."""
    import pyarrow as pa

    from credalsim.cli.saving import new_file
    from credalsim.cli.terminal import say
    from credalsim.io.csv_writer import write_csv
    from credalsim.plots.files import check_format, save_figure

    figure = new_file(out, default, overwrite)
    check_format(figure)
    if csv is not None:
        csv = new_file(csv, csv, overwrite)

    def save(draw: Callable[[], Any], table: Any) -> None:
        save_figure(lambda: draw().figure, figure)
        if csv:
            write_csv([pa.Table.from_pandas(table, preserve_index=False)], csv)
        say(f"\nSaved {figure}{f' and {csv}' if csv else ''}")

    return save
