"""`credalsim fit`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import credalsim
from credalsim.cli.options import Repeated, Text, parse_blank, parse_columns, parse_scale, parse_values, parse_where

if TYPE_CHECKING:
    from credalsim.experiments.fitting.result import Fit


def fit(
    table: Path,
    /,
    *,
    person: str | None = None,
    panel: str | None = None,
    item: str | None = None,
    round: str | None = None,
    value: str | None = None,
    truth: str | None = None,
    survey: str | None = None,
    columns: Repeated = None,
    ignore: Repeated = None,
    where: Repeated = None,
    scale: Text = None,
    scales: Path | None = None,
    values: Text = None,
    blank: Text = None,
    rounds: Text = None,
    sheet: str | None = None,
    rules: str | None = None,
    folds: int = 10,
    seed: int = 1,
    out: Path | None = None,
    rule_only: bool = False,
    overwrite: bool = False,
) -> None:
    """Fit the rules to people's opinions over two or more rounds, and test whether they influenced each other.

    Parameters
    ----------
    table
        Any table that import reads. Items and rounds may each run down it or across it.
    person
        The column that names the person, or several, as in case,number.
    panel
        The column that names the group who discuss together. By default panel, group or table; or else all are one.
    item
        The column that names the claim being judged.
    round
        The column that names the round.
    value
        The column with the opinion.
    truth
        A column with each item's outcome, for the rules that need one.
    survey
        The column that names the questionnaire, if the same title stands for another item in each.
    columns
        In a wide table, the only items to read, such as tram,buses or C1..C20, or Q1=tram to rename. Repeatable.
    ignore
        A column to pass over. Repeatable.
    where
        Keep only the rows with COLUMN=VALUE. Repeatable; values for one column are alternatives.
    scale
        The number that means certainty, such as 100, or both ends, such as 1..7. By default, 1.
    scales
        In place of --scale, a table with the column of surveys, and each one's low and high.
    values
        The probability of each answer, such as agree=0.9,disagree=0.1. The usual English scales need none.
    blank
        The codes and words that mean no opinion, such as 77,99.
    rounds
        The rounds to use, in order, such as before,after: values of --round, or else marks on the columns' titles.
    sheet
        The workbook's sheet, if several could be meant.
    rules
        The rules to fit, such as degroot,stay-or-move. By default, all that the data allows.
    folds
        How many parts the panels are split into, each scored with parameters fitted to the others.
    seed
        For the folds, the strangers and the random rules.
    out
        A .yaml file for a scenario of these people under the best rule. Their opinions and a figure go beside it.
    rule_only
        Write only the rule to --out, with nobody's name or opinions.
    overwrite
        Replace those files if they are there.
    """
    from credalsim.experiments.fitting.fitted_scenario import check_destination
    from credalsim.io.disk import check_free

    out = out and out.expanduser()
    if out is not None and rule_only:
        check_free(out, overwrite)
    elif out is not None:
        check_destination(out, overwrite)
        check_free(out.with_suffix(".png"), overwrite)
    options: dict[str, Any] = {"person": person, "panel": panel, "item": item, "round": round, "value": value}
    options |= {"truth": truth, "survey": survey, "columns": parse_columns(columns), "ignore": ignore}
    options |= {"where": parse_where(where), "scale": parse_scale(scale), "scales": scales, "sheet": sheet}
    options |= {"values": parse_values(values), "blank": parse_blank(blank), "rounds": rounds and rounds.split(",")}
    try:
        found = credalsim.fit(table, **options, rules=rules.split(",") if rules else None, folds=folds, seed=seed)
    except credalsim.InputError as error:
        if flags := [f"--{key}" for key in options if f"`{key}`" in str(error)]:
            error.add_note(f"With fit, these are {' and '.join(flags)}; credalsim fit --help shows how.")
        raise
    _show(found)
    if out is not None:
        _save(found, out, rule_only, overwrite)


def _show(found: Fit) -> None:
    from credalsim.cli.terminal import say, show_table

    for note in found.notes:
        say(note, "dim")
    say(found.data)
    cells = []
    for name, row in found.table.iterrows():
        scores = [f"{row[column]:.4f}" for column in ("crps", "absolute_error", "interval_crps", "width")]
        parameters = ", ".join(f"{key} {number:g}" for key, number in row["parameters"].items())
        cells.append([str(name), *scores, row["loses_to"] or "-", parameters])
    header = ["Rule", "CRPS", "Error", "Ends", "Width", "Loses to", "Parameters"]
    title = f"Cross-validated by {found.held_out}, in {found.folds} folds; lower is better"
    show_table(title, header, cells, 0, header[-2:])
    say("Error is the absolute error of the median forecast. Ends is the CRPS of each panel's two bounds.", "dim")
    say(f"Width is that interval's, as forecast; it was in fact {found.table['observed_width'].iloc[0]:.4f}.", "dim")
    for kind, why in found.left_out.items():
        say(f"{kind} is left out: {why}.", "dim")
    if (placebo := found.placebo) is not None:
        scores_of = f"{placebo.own:.4f} hearing one's own panel, and {placebo.strangers:.4f} hearing as many strangers"
        say(f"\nThe placebo: {found.best} has a CRPS of {scores_of}.")
    say(f"\n{found.verdict}", "bold")
    say(f"\n{found.rule_block().splitlines()[-1]}")
    intervals = found.table["intervals"][found.best].items()
    say(f"95% intervals: {', '.join(f'{name} {low:g} to {high:g}' for name, (low, high) in intervals)}")


def _save(found: Fit, out: Path, rule_only: bool, overwrite: bool) -> None:
    from credalsim.io.disk import write_atomically
    from credalsim.plots.files import save_figure

    if rule_only:
        write_atomically(out, lambda file: file.write_text(found.rule_block(), "utf-8"))
        print(f"Saved in {out}")
        return
    opinions, figure = found.write_scenario(out, overwrite=overwrite), out.with_suffix(".png")
    save_figure(lambda: credalsim.plot_fit(found)[0].figure, figure)  # type: ignore[arg-type, return-value]
    print(f"Saved {out}, the people's first answers in {opinions}, and a figure in {figure}.")
    print(f"Run it, or ask what-if about it: {shlex.join(['credalsim', 'run', str(out)])}")
