"""A Pol.is export: its statements, and each participant's votes on them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from credalsim.argumentation.framework import natural_key
from credalsim.errors import InputError, Problem
from credalsim.io.frameworks.contents import Contents
from credalsim.io.frameworks.statements import STATEMENT_TITLES, holds_statements, read_statements
from credalsim.io.import_report import ImportReport
from credalsim.io.importers.vote_signs import vote_values
from credalsim.io.ratings import Ratings
from credalsim.io.sheets import read_table
from credalsim.io.table import Table, folded
from credalsim.words import counted, listed

WIDE_TITLES, LONG_TITLES = ("participant", "group-id", "n-votes"), ("voter-id", "comment-id", "vote")
TRUE = ("true", "t", "1", "yes")


class ExportFiles(NamedTuple):
    """The two files of an export that are read."""

    comments: Path
    votes: Path

    def beside(self, ending: str) -> list[Path]:
        """The export's file with that name, if it is there, with or without the prefix that the others have."""
        names = {ending, self.comments.name.lower().removesuffix("comments.csv") + ending}
        return sorted(path for path in self.comments.parent.iterdir() if path.name.lower() in names)


class ExportKeys(NamedTuple):
    """How many participants an export has, and the keys of the scenario's `framework` and `opinions` that read it."""

    participants: int
    framework: dict[str, Any]
    opinions: dict[str, Any]


def is_part(table: Table, path: Path) -> bool:
    """Whether a table is one of the files of an export."""
    titles = set(map(folded, table.header))
    has_votes = any(titles.issuperset(own) for own in (WIDE_TITLES, LONG_TITLES))
    return holds_statements(table) or (has_votes and files_in(path.parent, path) is not None)


def files_in(folder: Path, given: Path | None = None) -> ExportFiles | None:
    """The export in a folder, or the one that the `given` file is part of.

    A download may put the conversation's id before each name. The matrix of votes comes before their log.
    """
    files = sorted(folder.glob("*.[cC][sS][vV]"))
    comments, votes = ([path for path in files if path.stem.lower().endswith(end)] for end in ("comments", "votes"))
    if given in comments or given in votes:
        prefix = given.stem.lower().removesuffix("comments").removesuffix("votes").partition("participant")[0]
        comments = [path for path in comments if path.name.lower().startswith(prefix)]
        votes = [given] if given in votes else [path for path in votes if path.name.lower().startswith(prefix)]
    if len(comments) > 1:
        raise InputError(Problem(str(folder), "this holds several Pol.is exports; name the votes file of one"))
    votes.sort(key=lambda path: "participant" not in path.name.lower())
    return ExportFiles(comments[0], votes[0]) if comments and votes else None


def read_export(export: ExportFiles, options: Mapping[str, Any], report: ImportReport) -> ExportKeys:
    """Work out how a scenario should read an export.

    Parameters
    ----------
    export
        Its files.
    options
        The user's keys for `opinions`, which outrank ours.
    report
        Takes what is assumed and left out.

    Returns
    -------
    ExportKeys
    """
    comments = read_table(export.comments, titles=STATEMENT_TITLES)
    if not holds_statements(comments):
        raise InputError(Problem(comments.place(), f"expected Pol.is's columns {' and '.join(STATEMENT_TITLES)}"))
    if not len(comments):
        raise InputError(Problem(comments.place(), "the export has no statements"))
    rejected = read_statements(comments, Contents(comments.source))
    votes = read_table(export.votes, titles=(*WIDE_TITLES, *LONG_TITLES))
    titles = {folded(title): title for title in votes.header}
    statements = _columns(comments).set_index("comment-id").drop(index=rejected, errors="ignore")
    participants, cast = _cast(votes)

    declaring = [*export.beside("summary.csv"), *export.beside("format.json")]
    values = vote_values(_agreement(statements, cast), options.get("values", {}), export.votes, declaring, report)
    keys: dict[str, Any] = {"values": values, "missing": "abstain"}
    if str(options.get("missing")).strip().lower() in ("mean", "drop"):
        keys["unrated"] = values["0"]
    if titles.keys() >= set(LONG_TITLES):
        if "timestamp" in titles:
            keys["latest"] = titles["timestamp"]
        used = [*LONG_TITLES, "timestamp"]
    else:
        used = ["participant", *filter(str.isdecimal, titles)]
        if "group-id" in titles and len(votes.distinct(votes.header.index(titles["group-id"]))[1]) > 1:
            keys["groups"] = titles["group-id"]
            used.append("group-id")

    ignored = options.get("ignore", [])
    ignored = [str(name) for name in (ignored if isinstance(ignored, list | tuple) else [ignored])]
    dropped = [*_dropped(statements, cast, report), *(name for name in ignored if name in statements.index)]
    if set(dropped) >= set(statements.index):
        raise InputError(Problem(comments.source, "no statement is left that anyone but its author voted on"))
    unused = [title for own, title in titles.items() if own not in used]
    ignore = list(dict.fromkeys([*unused, *rejected, *dropped, *ignored]))
    opinions = {**keys, **options, "values": values, "ignore": ignore}
    return ExportKeys(participants, {"ignore": dropped} if dropped else {}, opinions)


def _columns(table: Table) -> pd.DataFrame:
    """The cells as tidy text, under folded titles."""
    return pd.DataFrame({folded(title): table.read(at, str) for at, title in enumerate(table.header)}, dtype=object)


def _cast(votes: Table) -> tuple[int, pd.DataFrame]:
    """The number of participants, and a row for each vote: its `voter`, `statement` and `sign`."""
    titles, signs = list(map(folded, votes.header)), Ratings(scale=(-1, 1))
    voters_at = next((titles.index(title) for title in ("voter-id", "participant") if title in titles), 0)
    voters = np.array(votes.read(voters_at, str))
    is_long = set(titles) >= set(LONG_TITLES)
    columns = [titles.index("vote")] if is_long else [at for at, title in enumerate(titles) if title.isdecimal()]
    shares = signs.probabilities(votes.cells.iloc[:, columns])[0]
    rows, places = np.nonzero(~np.isnan(shares))
    if is_long:
        statements = np.array(votes.read(titles.index("comment-id"), str))[rows]
    else:
        statements = np.array(titles)[columns][places]
    cast = pd.DataFrame({"voter": voters[rows], "statement": statements, "sign": 2 * shares[rows, places] - 1})
    return len(set(voters.tolist())), cast


def _agreement(statements: pd.DataFrame, cast: pd.DataFrame) -> float:
    """Above 0 if the votes of 1 go with the statements' own tallies of agrees, below if against, and 0 if unknown."""
    if not {"agrees", "disagrees"} <= set(statements.columns):
        return 0.0
    agrees, disagrees = (pd.to_numeric(statements[title], errors="coerce") for title in ("agrees", "disagrees"))
    return float(((agrees - disagrees) * cast.groupby("statement")["sign"].sum()).sum())


def _dropped(statements: pd.DataFrame, cast: pd.DataFrame, report: ImportReport) -> list[str]:
    """The statements that are no claims put to the crowd."""
    meta = set(statements.index[statements["is-meta"].str.casefold().isin(TRUE)] if "is-meta" in statements else ())
    unseen: set[str] = set()
    if "author-id" in statements:
        cast = cast[cast["statement"].isin(statements.index)]
        by_others = cast["voter"] != cast["statement"].map(statements["author-id"])
        unseen = set(cast["statement"].unique()) - set(cast["statement"][by_others].unique()) - meta
    for names, reason in ((meta, "marked is-meta, as about the voters"), (unseen, "with no vote but the author's")):
        if names:
            ids = listed(sorted(names, key=natural_key), 1000)
            report.left_out.append(f"{counted(len(names), 'statement')} {reason}: {ids}")
    return sorted(meta | unseen, key=natural_key)
