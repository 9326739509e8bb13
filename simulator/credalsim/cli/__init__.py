"""The `credalsim` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import io
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from cyclopts import App, CycloptsError, Parameter

from credalsim.cli import axioms, counterfactuals, fitting, importing, running, scenarios, showing, solving, sweeping
from credalsim.deadline import PROGRESS
from credalsim.errors import CredalsimError, CredalsimWarning, TimeLimitError
from credalsim.version import __version__

BAD_INPUT, OUT_OF_TIME, INTERRUPTED, BROKEN_PIPE = 2, 124, 130, 141

app = App(
    name="credalsim",
    help="Simulate deliberation under uncertainty. Start with: credalsim run diagnosis",
    version=__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
for command in (
    running.run,
    running.evaluate,
    running.explain,
    counterfactuals.what_if,
    counterfactuals.influence,
    counterfactuals.flip,
    sweeping.sweep,
    showing.plot,
    showing.report,
    showing.export,
    showing.dashboard,
    fitting.fit,
    solving.solve,
    axioms.axioms,
    scenarios.scenarios,
    importing.convert,
    importing.schema,
):
    app.command(command)
app.command(importing.import_file, name="import")


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because a progress bar stands in for the stream while it is shown.
        print(record.getMessage(), file=sys.stderr)


def script() -> None:
    """As `main`, for a process of its own."""
    # Searching the libraries' objects for cycles, as they load and at exit, is a quarter of a short command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    main()


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Our errors and warnings become lines on standard error, and an error sets the exit status."""
    PROGRESS.handlers, PROGRESS.propagate = [_ToStandardError()], False
    PROGRESS.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # an id that the terminal cannot show is no reason to fail
    with warnings.catch_warnings():
        warnings.simplefilter("default", CredalsimWarning)
        warnings.showwarning = _show_warning
        try:
            app(arguments, exit_on_error=False)
            sys.stdout.flush()
        except CycloptsError:
            sys.exit(BAD_INPUT)
        except TimeLimitError as error:
            _stop(f"error: {error}", error, OUT_OF_TIME)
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
