"""The data of a saved run's page: which steps and arguments it has, and their frames."""

from collections.abc import Iterator, Sequence
from typing import Any

from credalsim._kernels.arrays import Ints
from credalsim.plots.parts.run_view import RunView
from credalsim.results.opinions import evenly
from credalsim.results.remarks import rows_at
from credalsim.results.run import Run
from credalsim.viewer import reproduction
from credalsim.viewer.privacy import Privacy
from credalsim.viewer.runs import events
from credalsim.viewer.runs.assumptions import about
from credalsim.viewer.runs.frames import LONGEST_TEXT, FrameMaker
from credalsim.viewer.runs.graph import graph_of
from credalsim.viewer.runs.influences import saved_influences
from credalsim.viewer.runs.steps import saved_steps

MOST_FRAMES, MOST_ARGUMENTS, MOST_ROWS, MOST_EVENTS = 240, 4000, 16_000, 2000


def run_content(run: Run, names: bool, thinning: int) -> dict[str, Any]:
    """Each limit on size is divided by `thinning`."""
    privacy = Privacy() if names else Privacy.of(run._scenario_without_code.everyone)
    view = RunView(run)
    shown = _choose_arguments(view, MOST_ARGUMENTS // thinning)
    steps = _choose_steps(view, max(2, min(MOST_FRAMES, MOST_ROWS // len(view.texts)) // thinning))
    maker, frames = FrameMaker(run.resolved, privacy, set(shown)), []
    # An argument is first ranked at the start or at an event, and its moves are counted from there.
    for step in saved_steps(run, sorted({*steps, *run.frameworks, *_persuasions(run)}), _densities(run, shown, steps)):
        if step.number in steps:
            frames.append(maker.frame(step))
        else:
            maker.note(step)
    logged = run.arrow("events")[: MOST_EVENTS // thinning].to_pylist()
    answers = rows_at(run, "answers", run.last_step) if names else []
    return {
        **about(run, run.last_step, privacy),
        "progress": view.progress,
        "frames": frames,
        "events": events.described(logged, run.resolved["events"], privacy),
        "influences": saved_influences(run, {frame["step"]: frame["columns"]["argument"] for frame in frames}),
        "graph": graph_of(run),
        "questions": [(row["question"], row["text"]) for row in answers],
        "omissions": list(_omissions(view, len(steps), len(shown), len(logged), privacy)),
        "reproduction": reproduction.of_run(run, privacy),
    }


def _choose_arguments(view: RunView, most: int) -> list[str]:
    """From both ends of the last ranking, since the page speaks of the rejected as much as of the accepted."""
    ranked = list(view.at(None)[1].index)
    from_both_ends = (argument for pair in zip(ranked, reversed(ranked), strict=True) for argument in pair)
    return list(dict.fromkeys([*from_both_ends, *view.texts]))[:most]


def _choose_steps(view: RunView, most: int) -> list[int]:
    """Evenly spaced, and on both sides of events. Where steps must be left out, those with a histogram are kept."""
    run = view.run
    if run.last_step < most:
        return list(range(run.last_step + 1))
    around = {step - back for step in evenly(view.event_steps, most // 6) for back in (0, 1) if step}
    with_histogram = sorted({*run.manifest.opinion_steps, *_density_steps(run), 0, run.last_step})
    candidates = with_histogram if 2 * len(with_histogram) > most else range(run.last_step + 1)
    return sorted({*evenly(candidates, most - len(around)), *around})


def _density_steps(run: Run) -> list[int]:
    return [step for piece in run.pieces("densities") for step in piece["step"].unique().to_pylist()]


def _persuasions(run: Run) -> list[int]:
    """The steps at which an argument that nobody held may have got its first holder."""
    return list(run.table("events", kind=["persuade", "join"])["step"])


def _densities(run: Run, shown: Sequence[str], steps: Sequence[int]) -> dict[int, dict[str, Ints]]:
    table = run.density(shown, MOST_FRAMES)
    found: dict[int, dict[str, Ints]] = {step: {} for step in steps}
    for (argument, step), counts in zip(table.index, table.to_numpy(), strict=True):
        if step in found:
            found[step][argument] = counts
    return found


def _omissions(view: RunView, steps: int, arguments: int, logged: int, privacy: Privacy) -> Iterator[str]:
    run = view.run
    if privacy.hides:
        yield "No agent is named, and no opinion is attributed to anyone. A report made with --names does both."
    if steps <= run.last_step:
        yield f"The slider and the charts have {steps} of the {run.last_step + 1:,} steps."
    if left_out := len(view.texts) - arguments:
        yield f"Of {len(view.texts):,} arguments, {left_out:,} are left out: those that end mid-ranking."
    if len(run.events) > logged:
        yield f"Only the first {logged:,} of {len(run.events):,} events are listed."
    if any(len(text) > LONGEST_TEXT for text in view.texts.values()):
        yield f"Texts are cut at {LONGEST_TEXT:,} characters."
