"""`credalsim scenarios`."""

from pathlib import Path

from credalsim.errors import CredalsimError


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
