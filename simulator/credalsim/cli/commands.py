"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

if TYPE_CHECKING:
    from credalsim.scenario.scenario import Scenario

Overrides = Annotated[
    list[str] | None,
    Parameter(name="--set", json_list=False, help="Override a key, as in --set rule.rate=0.3. Repeatable."),
]
Rows = Annotated[int, Parameter(validator=validators.Number(gte=1))]


def run(
    scenario: str,
    /,
    *,
    out: Path | None = None,
    overrides: Overrides = None,
    overwrite: bool = False,
    rows: Rows = 20,
) -> None:
    """Simulate a scenario, and save its tables and a plot of the bounds.

    Parameters
    ----------
    scenario
        A scenario file, a bundled scenario's name, or a saved run's folder to run again.
    out
        The folder to save in. By default, a new one under runs/.
    overwrite
        Replace the run that is already in that folder.
    rows
        The most rows to print in each table.
    """
    from credalsim.cli import display, feedback, saving

    spec = _load(scenario, overrides)
    with saving.destination(out, spec.name) as folder, feedback.progress(spec.steps) as on_step:
        from credalsim.model.runner import run as simulate

        result = simulate(spec, folder, overwrite=overwrite, on_step=on_step)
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
    rows: Rows = 20,
) -> None:
    """Analyse the opinions as given, with no revision and no repair.

    Parameters
    ----------
    scenario
        A scenario file, a bundled scenario's name, or a saved run's folder.
    out
        A folder to save the tables and the plot in, for `explain` or for Python.
    overwrite
        Replace the run that is already in that folder.
    rows
        The most rows to print in each table.
    """
    from credalsim.cli import display, saving
    from credalsim.model.evaluation import evaluate as analyse

    spec = _load(scenario, overrides)
    result = analyse(spec)
    if out is not None:
        saving.save_plot(result.save(out, overwrite=overwrite), out)
    display.show_evaluation(result, rows)
    if out is not None:
        display.show_location(result, out)


def explain(
    run: Path,
    argument: str,
    /,
    *,
    position: int | None = None,
    than: str | None = None,
    since: int | None = None,
    step: int | None = None,
) -> None:
    """Say why an argument is ranked where it is. Ask with one of --position, --than and --since.

    Parameters
    ----------
    run
        A saved run's folder.
    argument
        The argument's id.
    position
        Why is it at its rank, rather than at this position?
    than
        Why is it ahead of, or behind, this other argument?
    since
        Why has its rank changed since this step?
    step
        The step to ask about. By default, the last.
    """
    from credalsim.store.run import open_run

    print(open_run(run).why(argument, position=position, than=than, since=since, step=step))


def scenarios(name: str | None = None, /, *, out: Path | None = None) -> None:
    """List the bundled scenarios, or copy one out to edit.

    Parameters
    ----------
    name
        The scenario to copy.
    out
        The file to copy it to. By default, NAME.yaml in this folder.
    """
    from credalsim.errors import CredalsimError
    from credalsim.scenario.bundled import bundled_descriptions, copy_bundled

    if name is not None:
        copy = copy_bundled(name, out or Path())
        print(f"Copied to {copy}. Edit it, then: credalsim run {copy}")
        return
    if out is not None:
        raise CredalsimError("--out needs the name of a scenario to copy")
    for bundled, description in bundled_descriptions().items():
        print(f"{bundled:20}{description}")
    print("\nRun one: credalsim run NAME\nCopy one out to edit: credalsim scenarios NAME")


def _load(scenario: str, overrides: list[str] | None) -> "Scenario":
    from credalsim.scenario.overrides import parse_assignments
    from credalsim.store.sources import load_scenario

    return load_scenario(scenario, parse_assignments(overrides or []))
