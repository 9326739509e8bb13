"""Text and tables on standard output. Users' text is never read as markup."""

from collections.abc import Container, Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from credalsim.io.values import CONTROL

LOG_WIDTH = 140
NUMERIC = ("Step", "Rank", "Size", "By mean", "Above", "Holders", "Believing")
WRAPPING = ("Text", "Members", "Id", "Set", "Agent", "Attack")


def show_table(
    title: str, header: Sequence[str], cells: Iterable[Sequence[str]], total: int, wrapping: Container[str] = WRAPPING
) -> None:
    """Print some rows, and how many more of the `total` there are."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 0, 0, 0))
    for name in header:
        # Only words may wrap: a number cut short would read as another number.
        wraps = name in wrapping
        table.add_column(name, justify="right" if name in NUMERIC else "left", no_wrap=not wraps, overflow="fold")
    for row in cells:
        table.add_row(*(CONTROL.sub(" ", cell) for cell in row))
    say(f"\n{title}", "bold")
    console().print(table)
    if total > table.row_count:
        say(f"... and {total - table.row_count:,} more; --rows prints more.", "dim")


def show_columns(title: str, columns: Mapping[str, Sequence[str]], total: int) -> None:
    """As `show_table`, with the cells by column."""
    show_table(title, list(columns), zip(*columns.values(), strict=True), total)


def console() -> Console:
    """Standard output, at least 80 columns wide, and wider in a log."""
    screen = Console(markup=False, emoji=False, highlight=False)
    screen.width = max(screen.width, 80) if screen.is_terminal else LOG_WIDTH
    return screen


def say(text: str, style: str | None = None) -> None:
    """Print a line, and leave its wrapping to the terminal."""
    console().print(text, style=style, soft_wrap=True)
