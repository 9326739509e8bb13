"""`credalsim axioms`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, validators

from credalsim.cli.options import Overrides, Positive, load
from credalsim.errors import CredalsimError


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
