"""`credalsim run`, `evaluate`, `explain`, `axioms` and `scenarios`.

Every command imports what it needs when it runs, so that `--help` is quick.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, validators

import credalsim
from credalsim.errors import CredalsimError

Overrides = Annotated[
    list[str] | None,
    Parameter(name="--set", json_list=False, help="Override a key, as in --set rule.rate=0.3. Repeatable."),
]
Repeated = Annotated[list[str] | None, Parameter(json_list=False)]
Positive = Annotated[int, Parameter(validator=validators.Number(gte=1))]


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
    with _no_search_for_cycles():
        from credalsim.cli import display, progress, saving

        spec = load(scenario, overrides)
        simulate = credalsim.run  # this loads Mesa
    with saving.output_folder(out, spec.name) as folder, progress.reporter("step") as report:
        result = simulate(spec, folder, overwrite=overwrite, on_step=lambda step: report(step, spec.steps))
    with _no_search_for_cycles():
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
    from credalsim.cli import display, saving

    result = credalsim.evaluate(load(scenario, overrides))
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
    saved = credalsim.open_run(run, run_code=run_code)
    print(saved.why(argument, extension=extension, position=position, than=than, since=since, step=step, brief=brief))


def axioms(
    scenario: str | None = None,
    /,
    *,
    strength: str | None = None,
    frameworks: Positive | None = None,
    seed: Annotated[int, Parameter(validator=validators.Number(gte=0))] | None = None,
    conditionals: bool = False,
    out: Path | None = None,
    overrides: Overrides = None,
) -> None:
    """Check the six axioms for imprecise strengths, on a scenario or on random frameworks.

    Parameters
    ----------
    scenario
        The scenario whose opinions to check. Without one, random frameworks are searched.
    strength
        As in a scenario: bayes (the default), df-quad, quadratic-energy, euler, h-categoriser, or a whole block.
    frameworks
        How many random frameworks to search. By default, 5000.
    seed
        Of the search, by default 1; or in place of the scenario's.
    conditionals
        Give the random frameworks elicited conditionals, for bayes.
    out
        The folder for the counterexamples. By default, a new one under runs/.
    """
    from credalsim.cli import saving
    from credalsim.experiments.axioms import check_axioms, check_empty, search_axioms
    from credalsim.scenario.overrides import parse_assignments

    if scenario is None and overrides:
        raise CredalsimError("--set changes a scenario; name one, or choose the semantics with --strength")
    if scenario is not None and (frameworks or conditionals):
        raise CredalsimError("--frameworks and --conditionals are for a random search; leave out the scenario")
    if out is not None:
        check_empty(out.expanduser())
    chosen = [f"{key}={value}" for key, value in (("strength", strength), ("seed", seed)) if value is not None]
    if scenario is None:
        given = {"frameworks": frameworks, "seed": seed, "strength": parse_assignments(chosen).get("strength")}
        options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        report = search_axioms(conditionals=conditionals, **options)
    else:
        report = check_axioms(load(scenario, [*chosen, *(overrides or [])]))
    print(report)
    with saving.output_folder(out, f"axioms-{report.strength.kind}") as folder:
        if files := report.save(folder):
            print(f"Each counterexample is saved as a scenario in {folder}. See one: credalsim evaluate {files[0]}")


def scenarios(name: str | None = None, /, *, out: Path | None = None) -> None:
    """List the bundled scenarios and sweeps, or copy one out to edit.

    Parameters
    ----------
    name
        The scenario to copy.
    out
        The file to copy it to. By default, NAME.yaml in this folder.
    """
    from credalsim.scenario.bundled import bundled_scenarios, bundled_sweeps, copy_bundled, descriptions

    if name is not None:
        copy = copy_bundled(name, out or Path())
        command = f"sweep {copy} --out sweeps/{name}" if name in bundled_sweeps() else f"run {copy}"
        print(f"Copied to {copy}. Edit it, then: credalsim {command}")
        return
    if out is not None:
        raise CredalsimError("--out needs the name of a scenario to copy")
    for command, bundled in (("run NAME", bundled_scenarios()), ("sweep NAME --out FOLDER", bundled_sweeps())):
        print(f"For credalsim {command}:")
        for bundled_name, description in descriptions(bundled).items():
            print(f"  {bundled_name:22}{description}")
        print()
    print("Copy one out to edit: credalsim scenarios NAME")


def load(scenario: str, overrides: list[str] | None) -> credalsim.Scenario:
    """A scenario with the assignments of --set."""
    from credalsim.scenario.overrides import parse_assignments

    return credalsim.load_scenario(scenario, parse_assignments(overrides or []))


@contextmanager
def _no_search_for_cycles() -> Iterator[None]:
    """For loading libraries, whose objects all stay. Searching them would take a tenth of a short run's time."""
    gc.disable()
    try:
        yield
    finally:
        # This counts them as old, so that the next search passes them by as well.
        gc.freeze()
        gc.unfreeze()
        gc.enable()
