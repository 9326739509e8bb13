"""Sentences about a run that its summary, its report and its figures share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from credalsim.argumentation.catalogue import NO_EXTENSION
from credalsim.results.run import Run
from credalsim.words import counted


def has_attacks(run: Run) -> bool:
    """Whether there is any at any step. Without one, extensions and rationality say nothing."""
    return any(framework.attacks for framework in run.frameworks.values())


def agents_at_end(run: Run) -> int:
    """How many agents are present at the last step."""
    return int(run.table("summary", [run.last_step])["agents"].iloc[0])


def rows_at(run: Run, table: str, step: int) -> list[dict[str, Any]]:
    """One step's rows of a table."""
    return [row for piece in run.pieces(table, [step]) for row in piece.to_pylist()]


def who_is_left_out(run: Run, arguments: pd.DataFrame) -> Iterator[str]:
    """Sentences on who holds no opinion and who reaches no limit, given the last step's rows of `arguments`."""
    agents, holders = agents_at_end(run), arguments["holders"]
    subject = "At the end, agents" if run.last_step else "Agents"
    cells = agents * len(arguments)
    if (held := int(holders.sum())) < cells:
        sentence = (
            f"{subject} hold {held:,} of {cells:,} possible opinions ({held / cells:.1%}). Each argument's figures "
            f"are over its holders, who number from {holders.min():,} to {holders.max():,}."
        )
        if unheld := int((holders == 0).sum()):
            sentence += f" Unranked, since nobody has an opinion there: {counted(unheld, 'argument')}."
        kept = run.last_step in run.manifest.opinion_steps
        if kept and (silent := int(np.isnan(run.opinions().to_numpy()).all(axis=1).sum())):
            sentence += f" With no opinion at all: {counted(silent, 'agent')}."
        yield sentence
    if affected := int((arguments["unconverged"] != 0).sum()):
        most = arguments["unconverged"].max()
        who = "some agents" if pd.isna(most) or not most else f"up to {counted(int(most), 'agent')}"
        yield f"The strength of {counted(affected, 'argument')} leaves out {who}, for whom a cycle reaches no limit."


def without_extensions(run: Run) -> dict[str, bool]:
    """The semantics that have no row in the last step's extensions, each with whether it may have some all the same."""
    listed_there = set(run.table("extensions", [run.last_step])["semantics"])
    missing = [name for name in run.resolved["semantics"] if name not in listed_there]
    if not missing:
        return {}
    statuses = run.table("acceptance", semantics=missing).groupby("semantics")["status"].last()
    return {name: statuses[name] != NO_EXTENSION for name in missing}


def on_missing_extensions(run: Run) -> dict[str, str]:
    """A sentence for each of those semantics."""
    return {name: on_missing(name, may_exist) for name, may_exist in without_extensions(run).items()}


def on_missing(semantics: str, may_exist: bool) -> str:
    """Why a semantics has no extension to show."""
    if may_exist:
        return f"The {semantics} extensions are not listed, being too many or too slow to find."
    return f"There is no {semantics} extension."
