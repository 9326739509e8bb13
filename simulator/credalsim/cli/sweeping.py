"""`credalsim sweep`."""

import sys
from math import isnan
from pathlib import Path

import credalsim
from credalsim.cli.options import Positive, Repeated
from credalsim.errors import CredalsimError, QuestionError

SOME_FAILED = 1
ERRORS_SHOWN = 3


def sweep(
    sweep: str,
    /,
    *,
    out: Path | None = None,
    workers: Positive | None = None,
    scheduler: str | None = None,
    dry_run: bool = False,
    retry_failed: bool = False,
    measure: list[str] | None = None,
    against: Repeated = None,
    rows: Positive = 20,
) -> None:
    """Run a scenario over many settings. The same command resumes it. If any run fails, the exit status is 1.

    Parameters
    ----------
    sweep
        A sweep file, or a bundled sweep's name.
    out
        The folder for the results, which a dry run can do without.
    workers
        How many local processes to use. By default, one for each core.
    scheduler
        The address of a running Dask scheduler to use instead, such as tcp://127.0.0.1:8786.
    dry_run
        Check every point, and estimate the time and the disk space.
    retry_failed
        Run the failed ones again.
    measure
        A measure to summarise at the end. Repeatable.
    against
        Also give paired differences from the points with this value, as in --against rationality=report.
    rows
        The most rows to print in each table.
    """
    from credalsim.cli import progress
    from credalsim.scenario.overrides import parse_assignments

    reference = parse_assignments(against or ())
    if dry_run:
        print(credalsim.estimate_sweep(sweep, out, retry_failed=retry_failed))
        return
    if out is None:
        raise CredalsimError("name a folder for the results with --out; the same folder resumes the sweep")
    with progress.reporter("run") as on_progress:
        found = credalsim.sweep(
            sweep, out, workers=workers, scheduler=scheduler, retry_failed=retry_failed, on_progress=on_progress
        )
    _show(found, measure, rows)
    if reference:
        _show_contrast(found, reference, measure or found.main_measures, rows)
    if found.failed:
        sys.exit(SOME_FAILED)


def _show(found: credalsim.Sweep, measures: list[str] | None, rows: int) -> None:
    from credalsim.cli.terminal import say, show_table
    from credalsim.experiments.sweeps.designs import Morris, Sobol

    say(f"{found.manifest.name}: {found.progress}, seed {found.manifest.seed}", "bold")
    results = found.results
    if found.bounds_remark:
        say(found.bounds_remark)
    for error, count in results["error"].value_counts()[:ERRORS_SHOWN].items():
        say(f"{count:,} failed with: {error}")
    if "partial" in results and results["partial"].any():
        say("Runs with `partial` set follow only a partial list of their extensions.")
    measures = measures or found.main_measures
    if isinstance(found.design, Sobol | Morris):
        for name in measures:
            try:
                indices = found.sensitivity(name)
            except QuestionError as error:
                say(f"\nNo indices for {name}: {error}")
                continue
            cells = ([str(path), *(f"{value:.3f}" for value in row)] for path, row in indices.iterrows())
            show_table(f"Sensitivity of {name}", ["Path", *indices.columns], cells, len(indices))
    else:
        means, points = found.means(measures).set_index(["point", "measure"]), found.points.drop(columns=["key"])
        shown = points[points["point"].isin(results["point"])].set_index("point")
        cells = (
            [*map(_cell, values), *(_mean(*means.loc[(point, name), ["mean", "high"]]) for name in measures)]
            for point, *values in shown[:rows].itertuples()
        )
        title = "At the last step: means over replicates, with their 95% margins"
        show_table(title, [*shown.columns, *measures], cells, len(shown), wrapping=shown.columns)
    say(f"\nSaved in {found.path}. In Python: credalsim.open_sweep({str(found.path)!r}).results")


def _show_contrast(found: credalsim.Sweep, against: dict[str, object], measures: list[str], rows: int) -> None:
    from credalsim.cli.terminal import show_table

    table = found.contrast(against, measures)
    cells = (
        [*map(_cell, row[found.paths]), row["measure"], _mean(row["difference"], row["high"])]
        for _, row in table[:rows].iterrows()
    )
    setting = ", ".join(f"{path} = {value}" for path, value in against.items())
    title = f"Paired differences from {setting}, with their 95% margins"
    show_table(title, [*found.paths, "Measure", "Difference"], cells, len(table), wrapping=found.paths)


def _cell(value: object) -> str:
    if value is None or value != value:
        return "-"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _mean(mean: float, high: float) -> str:
    margin = "" if isnan(high) else f" +- {high - mean:.2g}"
    return "-" if isnan(mean) else f"{mean:.4g}{margin}"
