"""The report: one HTML file that holds its own charting library, styles and data."""

import base64
import hashlib
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2
from plotly.offline import get_plotlyjs

from credalsim.errors import QuestionError
from credalsim.experiments.sweeps.results import Sweep
from credalsim.io.disk import check_free, write_atomically
from credalsim.results.run import Run
from credalsim.viewer.report import findings, reproduction, run_data, sweep_data
from credalsim.viewer.report.values import LONGEST_TEXT
from credalsim.words import cut

PAGE = Path(__file__).parent / "page"
LARGEST, THINNINGS = 14_500_000, (1, 2, 4, 8, 16, 32)


def write_report(saved: Run | Sweep, out: str | PathLike[str], *, overwrite: bool = False) -> Path:
    """Write one HTML file about a run or a sweep, which works offline.

    It has the findings in words, interactive charts, and the seed, versions and scenario that give the results again.
    A large one is thinned until it is under 15 MB, and says how. Before you send one, note that it names the agents
    who set each bound, and holds any opinions that were typed into the scenario.

    Parameters
    ----------
    saved
        A run or a sweep.
    out
        The file to write.
    overwrite
        Whether to replace that file if it is there.

    Returns
    -------
    pathlib.Path
        The file.

    Raises
    ------
    StoreError
        If the file is there and `overwrite` is not set, or it cannot be written.
    QuestionError
        If `saved` is neither a run nor a sweep, or is a sweep with no finished run.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> import credalsim
    >>> run = credalsim.run({"arguments": ["a"], "agents": {"all": {"count": 2}}, "steps": 1})
    >>> with TemporaryDirectory() as folder:
    ...     page = credalsim.write_report(run, f"{folder}/report.html").read_text("utf-8")
    >>> "The run ends after 1 step, with 2 agents and 1 argument." in page
    True
    """
    if not isinstance(saved, Run | Sweep):
        raise QuestionError(f"a report is of a run or a sweep, and not of a {type(saved).__name__}")
    path = Path(out).expanduser()
    check_free(path, overwrite)
    if isinstance(saved, Run):
        notes = [cut(note, LONGEST_TEXT) for note in saved.notes]
        text = {"name": saved.name, "findings": findings.of_run(saved), "notes": notes}
        content = _small_enough("run", text, reproduction.of_run(saved), partial(run_data.content, saved))
    else:
        text = {"name": saved.manifest.name, "findings": findings.of_sweep(saved), "notes": []}
        content = _small_enough("sweep", text, reproduction.of_sweep(saved), partial(sweep_data.content, saved))
    write_atomically(path, lambda draft: draft.write_bytes(content))
    return path


def _small_enough(
    kind: str, text: dict[str, Any], rerun: reproduction.Reproduction, content_at: Callable[[int], Any]
) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGE), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    scripts = [get_plotlyjs(), *((PAGE / name).read_text("utf-8") for name in ("charts.js", f"{kind}.js"))]
    # The browser runs these scripts and no other, and fetches nothing, whatever the user's text holds.
    digests = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
    for thinning in THINNINGS:
        page = environment.get_template(f"{kind}.html").render(
            **text, **content_at(thinning), reproduction=rerun, scripts=scripts, digests=digests
        )
        if len(content := page.encode(errors="replace")) <= LARGEST:
            break
    return content
