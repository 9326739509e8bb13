"""A Pol.is export: its statements, and each participant's votes on them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from credalsim.errors import InputError, Problem
from credalsim.scenario.frameworks.contents import Contents
from credalsim.scenario.frameworks.pairs import STATEMENT_TITLES, holds_statements, read_statements
from credalsim.scenario.reading.account import Account
from credalsim.scenario.reading.sheets import read_table
from credalsim.scenario.reading.table import Table, folded

VOTES = {"1": 0.85, "0": 0.5, "-1": 0.15}
VOTE_NAMES = {"agree": "1", "pass": "0", "disagree": "-1"}
WIDE_TITLES, LONG_TITLES = ("participant", "group-id", "n-votes"), ("voter-id", "comment-id", "vote")


class Export(NamedTuple):
    comments: Path
    votes: Path


def is_part(table: Table, path: Path) -> bool:
    titles = set(map(folded, table.header))
    has_votes = any(titles.issuperset(own) for own in (WIDE_TITLES, LONG_TITLES))
    return holds_statements(table) or (has_votes and files_in(path.parent, path) is not None)


def files_in(folder: Path, given: Path | None = None) -> Export | None:
    """A download may put the conversation's id before each name. The matrix of votes comes before their log."""
    files = sorted(folder.glob("*.[cC][sS][vV]"))
    comments, votes = ([path for path in files if path.stem.lower().endswith(end)] for end in ("comments", "votes"))
    if given in comments or given in votes:
        prefix = (
            given.name.lower()
            .removesuffix(".csv")
            .removesuffix("comments")
            .removesuffix("votes")
            .partition("participant")[0]
        )
        comments = [path for path in comments if path.name.lower().startswith(prefix)]
        votes = [given] if given in votes else [path for path in votes if path.name.lower().startswith(prefix)]
    if len(comments) > 1:
        raise InputError(Problem(str(folder), "this holds several Pol.is exports; name the votes file of one"))
    votes.sort(key=lambda path: "participant" not in path.name.lower())
    return Export(comments[0], votes[0]) if comments and votes else None


def opinion_keys(export: Export, options: Mapping[str, Any], account: Account) -> tuple[int, dict[str, Any]]:
    """The number of participants, and the keys with which to read their votes."""
    comments = read_table(export.comments, titles=STATEMENT_TITLES)
    if not holds_statements(comments):
        raise InputError(Problem(comments.place(), f"expected Pol.is's columns {' and '.join(STATEMENT_TITLES)}"))
    rejected = read_statements(comments, Contents(comments.source))
    votes = read_table(export.votes, titles=(*WIDE_TITLES, *LONG_TITLES))
    titles = {folded(title): title for title in votes.header}
    mapping = VOTES | {VOTE_NAMES.get(str(vote).lower(), str(vote)): p for vote, p in options.get("values", {}).items()}
    keys: dict[str, Any] = {"missing": "mean", "unrated": mapping["0"]}
    if titles.keys() >= set(LONG_TITLES):
        keys |= {"latest": titles["timestamp"]} if "timestamp" in titles else {}
        others = [title for own, title in titles.items() if own not in (*LONG_TITLES, "timestamp")]
    else:
        others = [title for own, title in titles.items() if own != "participant" and not own.isdecimal()]
    if "values" not in options:
        _check_signs(comments, votes)
    shares = ", ".join(f"{name} is {mapping[vote]}" for name, vote in VOTE_NAMES.items())
    account.assumed.append(f"as probabilities, {shares}; `values` changes that")
    own = {"values": mapping, "ignore": [*others, *rejected, *options.get("ignore", ())]}
    voters = votes.header.index(titles["voter-id"]) if "voter-id" in titles else 0
    return len(votes.distinct(voters)[1]), {"values": mapping, **keys, **options} | own


def _check_signs(comments: Table, votes: Table) -> None:
    """Pol.is's own database has -1 for agree, and a dump of that would turn every opinion round."""
    tallies, cast = (table.cells.set_axis(list(map(folded, table.header)), axis=1) for table in (comments, votes))
    if (
        not {"agrees", "disagrees"} <= set(tallies.columns)
        or tallies.columns.has_duplicates
        or cast.columns.has_duplicates
    ):
        return
    tallies = tallies.set_index("comment-id")[["agrees", "disagrees"]].apply(pd.to_numeric, errors="coerce")
    if {"vote", "comment-id"} <= set(cast.columns):
        margins = pd.to_numeric(cast["vote"], errors="coerce").groupby(cast["comment-id"]).sum()
    else:
        margins = cast.apply(pd.to_numeric, errors="coerce").sum()
    if ((tallies["agrees"] - tallies["disagrees"]) * margins).sum() < 0:
        cause = f"these votes run against the tallies in {comments.source}, as if -1 meant agree"
        raise InputError(Problem(votes.source, f"{cause}; say what 1 and -1 stand for with `values`"))
