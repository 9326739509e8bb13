"""Writing a figure to a file."""

import warnings
from collections.abc import Callable
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from credalsim.errors import CredalsimWarning, InputError, Problem
from credalsim.io.disk import write_atomically

FORMATS = (".png", ".svg", ".pdf")


def check_format(path: Path) -> None:
    """Refuse a file name that does not end in a format that can be written."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(Problem(str(path), f"a figure's file ends in {', '.join(FORMATS[:-1])} or {FORMATS[-1]}"))


def save_figure(make: Callable[[], Figure], path: Path) -> None:
    """Make a figure and write it atomically. A PDF gets no Type 3 fonts, which journals refuse."""
    with warnings.catch_warnings(record=True) as caught, mpl.rc_context({"pdf.fonttype": 42}):
        warnings.simplefilter("always", UserWarning)
        write_atomically(path, make().savefig)
    # matplotlib warns once per letter.
    others = [warning for warning in caught if "missing from font" not in str(warning.message)]
    for warning in others:
        warnings.warn(warning.message, stacklevel=1)
    if len(others) < len(caught):
        message = f"no font here has all the letters in the labels, so {path.name} has boxes for some"
        warnings.warn(message, CredalsimWarning, stacklevel=1)
