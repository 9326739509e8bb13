"""The data behind a run's report. The page only picks from it: every number, order and position is settled here."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from credalsim.argumentation.framework import natural_key
from credalsim.credal.explanation.contrasts import PREDICATES
from credalsim.credal.explanation.wording import CRITERION_NAMES, MEAN_SCORE, from_logarithm, relation
from credalsim.plots.parts import palette
from credalsim.plots.parts.diagram import BOX, choose_boxes, lay_out
from credalsim.plots.parts.marks import ExponentAxis, darkness
from credalsim.plots.parts.run_view import RunView, is_tiny
from credalsim.results.run import Run
from credalsim.viewer.report.values import LONGEST_TEXT, NameTable, numbers
from credalsim.words import counted, cut, listed

MOST_FRAMES, MOST_ARGUMENTS, MOST_SETS, MOST_CHANGES, MOST_EVENTS, MOST_DENSITIES = 240, 100, 7, 60, 200, 100
INTERVALS = ("lower", "upper", "mean", "strength_lower", "strength_upper", "strength_mean")
STANDING = ("rank", "score", "prec", "loca", "comb", "holders", "believing")
WITNESSES = ("lower_witness", "upper_witness")


def content(run: Run, thinning: int) -> dict[str, Any]:
    """The template's variables. Each limit on size is divided by `thinning`."""
    view = RunView(run, MOST_FRAMES // thinning)
    boxes, sets = choose_boxes(view, None, None, throughout=True), view.sets(None, MOST_SETS)
    shown = _choose(view, boxes.names, MOST_ARGUMENTS // thinning)
    histories = view.histories("arguments", shown)
    # Shown arguments come first, so that their numbers are their places in the list.
    names = NameTable({name: number for number, name in enumerate(histories)})
    logged, changes = _explanations(view, list(histories), names, MOST_CHANGES // thinning)
    densities = _densities(view, list(histories), MOST_DENSITIES // thinning)
    arguments = [
        {
            "text": cut(view.texts[name], LONGEST_TEXT),
            "colour": view.colours[name],
            "deep": palette.shaded(view.colours[name], -0.35),
            **{column: numbers(rows[column]) for column in (*INTERVALS, *STANDING)},
            **{column: names.numbers(rows[column]) for column in ("status", *WITNESSES)},
            "density": densities.get(name),
            **changes[name],
        }
        for name, rows in histories.items()
    ]
    events = run.events[["step", "description"]][:MOST_EVENTS].to_numpy()
    data = {
        "steps": view.steps,
        "arguments": arguments,
        "order": _orders(histories),
        "logged": logged,
        "graph": _graph(view, [name for name in boxes.names if name in histories], names),
        **_sets(view, sets.names, names, histories),
        "events": [[step, cut(text, 300)] for step, text in events],
        "relations": [relation(predicate) for predicate in PREDICATES],
        "colours": {name.lower(): getattr(palette, name) for name in ("ATTACK", "SUPPORT", "HIGHLIGHT", "STRENGTH")},
        "bounds": run.bounding.label,
        "names": [cut(name) for name in names],
    }
    thinned = [*_thinned(view, len(histories)), boxes.remark("In the graph"), sets.remark("Sets")]
    return {
        "data": data,
        "criterion": CRITERION_NAMES[run.resolved["rank_by"]],
        "mean_score": MEAN_SCORE if view.has_blanks else "",
        "bounding": run.bounding,
        "thinned": list(filter(None, thinned)),
    }


def _choose(view: RunView, boxes: Sequence[str], most: int) -> list[str]:
    last, first = (view.best_ranked(None, most, step).names for step in (None, 0))
    wanted = [*last[: most // 3], *first[: most // 5], *view.most_moved(None, max(1, most // 4)).names, *last]
    return list(dict.fromkeys([*boxes, *wanted, *view.texts]))[: max(most, len(boxes))]


def _thinned(view: RunView, arguments: int) -> Iterator[str]:
    run = view.run
    if len(view.steps) <= run.last_step:
        yield f"The slider and the charts have {len(view.steps)} of the {run.last_step + 1:,} steps."
    if left_out := len(view.texts) - arguments:
        yield (
            f"Of {len(view.texts):,} arguments, {left_out:,} are left out. Those shown start or end ranked highest, "
            "moved most, or are in the graph."
        )
    if len(run.events) > MOST_EVENTS:
        yield f"Only the first {MOST_EVENTS} of {len(run.events):,} events are marked."
    if any(len(text) > LONGEST_TEXT for text in view.texts.values()):
        yield f"Texts are cut at {LONGEST_TEXT:,} characters."


def _orders(histories: Mapping[str, pd.DataFrame]) -> list[list[int]]:
    """Per frame, the arguments present, best first."""
    ranks = np.column_stack([rows["rank"].to_numpy(float) for rows in histories.values()])
    holders = np.column_stack([rows["holders"].to_numpy(float) for rows in histories.values()])
    by_id = np.array(sorted(range(len(histories)), key=[natural_key(name) for name in histories].__getitem__))
    orders = by_id[ranks[:, by_id].argsort(axis=1, kind="stable")]
    return [order[~np.isnan(own[order])].tolist() for order, own in zip(orders, holders, strict=True)]


def _explanations(
    view: RunView, shown: list[str], names: NameTable, most: int
) -> tuple[list[list[Any]], dict[str, dict[str, Any]]]:
    """Each as [ahead, relation, behind]: per frame those of neighbours, and per argument its latest changes."""

    def records(rows: pd.DataFrame) -> list[list[int]]:
        leads = (rows["ahead"] != rows["other"]).fillna(True).astype(bool)
        ahead, behind = rows["argument"].where(leads, rows["other"]), rows["other"].where(leads, rows["argument"])
        triples = zip(ahead, rows["reason"], behind, strict=True)
        return [[names[first], PREDICATES.index(reason), names[second]] for first, reason, second in triples]

    pairs = view.run.table("explanations", view.steps, kind=["O"])
    pairs = pairs[pairs["argument"].isin(shown) | pairs["other"].isin(shown)]
    logged: dict[int, list[Any]] = {step: [] for step in view.steps}
    for step, record in zip(pairs["step"], records(pairs), strict=True):
        logged[step].append(record)
    moves = view.run.table("explanations", kind=["T"], argument=shown)
    counts, latest = moves["argument"].value_counts(), moves.groupby("argument").tail(most)
    changes: dict[str, dict[str, Any]] = {name: {"changes": [], "earlier": ""} for name in shown}
    for name, step, record in zip(latest["argument"], latest["step"], records(latest), strict=True):
        changes[name]["changes"].append([step, *record])
        if counts[name] > most:
            changes[name]["earlier"] = f"Left out: {counted(counts[name] - most, 'earlier one')}."
    return list(logged.values()), changes


def _densities(view: RunView, shown: list[str], most_steps: int) -> dict[str, Any]:
    """Levels x steps, as the digits 0 to 9 of darkness."""
    if not view.is_crowd:
        return {}
    found = {}
    for name, counts in view.run.density(shown, most_steps).groupby("argument"):
        shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0).to_numpy()
        digits = np.ceil(9 * darkness(shares) - 0.3).astype(np.uint8) + ord("0")
        steps = counts.index.get_level_values("step").to_numpy()
        # A column reaches only so far, and a blank one fills the gap to the next.
        reach = np.minimum(np.diff(steps) / 2, max(0.5, view.run.last_step / 30))
        edges = np.column_stack([steps - np.append(0.5, reach), steps + np.append(reach, 0.5)]).ravel()
        rows = ["0".join(row.tobytes().decode()) for row in digits.T]
        found[str(name)] = {"edges": numbers(edges), "rows": rows}
    return found


def _graph(view: RunView, boxes: list[str], names: NameTable) -> dict[str, Any]:
    diagram, starts = lay_out(view, boxes), np.array(list(view.run.frameworks))
    number = {edge: place for place, edge in enumerate(diagram.arrows)}
    segments = starts[starts.searchsorted(view.steps, side="right") - 1].tolist()
    drawn = {
        segment: [number[arrow[:3]] for arrow in diagram.arrows_in(view.run.frameworks[segment])]
        for segment in set(segments)
    }
    return {
        "box": BOX.tolist(),
        "x": numbers([diagram.low[0], diagram.high[0]]),
        "y": numbers([diagram.low[1], diagram.high[1]]),
        "boxes": [[names[name], *numbers(centre)] for name, centre in diagram.centres.items()],
        "arrows": [
            {"relation": arrow.relation, "line": arrow.line.round(3).tolist(), "head": arrow.head.round(3).tolist()}
            for arrow in diagram.arrows.values()
        ],
        "drawn": [drawn[segment] for segment in segments],
    }


def _sets(view: RunView, labels: list[str], names: NameTable, shown: Mapping[str, Any]) -> dict[str, Any]:
    histories = view.histories("extensions", labels)
    exponents = ExponentAxis.around(histories.values()) if any(map(is_tiny, histories.values())) else None
    sets = []
    for label, rows in histories.items():
        members, bounds = view.run.members[label], exponents.of(rows) if exponents else rows[["lower", "upper"]]
        logarithms = rows[["log_lower", "log_upper"]].to_numpy(float)
        held = rows["holders"].fillna(0)
        sets.append(
            {
                "label": f"{cut(label)} ({rows['semantics'].dropna().iloc[0]})",
                "colour": view.set_colours[label],
                "members": [names[name] for name in shown if name in members],
                "listing": cut(listed(sorted(members, key=natural_key), 12), 300) or "no argument",
                "lower": numbers(bounds.iloc[:, 0]),
                "upper": numbers(bounds.iloc[:, 1]),
                "bounds": [_bounds(*pair) if count else None for pair, count in zip(logarithms, held, strict=True)],
                "holders": numbers(rows["holders"]),
            }
        )
    return {"sets": sets, "powers": exponents and list(exponents.limits), "lacking": view.no_extension_note}


def _bounds(log_lower: float, log_upper: float) -> str:
    return f"[{from_logarithm(log_lower)}, {from_logarithm(log_upper)}]"
