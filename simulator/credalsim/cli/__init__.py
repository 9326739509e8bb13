"""The `credalsim` command."""

import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from cyclopts import App, CycloptsError, Parameter

from credalsim.cli import commands
from credalsim.errors import CredalsimError, CredalsimWarning
from credalsim.version import __version__

BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141

app = App(
    name="credalsim",
    help="Simulate deliberation under uncertainty. Start with: credalsim run diagnosis",
    version=__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
for command in (commands.run, commands.evaluate, commands.explain, commands.scenarios):
    app.command(command)


def main(arguments: Sequence[str] | None = None) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("default", CredalsimWarning)
        warnings.showwarning = _show_warning
        try:
            app(arguments, exit_on_error=False)
            sys.stdout.flush()
        except CycloptsError:
            sys.exit(BAD_INPUT)
        except CredalsimError as error:
            _stop(f"error: {error}", error, BAD_INPUT)
        except KeyboardInterrupt as error:
            _stop("Interrupted.", error, INTERRUPTED)
        except BrokenPipeError:
            # As with `| head`. Python flushes once more on the way out, which must not fail too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(BROKEN_PIPE)


def _stop(message: str, error: BaseException, status: int) -> None:
    print(message, *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
    sys.exit(status)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"note: {message}", file=sys.stderr)
