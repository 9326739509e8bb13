"""Whether a table's file has addresses in it, and so must not be copied in among results."""

import zipfile
from itertools import chain
from pathlib import Path

from credalsim.io.addresses import WITHHELD, has_address
from credalsim.io.files import TABLE_ENDINGS, WORKBOOKS
from credalsim.io.labelled import LABELLED_ENDINGS
from credalsim.io.sheets import read_table
from credalsim.io.text import read_text


def holds_addresses(path: Path) -> bool:
    """Of a file that a scenario has read. Hidden sheets, and rows and columns that were passed over, count too."""
    ending = path.suffix.lower()
    if ending in WORKBOOKS:
        with zipfile.ZipFile(path) as book:
            parts = (part for part in book.namelist() if part.startswith("xl/") and "theme" not in part)
            return any(has_address(book.read(part).decode("latin-1")) for part in parts)
    if ending in (".parquet", *LABELLED_ENDINGS):
        table = read_table(path)
        words = (word for position in range(len(table.header)) for word in table.words(position))
        # The reader has already put a mark in place of an address in a question.
        texts = chain(map(str, table.cells.index.unique()), table.texts.values(), words)
        return any(has_address(text) or WITHHELD in text for text in texts)
    return ending in TABLE_ENDINGS and has_address(read_text(path))
