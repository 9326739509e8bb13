"""The statements in Pol.is's comments.csv, as arguments with no links."""

from credalsim.argumentation.framework import natural_key
from credalsim.errors import InputError, Problem
from credalsim.io import values
from credalsim.io.addresses import without_addresses
from credalsim.io.frameworks.contents import Contents
from credalsim.io.table import Table, folded
from credalsim.words import counted, listed

STATEMENT_TITLES = ("comment-id", "comment-body")
REJECTED = -1


def holds_statements(table: Table) -> bool:
    """Whether a table has the columns of comments.csv."""
    return set(STATEMENT_TITLES) <= set(map(folded, table.header))


def read_statements(table: Table, contents: Contents) -> list[str]:
    """Add the statements to `contents`, and return the ids of those that a moderator rejected."""
    titles = list(map(folded, table.header))
    names = table.read(titles.index("comment-id"), values.identifier)
    texts = table.read(titles.index("comment-body"), without_addresses)
    verdicts = table.read(titles.index("moderated"), values.number) if "moderated" in titles else [0.0] * len(table)
    rejected: list[str] = []
    for row in sorted(range(len(table)), key=lambda row: natural_key(names[row])):
        if names[row] in contents.texts or names[row] in rejected[-1:]:
            raise InputError(Problem(table.place(row), f"the statement {names[row]} is repeated"))
        if verdicts[row] == REJECTED:
            rejected.append(names[row])
        else:
            contents.texts[names[row]] = texts[row]
    contents.report.read.append(f"{counted(len(table), 'statement')} of a Pol.is conversation, which has no links")
    if rejected:
        sentence = f"{counted(len(rejected), 'statement')} that a moderator rejected: {listed(rejected, 1000)}"
        contents.report.left_out.append(sentence)
    return rejected
