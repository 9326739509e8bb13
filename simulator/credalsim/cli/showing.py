"""`credalsim plot`, `report`, `export` and `dashboard`."""

import inspect
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter, validators

import credalsim
from credalsim.cli.loading import no_search_for_cycles
from credalsim.cli.options import Overrides, Repeated, load
from credalsim.errors import CredalsimError
from credalsim.words import counted

Kind = Literal[
    "bounds", "opinions", "strengths", "extensions", "ranks", "intervals", "plane", "graph", "agents", "network",
    "response", "heatmap", "sensitivity", "replicates",
]  # fmt: skip
OF_SWEEPS = ("response", "heatmap", "sensitivity", "replicates")


def plot(
    folder: Path,
    /,
    *,
    kind: Kind | None = None,
    out: Path | None = None,
    argument: Repeated = None,
    extension: Repeated = None,
    step: int | None = None,
    since: int | None = None,
    by_group: bool = False,
    against: Path | None = None,
    measure: str | None = None,
    x: Annotated[str | None, Parameter(name=["--x", "-x"])] = None,
    y: Annotated[str | None, Parameter(name=["--y", "-y"])] = None,
    at: Repeated = None,
    overwrite: bool = False,
) -> None:
    """Draw a figure of a saved run or sweep, as PNG, SVG or PDF.

    Parameters
    ----------
    folder
        A saved run or sweep.
    kind
        The figure; the last four are of sweeps. By default, a run's bounds, or a sweep's response or sensitivity.
    out
        The file to write. By default, a new PNG here, named after the folder and the kind.
    argument
        An argument to show. Repeatable. By default, those that matter most.
    extension
        An extension or tracked set to show, or to highlight in the graph. Repeatable.
    step
        For intervals, plane, graph and network. By default, the last.
    since
        For plane: draw each argument's way from this step.
    by_group
        For bounds, opinions, strengths and extensions: a band for each group.
    against
        Another run, to draw beside this one.
    measure
        For a sweep: the outcome to show.
    x
        For response and heatmap: the varied path that runs across.
    y
        For heatmap: the varied path that runs up.
    at
        For a sweep: hold a varied path at one value, as in --at rule.epsilon=0.2. Repeatable.
    overwrite
        Replace the file if it is there.
    """
    with no_search_for_cycles():
        import matplotlib as mpl

        from credalsim.cli.saving import new_file
        from credalsim.plots.bounds import overview
        from credalsim.plots.files import check_format, save_figure
        from credalsim.scenario.overrides import parse_assignments

    mpl.use("agg")
    if out is not None:
        check_format(out)
    saved = _open(folder)
    kind = _kind_for(saved, kind, against is not None)
    draw = getattr(credalsim, f"plot_{kind}")
    given = {"argument": argument, "extension": extension, "step": step, "since": since, "by_group": by_group or None}
    options = _options(
        draw, kind, given | {"measure": measure, "x": x, "y": y, "at": parse_assignments(at) if at else None}
    )

    def make() -> Any:
        if against is None and kind == "bounds":
            return overview(saved, **options, is_light=True)  # type: ignore[arg-type]
        if against is None:
            return draw(saved, **options).figure
        arguments = options.pop("arguments", None) or options.pop("argument", None)
        return credalsim.plot_comparison(saved, credalsim.open_run(against), kind, arguments, **options)[0].figure  # type: ignore[arg-type]

    path = new_file(out, _named_after(folder, f"{'comparison' if against else kind}.png"), overwrite)
    save_figure(make, path)
    print(f"Saved {path}")


def report(folder: Path, /, *, out: Path | None = None, overwrite: bool = False, names: bool = False) -> None:
    """Write one HTML file about a saved run or sweep, which works offline.

    Parameters
    ----------
    folder
        A saved run or sweep.
    out
        The file to write. By default, a new one here, named after the folder.
    overwrite
        Replace the file if it is there.
    names
        Name the agents, and include any opinions typed into the scenario. By default, it has neither.
    """
    with no_search_for_cycles():
        from credalsim.cli.saving import new_file
        from credalsim.viewer.report import write_report

    saved = _open(folder)
    out = new_file(out, _named_after(folder, "report.html"), overwrite)
    path = write_report(saved, out, overwrite=overwrite, names=names)
    print(f"Saved {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")


def export(folder: Path, /, *, out: Path, overwrite: bool = False) -> None:
    """Write the tables of a saved run or sweep as CSV files.

    Parameters
    ----------
    folder
        A saved run or sweep.
    out
        The folder to write in.
    overwrite
        Replace an earlier export there. Your own files are left alone.
    """
    saved = _open(folder)
    for path, rows in credalsim.export(saved, out, overwrite=overwrite).items():
        print(f"{path}: {counted(rows, 'row')}")


def dashboard(
    scenario: str,
    /,
    *,
    overrides: Overrides = None,
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8765,
    browser: Annotated[bool, Parameter(negative="--no-browser")] = True,
) -> None:
    """Play a scenario in the browser, and see what a change along the way would do. Needs the dashboard extra.

    Parameters
    ----------
    scenario
        A scenario file, a bundled scenario's name, or a saved run's folder.
    port
        The port to listen on, at 127.0.0.1. With 0, any free one.
    browser
        Open the page in your browser.
    """
    from credalsim.viewer.live.server import serve

    serve(load(scenario, overrides), port, open_browser=browser)


def _named_after(folder: Path, ending: str) -> Path:
    """Not in the folder itself, where it would outlast a run that is overwritten."""
    return Path(f"{folder.expanduser().resolve().name}-{ending}")


@no_search_for_cycles()
def _open(folder: Path) -> credalsim.Run | credalsim.Sweep:
    from credalsim.io.manifest import MANIFEST
    from credalsim.io.staging import current

    folder = folder.expanduser()
    if (folder / "sweep.json").exists():
        return credalsim.open_sweep(folder)
    if folder.exists() and not current(folder, MANIFEST).exists():
        raise CredalsimError(f"{folder} is neither a saved run nor a sweep; `credalsim run` prints where it saves one")
    return credalsim.open_run(folder)


def _kind_for(saved: credalsim.Run | credalsim.Sweep, kind: Kind | None, compared: bool) -> Kind:
    if isinstance(saved, credalsim.Run):
        if kind in OF_SWEEPS:
            raise CredalsimError(f"{saved.path} is a run, and {kind} is a figure of a sweep")
        return kind or ("opinions" if compared else "bounds")
    if compared:
        raise CredalsimError("--against compares two runs, and this is a sweep")
    if kind is not None and kind not in OF_SWEEPS:
        raise CredalsimError(f"{saved.path} is a sweep, whose figures are {', '.join(OF_SWEEPS)}")
    has_indices = saved.design.kind in ("sobol", "morris") and saved.complete and not saved.failed
    return kind or ("sensitivity" if has_indices else "response")


def _options(draw: Any, kind: str, given: dict[str, Any]) -> dict[str, Any]:
    """Under the figure's own names. An option that it has no use for is refused, and not passed over."""
    known, options = inspect.signature(draw).parameters, {}
    for name, value in given.items():
        flag = f"--{name.replace('_', '-')}"
        if value is None:
            continue
        if f"{name}s" in known:
            options[f"{name}s"] = value
        elif name not in known:
            raise CredalsimError(f"the {kind} figure has no use for {flag}; choose another with --kind")
        elif isinstance(value, list) and len(value) > 1:
            raise CredalsimError(f"the {kind} figure takes {flag} only once")
        else:
            options[name] = value[0] if isinstance(value, list) else value
    return options
