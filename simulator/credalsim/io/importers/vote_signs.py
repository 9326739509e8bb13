"""What 1 and -1 mean in a Pol.is export. Its own database has -1 for agree, so a dump may have either."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from credalsim.errors import InputError, Problem
from credalsim.io.blocks import checked
from credalsim.io.import_report import ImportReport
from credalsim.io.ratings import Ratings
from credalsim.io.text import read_text

PROBABILITIES = {"agree": 0.85, "pass": 0.5, "disagree": 0.15}
# As a row of summary.csv, a key of format.json, or a comment on the first line of the votes.
DECLARATION = re.compile(r"""(?:^|[{,]\s*(?="))[#"\s]*vote-convention"?\s*[:,;\t]\s*"?([^"\n]*)""", re.MULTILINE)
SIGN = re.compile(r"\b(agree|disagree|pass)\s*=\s*([+-]?\d+)")
AS_NUMBERS = "`values` by number, such as 1=0.15,-1=0.85 if -1 means agree"


def vote_values(
    agreement: float, given: Mapping[Any, Any], votes: Path, declaring: Sequence[Path], report: ImportReport
) -> dict[str, float]:
    """Settle the probability that each vote stands for.

    Parameters
    ----------
    agreement
        Above 0 if the export's own tallies say that 1 means agree, below 0 if they say that -1 does, and else 0.
    given
        The user's `values`: by name, such as agree, or by the number in the file.
    votes, declaring
        The file of votes, and others that may declare their signs.
    report
        Takes what is assumed.

    Returns
    -------
    dict
        By the vote as the file has it.

    Raises
    ------
    InputError
        If the votes would be read against the tallies, and the user has not plainly asked for that.
    """
    declared, source = _declared_sign(votes, declaring)
    sign = declared or 1
    number = {"agree": str(sign), "pass": "0", "disagree": str(-sign)}
    values = {number[name]: probability for name, probability in PROBABILITIES.items()}
    for vote, probability in checked(Ratings, {"values": given}, "").values.items():
        word = str(vote).strip()
        values[number.get(word.lower(), word.removeprefix("+"))] = probability

    read_as = 1 if values["1"] >= values["-1"] else -1
    by_number = {str(vote).strip().removeprefix("+") for vote in given} >= {"1", "-1"}
    # Tallies can be reversed along with the votes, so values that turn the usual reading round are obeyed.
    is_deliberate = read_as != sign or (declared and by_number)
    if agreement * read_as < 0 and not is_deliberate:
        claim = f"though {source} declares that {sign} means agree" if declared else "as if -1 meant agree"
        cause = f"these votes run against the tallies of agrees and disagrees, {claim}; give {AS_NUMBERS}"
        raise InputError(Problem(str(votes), cause))

    as_declared = f", as {source} declares" if declared else ""
    basis = as_declared if read_as == sign else ", as `values` says"
    report.assumed.append(f"a vote of {read_as} means agree, and {-read_as} disagree{basis}")
    shares = f"agree is {values[str(read_as)]:g}, pass is {values['0']:g}, disagree is {values[str(-read_as)]:g}"
    report.chosen.append(f"as probabilities, {shares}; `values` changes that")
    return values


def _declared_sign(votes: Path, declaring: Sequence[Path]) -> tuple[int, str]:
    """The vote that means agree and the file that says so, or 0 if none does."""
    lines = {votes: read_text(votes).splitlines()[:1], **{path: read_text(path).splitlines() for path in declaring}}
    found: dict[int, str] = {}
    for path, own in lines.items():
        for declaration in DECLARATION.findall("\n".join(own)):
            signs = {name: int(value) for name, value in SIGN.findall(declaration)}
            agree = signs.get("agree", 0)
            if abs(agree) != 1 or signs.get("disagree", -agree) != -agree or signs.get("pass", 0):
                cause = f"the vote-convention {declaration.strip()!r} should read like agree=+1;disagree=-1;pass=0"
                raise InputError(Problem(str(path), cause))
            found[agree] = path.name
    if len(found) > 1:
        cause = f"{' and '.join(found.values())} declare opposite vote-conventions"
        raise InputError(Problem(str(votes.parent), cause))
    return next(iter(found.items()), (0, ""))
