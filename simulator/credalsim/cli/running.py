"""`credalsim run`, `evaluate` and `explain`."""

from pathlib import Path

import credalsim
from credalsim.cli.loading import no_search_for_cycles
from credalsim.cli.options import Overrides, Positive, load


def run(
    scenario: str,
    /,
    *,
    out: Path | None = None,
    overrides: Overrides = None,
    overwrite: bool = False,
    rows: Positive = 20,
) -> None:
    """Simulate a scenario, and save its tables and a plot of the bounds.

    Parameters
    ----------
    scenario
        A scenario file, a bundled scenario's name, a saved run's folder to run again, or a file that import reads.
    out
        The folder to save in. By default, a new one under runs/.
    overwrite
        Replace the run that is already in that folder, once this one is complete.
    rows
        The most rows to print in each table.
    """
    with no_search_for_cycles():
        from credalsim.cli import display, progress, saving

        spec = load(scenario, overrides)
        simulate = credalsim.run  # this loads Mesa
    with saving.output_folder(out, spec.name) as folder, progress.reporter("step") as report:
        result = simulate(spec, folder, overwrite=overwrite, on_step=lambda step: report(step, spec.steps))
    with no_search_for_cycles():
        saving.save_plot(result, folder)
        display.show_run(result, rows)
    display.show_location(result, folder)


def evaluate(
    scenario: str,
    /,
    *,
    out: Path | None = None,
    overrides: Overrides = None,
    overwrite: bool = False,
    rows: Positive = 20,
) -> None:
    """Analyse the opinions as given, with no revision and no repair.

    Parameters
    ----------
    scenario
        A scenario file, a bundled scenario's name, a saved run's folder, or a file that import reads.
    out
        A folder to save the tables and the plot in, for `explain` or for Python.
    overwrite
        Replace the run that is already in that folder.
    rows
        The most rows to print in each table.
    """
    with no_search_for_cycles():
        from credalsim.cli import display, saving

        spec = load(scenario, overrides)
    result = credalsim.evaluate(spec)
    if out is not None:
        saving.save_plot(result.save(out, overwrite=overwrite), out)
    display.show_evaluation(result, rows)
    if out is not None:
        display.show_location(result, out)


def explain(
    run: Path,
    argument: str | None = None,
    /,
    *,
    extension: str | None = None,
    position: int | None = None,
    than: str | None = None,
    since: int | None = None,
    step: int | None = None,
    brief: bool = False,
    run_code: bool = False,
) -> None:
    """Say why an argument is ranked where it is. Ask with one of --position, --than and --since.

    Parameters
    ----------
    run
        A saved run's folder.
    argument
        The argument's id.
    extension
        In place of an argument, a set's label: what holds its bounds down? It also takes --than.
    position
        Why is it at its rank, rather than at this position?
    than
        Why is it ahead of, or behind, this other argument?
    since
        Why has its rank changed since this step?
    step
        The step to ask about. By default, the last.
    brief
        Leave out the removals and the counterfactual.
    run_code
        If the run's strength is its author's own code, allow that to run.
    """
    with no_search_for_cycles():
        saved = credalsim.open_run(run, run_code=run_code)
    print(saved.why(argument, extension=extension, position=position, than=than, since=since, step=step, brief=brief))
