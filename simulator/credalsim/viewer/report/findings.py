"""What a run or a sweep found, in plain sentences."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from credalsim.argumentation.framework import natural_key
from credalsim.credal.density import central_range
from credalsim.credal.explanation.positions import MOST_DISPUTES, division
from credalsim.credal.explanation.wording import CRITERION_NAMES, from_logarithm, interval, ordinal
from credalsim.errors import QuestionError
from credalsim.experiments.sweeps.designs import Grid
from credalsim.experiments.sweeps.results import Sweep
from credalsim.experiments.sweeps.slices import labels_of
from credalsim.plots.bands import MIDDLE_SHARE
from credalsim.plots.disputes import last_disputes
from credalsim.plots.parts.run_view import RunView
from credalsim.results.remarks import has_attacks, on_missing_extensions, rules_in_force, who_is_left_out
from credalsim.results.run import Run
from credalsim.words import counted, cut, listed, quoted

LONGEST_FINDING, MOST_TRACKED = 1500, 3


def of_run(run: Run) -> list[str]:
    """The paragraphs that open a run's report."""
    view = RunView(run)
    first, last = view.at(0)[1], view.at(None)[1]
    sentences = [
        _overview(view),
        *who_is_left_out(run, last),
        *_ranking(view, first, last),
        *([_agreement(view, last)] if last["holders"].any() else []),
        *([_repair(run)] if has_attacks(run) else []),
        *_disputes(view),
        *_sets(run),
    ]
    return [cut(sentence, LONGEST_FINDING) for sentence in sentences]


def _overview(view: RunView) -> str:
    run = view.run
    agents = int(run.summary["agents"].iloc[-1])
    sizes = f"{counted(agents, 'agent')} and {counted(len(run.framework.arguments), 'argument')}"
    if run.manifest.kind == "evaluation":
        how = "as read, under the notes below" if run.resolved["notes"] else "as given"
        opening = f"These are the opinions {how}, with {sizes}."
    else:
        events = f" and {counted(len(run.events), 'event')}" if len(run.events) else ""
        verb = "converges" if run.converged else "ends" if run.complete else "breaks off"
        opening = f"The run {verb} after {counted(run.last_step, 'step')}{events}, with {sizes}. {rules_in_force(run)}"
    incomplete = "" if run.complete else f"The run is {view.progress}."
    return " ".join(filter(None, [opening, incomplete, run.bounding.sentence]))


def _ranking(view: RunView, first: pd.DataFrame, last: pd.DataFrame) -> Iterator[str]:
    def named(argument: Any) -> str:
        return quoted(cut(argument), view.texts[argument])

    if not (leaders := list(last.index[last["rank"] == 1])):
        return
    best, criterion = last.iloc[0], CRITERION_NAMES[view.run.resolved["rank_by"]]
    tie = f", tied with {listed(leaders[1:], 3)}" if len(leaders) > 1 else ""
    by_mean = last["mean_rank"].idxmin()
    holders = f" among {counted(int(best['holders']), 'holder')}" if view.has_blanks else ""
    sentence = (
        f"{named(leaders[0])} ranks first by {criterion}{tie}. Its strength is "
        f"{interval(best['strength_lower'], best['strength_upper'], 3)}, with a mean of {best['strength_mean']:.3f}"
        f"{holders} (PREC {best['prec']:.3f}, LOCA {best['loca']:.3f}, COMB {best['comb']:.3f})."
    )
    if has_attacks(view.run):
        sentence += f" Its grounded status is {best['status']}."
    yield sentence if best["mean_rank"] == 1 else f"{sentence} By mean strength alone, {named(by_mean)} is first."
    if not view.run.last_step:
        return
    gains = (first["rank"] - last["rank"]).dropna()
    moves = [
        f"the greatest {word} is that of {named(argument)}, from "
        + " to ".join(ordinal(int(table["rank"][argument])) for table in (first, last))
        for word, own in (("rise", gains[gains > 0]), ("fall", -gains[gains < 0]))
        for argument in own.nlargest(1).index
    ]
    yield f"In the ranking, {'; '.join(moves)}." if moves else "No argument ends at another rank than it started."


def _agreement(view: RunView, last: pd.DataFrame) -> str:
    run = view.run
    start, end = run.summary["mean_width"].iloc[[0, -1]]
    width = f"goes from {start:.3f} to {end:.3f}" if run.last_step else f"is {end:.3f}"
    sentence = f"The width of the opinion intervals, as a mean over the arguments, {width}."
    if view.is_crowd and run.last_step in run.manifest.opinion_steps:
        counts = run.density(most_steps=2).xs(run.last_step, level="step").to_numpy()
        low, high = central_range(counts[counts.any(axis=1)], MIDDLE_SHARE)
        typical = np.sort(high - low)[len(low) // 2]
        sentence += f" On at least half the arguments, nine holders in ten end within a range of {typical:.2f}."
    if len(last) > 1 and last["spread"].max() >= 0.001:
        divisive, spread = str(last["spread"].idxmax()), last["spread"].max()
        divisive = quoted(cut(divisive), view.texts[divisive] if divisive.isdecimal() else "")
        sentence += f" Opinions are furthest apart on {divisive}, with a standard deviation of {spread:.3f}."
    return sentence


def _repair(run: Run) -> str:
    summary = run.summary
    if not summary["violations"].any():
        return "No agent ever believes both ends of an attack, so nothing is repaired."
    irrational = f"{summary['irrational_agents'].iloc[0]:,} of {counted(int(summary['agents'].iloc[0]), 'agent')}"
    repairs = int(summary["repairs"].sum())
    outcome = f"Repair lowers {counted(repairs, 'opinion')} in all." if repairs else "Nothing is repaired."
    return f"At the start, both ends of some attack are believed by {irrational}. {outcome}"


def _disputes(view: RunView) -> Iterator[str]:
    if disputes := last_disputes(view):
        count = counted(len({sides[0]["dispute"] for sides in disputes}), "dispute")
        clauses = [division(sides, view.run.members) for sides in disputes[:MOST_DISPUTES]]
        sentences = " ".join(f"{clause[0].upper()}{clause[1:]}." for clause in clauses)
        yield f"The attacks leave {count}, shown from the most divided. {sentences}"


def _sets(run: Run) -> Iterator[str]:
    def bounds(row: Any) -> str:
        if not row.holders:
            return "that is unknown, since nobody has an opinion on every member"
        among = f" among its {counted(row.holders, 'holder')}" if row.holders < run.summary["agents"].iloc[-1] else ""
        kind = f" ({run.bounding.label})" if run.bounding.label else ""
        return f"between {from_logarithm(row.log_lower)} and {from_logarithm(row.log_upper)}{among}{kind}"

    sets = run.table("extensions", [run.last_step]).sort_values("rank", kind="stable")
    for semantics in run.resolved["semantics"] if has_attacks(run) else ():
        own = sets[sets["semantics"] == semantics]
        if own.empty:
            yield on_missing_extensions(run)[semantics]
            continue
        best = next(own.itertuples())
        members = listed([cut(a, 40) for a in sorted(run.members[str(best.extension)], key=natural_key)], 8)
        count = counted(len(own), f"{semantics} extension")
        among = f"Of a partial list of {count}, the best" if best.partial else f"Of {count}, the best"
        opening = among if len(own) > 1 or best.partial else f"The {semantics} extension"
        yield f"{opening} is {best.extension} = {{{members}}}, with a probability {bounds(best)}."
    for row in sets[sets["semantics"] == "tracked"][:MOST_TRACKED].itertuples():
        yield f"The tracked set {cut(str(row.extension))} has a probability {bounds(row)}."


def of_sweep(sweep: Sweep) -> list[str]:
    """The paragraphs that open a sweep's report."""
    points = sweep.planned_points()
    varied = f"varies {listed(sweep.paths)}" if sweep.paths else "varies nothing"
    progress = f"It has {sweep.progress}." if sweep.complete else f"It is {sweep.progress}."
    design = f"a {sweep.design.kind} design with {counted(sweep.replicates, 'replicate')} at each point"
    sentences = [f"The sweep {varied}, in {design}. {progress} {sweep.bounds_remark}".strip()]
    any_margin = False
    for measure in sweep.main_measures:
        extremes, has_margin = _extremes(sweep, measure, labels_of(points))
        indices = list(_most_influential(sweep, measure))
        sentences.append(" ".join([extremes, *indices]))
        any_margin |= has_margin or bool(indices)
    if any_margin:
        sentences.append("Each ± gives a 95% confidence interval.")
    errors = sweep.results["error"].value_counts()[:3]
    sentences += [f"{counted(count, 'run')} failed with: {error}" for error, count in errors.items()]
    if "partial" in sweep.results and sweep.results["partial"].any():
        sentences.append("Some runs follow only a partial list of their extensions.")
    return [cut(sentence, LONGEST_FINDING) for sentence in sentences]


def _extremes(sweep: Sweep, measure: str, labels: "pd.Series[str]") -> tuple[str, bool]:
    """A sentence on the lowest and the highest mean, and whether it gives a margin."""

    def at(row: Any) -> str:
        margin = f" ± {row['high'] - row['mean']:.2g}" if np.isfinite(row["high"]) else ""
        where = f" ({labels[row.name]})" if isinstance(sweep.design, Grid) and len(labels) > 1 else ""
        return f"{row['mean']:.3g}{margin}{where}"

    means = sweep.means(measure).set_index("point").loc[labels.index].dropna(subset="mean").sort_values("mean")
    if means.empty:
        return f"No run has a value of {measure}.", False
    lowest, highest = means.iloc[0], means.iloc[-1]
    if lowest["mean"] == highest["mean"]:
        return f"At the last step, the mean of {measure} is {lowest['mean']:.3g} at every point that has one.", False
    unclear = isinstance(sweep.design, Grid) and highest["low"] <= lowest["high"]
    doubt = " Their 95% intervals overlap, so the difference may be chance." if unclear else ""
    has_margin = bool(np.isfinite([lowest["high"], highest["high"]]).any())
    return f"At the last step, the mean of {measure} runs from {at(lowest)} to {at(highest)}.{doubt}", has_margin


def _most_influential(sweep: Sweep, measure: str) -> Iterator[str]:
    with suppress(QuestionError):
        indices = sweep.sensitivity(measure)
        index, words = ("ST", "total Sobol index") if "ST" in indices else ("mu_star", "mean absolute effect")
        path = str(indices[index].idxmax())
        yield f"{path} has the greatest {words}: {indices[index][path]:.2g} ± {indices[f'{index}_conf'][path]:.2g}."
        yield from filter(None, [sweep.design.warning_about(indices)])
