"""The report: one HTML file that holds its own charting library, styles and data."""

import base64
import hashlib
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2
from plotly.offline import get_plotlyjs

from credalsim.errors import QuestionError
from credalsim.experiments.sweeps.results import Sweep
from credalsim.io.disk import check_free, write_atomically
from credalsim.results.run import Run
from credalsim.viewer.report import findings, recipe, replay, survey
from credalsim.viewer.report.values import LONGEST_TEXT
from credalsim.words import cut

PAGE = Path(__file__).parent / "page"
LARGEST, THINNINGS = 14_500_000, (1, 2, 4, 8, 16, 32)


def write_report(saved: Run | Sweep, out: str | PathLike[str], *, overwrite: bool = False) -> Path:
    """Write the report of a run or a sweep. A large one is thinned until it is under 15 MB, and says how."""
    if not isinstance(saved, Run | Sweep):
        raise QuestionError(f"a report is of a run or a sweep, and not of a {type(saved).__name__}")
    check_free(path := Path(out).expanduser(), overwrite)
    if isinstance(saved, Run):
        text = {"name": saved.name, "findings": findings.of_run(saved), "recipe": recipe.of_run(saved)}
        text["notes"] = [cut(note, LONGEST_TEXT) for note in saved.notes]
        content = _small_enough("run", text, lambda thinning: replay.content(saved, thinning))
    else:
        text = {"name": saved.manifest.name, "findings": findings.of_sweep(saved), "recipe": recipe.of_sweep(saved)}
        text["notes"] = []
        content = _small_enough("sweep", text, lambda thinning: survey.content(saved, thinning))
    write_atomically(path, lambda draft: draft.write_bytes(content))
    return path


def _small_enough(kind: str, text: dict[str, Any], content_at: Callable[[int], dict[str, Any]]) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGE), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    scripts = [get_plotlyjs(), *((PAGE / name).read_text("utf-8") for name in ("charts.js", f"{kind}.js"))]
    # The browser runs these scripts and no other, and fetches nothing, whatever the user's text holds.
    digests = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
    for thinning in THINNINGS:
        page = environment.get_template(f"{kind}.html").render(
            **text, **content_at(thinning), scripts=scripts, digests=digests
        )
        if len(content := page.encode(errors="replace")) <= LARGEST:
            break
    return content
