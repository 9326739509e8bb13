"""The data of a sweep's page: for each measure, its findings, charts and tables."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa

from credalsim.errors import CredalsimWarning, QuestionError
from credalsim.experiments.sweeps.results import Sweep
from credalsim.io.csv_writer import write_csv
from credalsim.plots.parts.measures import meaning
from credalsim.viewer.privacy import Privacy
from credalsim.viewer.reproduction import may_name_unknown_people, of_sweep
from credalsim.viewer.sweeps import findings
from credalsim.viewer.sweeps.charts import Charts, rounded
from credalsim.viewer.sweeps.labels import Labels, privacy_of

MOST_MEASURES, MOST_PATHS, MOST_POINTS, MOST_LEVELS = 32, 6, 1000, 400


def sweep_content(sweep: Sweep, names: bool, thinning: int) -> dict[str, Any]:
    """Each limit on size is divided by `thinning`."""
    privacy = Privacy() if names else privacy_of(sweep)
    results, points, labels = sweep.results, sweep.planned_points(), Labels(sweep, privacy)
    changing = [name for name in sweep.measures if results[name].nunique() > 1]
    wanted = list(dict.fromkeys([*sweep.main_measures, *changing]))
    shown = wanted[: max(MOST_MEASURES // thinning, 1)]
    paths = [path for path in points.columns if points[path].nunique(dropna=False) > 1]
    charts = Charts(sweep, paths[:MOST_PATHS], labels, max(MOST_LEVELS // thinning, 2))
    listed, indices = points[: MOST_POINTS // thinning], dict(_indices(sweep, shown))

    def measure(name: str) -> dict[str, Any]:
        means = sweep.means(name).set_index("point").loc[points.index, ["mean", "low", "high", "n", "missing"]]
        responses = charts.responses(means)
        sentences = [trend for found in responses for trend in findings.on_trend(labels(found.x), found.table)]
        sentences.append(findings.on_extremes(sweep, means, labels))
        sentences += [findings.on_indices(sweep, indices[name], labels)] if name in indices else []
        return {
            "name": name,
            "meaning": meaning(name),
            "isMain": name in sweep.main_measures,
            "finding": " ".join(sentences),
            "curves": list(charts.curves(name, responses)),
            "heatMaps": list(charts.heat_maps(means)),
            "indices": _index_rows(indices[name], labels) if name in indices else None,
            "means": {column: rounded(means[column][: len(listed)]) for column in means},
        }

    omissions = ["No agent is named, and nobody's own opinions are included."] if privacy.hides else []
    if len(wanted) > len(shown):
        omissions.append(f"Of {len(wanted):,} measures that differ between runs, the first {len(shown)} are shown.")
    if len(paths) > MOST_PATHS:
        omissions.append(f"There are charts for the first {MOST_PATHS} of {len(paths)} varied settings.")
    if len(points) > len(listed):
        omissions.append(f"The table has the first {len(listed):,} of {len(points):,} points.")
    return {
        "name": privacy.masked(sweep.manifest.name),
        "description": "" if may_name_unknown_people(sweep, privacy) else privacy.masked(sweep.manifest.description),
        "progress": sweep.progress,
        "seed": str(sweep.manifest.seed),
        "plan": list(findings.on_plan(sweep, labels, privacy)),
        "paths": list(map(labels, sweep.paths)),
        "settings": [(labels(path), words) for path, words in findings.on_settings(sweep)],
        "points": [[point, *(labels.value(listed[path][point]) for path in listed)] for point in listed.index.tolist()],
        "measures": list(map(measure, shown)),
        "indicesCsv": _as_csv(indices, labels) if indices else None,
        "omissions": omissions,
        "reproduction": of_sweep(sweep, privacy),
    }


def _indices(sweep: Sweep, measures: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Where the design gives any. The page itself says if they are too uncertain."""
    for name in measures:
        with suppress(QuestionError), warnings.catch_warnings(action="ignore", category=CredalsimWarning):
            found = sweep.sensitivity(name)
            yield name, found


def _index_rows(indices: pd.DataFrame, labels: Labels) -> list[dict[str, Any]]:
    ordered = indices.sort_values("ST" if "ST" in indices else "mu_star", ascending=False)
    return [
        {"path": labels(str(path)), **dict(zip(ordered.columns, rounded(row), strict=True))}
        for path, row in ordered.iterrows()
    ]


def _as_csv(indices: Mapping[str, pd.DataFrame], labels: Labels) -> str:
    """Every measure's indices, as `export` writes a table."""
    table = pd.concat({name: own.rename(index=labels) for name, own in indices.items()}, names=["measure"])
    with TemporaryDirectory() as folder:
        write_csv(
            [pa.Table.from_pandas(table.reset_index(), preserve_index=False)], path := Path(folder) / "indices.csv"
        )
        return path.read_text("utf-8")
