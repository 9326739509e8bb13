"""Counts and lists in words."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 10) -> str:
    """The names with commas between them, and a count in place of those past `most`."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 agent" or "1,200 agents"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(name: str, text: str, longest: int = 120) -> str:
    """An id with its text, if it has one.

    >>> quoted("7", "Close the  library."), quoted("7", "")
    ('7 (“Close the library”)', '7')
    """
    text = cut(" ".join(text.split()).rstrip("."), longest)
    return f"{name} (“{text}”)" if text else name


def cut(text: str, longest: int = 120) -> str:
    """The text, ending in an ellipsis if it is too long."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
