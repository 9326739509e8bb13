"""How an object shows itself in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

ROWS_SHOWN = 20


def card(
    title: str, lines: Iterable[str], header: Sequence[str] = (), rows: Iterable[Iterable[object]] = (), total: int = 0
) -> str:
    """A title, some sentences and the start of a table. The classes keep MathJax off a user's dollar signs."""
    parts = [f"<p dir=auto><b>{escape(title)}</b></p>", *(f"<p dir=auto>{escape(line)}</p>" for line in lines if line)]
    if header:
        body = "".join(_row("td", row) for row in islice(rows, ROWS_SHOWN))
        parts.append(f"<table><thead>{_row('th', header)}</thead><tbody>{body}</tbody></table>")
    if total > ROWS_SHOWN:
        parts.append(f"<p>… and {total - ROWS_SHOWN:,} more.</p>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _row(tag: str, cells: Iterable[object]) -> str:
    texts = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells)
    return (
        "<tr>"
        + "".join(
            f'<{tag} dir=auto style="text-align: start; white-space: pre-line">{escape(text)}</{tag}>' for text in texts
        )
        + "</tr>"
    )
