"""`credalsim fit`."""

from pathlib import Path
from typing import TYPE_CHECKING

import credalsim
from credalsim.cli.commands import Repeated
from credalsim.errors import CredalsimError, StoreError

if TYPE_CHECKING:
    from credalsim.experiments.fitting.comparison import Fit


def fit(
    table: Path,
    /,
    *,
    person: str = "person",
    panel: str | None = None,
    item: str = "item",
    round: str = "round",
    value: str = "value",
    truth: str | None = None,
    where: Repeated = None,
    scale: float | None = None,
    rounds: str | None = None,
    sheet: str | None = None,
    rules: str | None = None,
    folds: int = 10,
    seed: int = 1,
    out: Path | None = None,
) -> None:
    """Fit the rules to people's probabilities over two or more rounds, and compare them with two baselines.

    Parameters
    ----------
    table
        A CSV, TSV or xlsx file with a row for each person, item and round; or with a column for each of --rounds.
    person
        The column that names the person.
    panel
        The column that names the group who discuss together. By default `panel`, or else all are one group.
    item
        The column that names the claim being judged.
    round
        The column that names the round.
    value
        The column with the probability.
    truth
        A column with each item's outcome, for the rules that need one.
    where
        Keep only the rows with COLUMN=VALUE. Repeatable; values for one column are alternatives.
    scale
        The value that means certainty, such as 100. By default, 1.
    rounds
        The rounds to use, in order, such as before,after. By default, they go by their numbers.
    sheet
        The workbook's sheet, if several could be meant.
    rules
        The rules to fit, such as degroot,stay-or-move. By default, all that the data allows.
    folds
        How many parts the items are split into, each scored with parameters fitted to the others.
    seed
        For the folds and the random rules.
    out
        A new file to write the best rule to.
    """
    from credalsim.io.disk import writing_to

    if out is not None and out.exists():
        raise StoreError(f"{out} already exists; choose another name")
    wanted: dict[str, list[str]] = {}
    for condition in where or ():
        column, equals, allowed = condition.partition("=")
        if not equals:
            raise CredalsimError(f"--where {condition}: expected COLUMN=VALUE")
        wanted.setdefault(column.strip(), []).append(allowed)
    found = credalsim.fit(
        table,
        person=person,
        panel=panel,
        item=item,
        round=round,
        value=value,
        truth=truth,
        where=wanted,
        scale=scale,
        rounds=rounds.split(",") if rounds else None,
        sheet=sheet,
        rules=rules.split(",") if rules else None,
        folds=folds,
        seed=seed,
    )
    _show(found)
    if out is not None:
        with writing_to(out):
            out.parent.mkdir(parents=True, exist_ok=True)
            with out.open("x", encoding="utf-8") as file:
                file.write(found.rule_block())
        print(f"Saved in {out}")


def _show(found: "Fit") -> None:
    from credalsim.cli.terminal import say, show_table

    say(found.data)
    cells = []
    for name, row in found.table.iterrows():
        scores = [f"{row[column]:.4f}" for column in ("crps", "absolute_error", "interval_crps", "width")]
        parameters = ", ".join(f"{key} {number:g}" for key, number in row["parameters"].items())
        cells.append([str(name), *scores, row["loses_to"] or "-", parameters])
    header = ["Rule", "CRPS", "Error", "Ends", "Width", "Loses to", "Parameters"]
    show_table(f"Cross-validated by item, in {found.folds} folds; lower is better", header, cells, 0, header[-2:])
    say("Error is the absolute error of the median forecast. Ends is the CRPS of each panel's two bounds.", "dim")
    say(f"Width is that interval's, as forecast; it was in fact {found.table['observed_width'].iloc[0]:.4f}.", "dim")
    for kind, why in found.left_out.items():
        say(f"{kind} is left out: {why}.", "dim")
    say(f"\n{found.verdict}", "bold")
    say(found.rule_block().splitlines()[-1])
