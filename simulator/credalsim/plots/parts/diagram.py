"""Where the boxes and arrows of an argument graph go. The figure and the report both draw from this."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil, sqrt
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim.argumentation.framework import Framework, Relation
from credalsim.io.frameworks.writing import all_links
from credalsim.plots.parts.run_view import Names, RunView, Shortlist, known_names, shortlist

MOST_BOXES, MOST_ARROWS = 24, 48
# Boxes stand on a grid with cells of this size, so none can cover another.
CELL, BOX = np.array([1.0, 0.66]), np.array([0.74, 0.32])
HEAD, CLEARANCE, TRIES = 0.06, 0.015, 1200
BENDS = (0, 0.2, -0.2, 0.4, -0.4, 0.6, -0.6, 0.85, -0.85)

Edge = tuple[str, str, Relation]


class Arrow(NamedTuple):
    """An attack or a support, as the points of its line and the corners of its head."""

    source: str
    target: str
    relation: Relation
    line: Floats
    head: Floats


class Diagram(NamedTuple):
    """The centres of the boxes, the arrows, and the `low` and the `high` corner of it all."""

    centres: dict[str, Floats]
    arrows: dict[Edge, Arrow]
    low: Floats
    high: Floats

    def arrows_in(self, framework: Framework) -> list[Arrow]:
        """The arrows for the links that one framework has."""
        return [self.arrows[edge] for edge in _edges([framework]) if edge in self.arrows]


def choose_boxes(view: RunView, asked: Names, step: int | None, throughout: bool = False) -> Shortlist:
    """The best ranked, each followed by those linked to it, for as long as the arrows can be told apart."""
    if asked is not None:
        return Shortlist(known_names(asked, "argument", view.texts))
    step, table = view.at(step)
    candidates = dict.fromkeys([*table.index, *(view.texts if throughout else ())])
    place = {name: number for number, name in enumerate(candidates)}
    linked = defaultdict(set)
    for source, target, _ in _edges(view.run.frameworks.values() if throughout else [view.run.framework_at(step)]):
        linked[source].add(target)
        linked[target].add(source)
    leaders, reason = list(place), "ranked highest or linked to those"
    # Where not all fit, boxes without arrows would crowd out the links.
    if len(place) > MOST_BOXES and 0 < len(linked) < len(place):
        leaders, reason = [name for name in place if name in linked], f"with links, {reason}"
    chosen: dict[str, None] = {}
    arrows = 0
    for name in (a for leader in leaders for a in (leader, *sorted(linked[leader], key=place.__getitem__)[:5])):
        arrows += 0 if name in chosen else len(linked[name] & chosen.keys())
        if len(chosen) == MOST_BOXES or arrows > MOST_ARROWS:
            break
        chosen[name] = None
    return shortlist(list(chosen), MOST_BOXES, reason, len(place))


def lay_out(view: RunView, names: Iterable[str]) -> Diagram:
    """Over all of a run's frameworks, so that a box stays in its place from step to step."""
    shown = set(names)
    frameworks = (framework for own in view.peers for framework in own.run.frameworks.values())
    edges = {edge for edge in _edges(frameworks) if edge[0] in shown and edge[1] in shown}
    return _lay_out(tuple(sorted(shown)), tuple(sorted(edges)))


def _edges(frameworks: Iterable[Framework]) -> Iterable[Edge]:
    return ((link.source, link.target, relation) for framework in frameworks for relation, link in all_links(framework))


@lru_cache(8)
def _lay_out(names: Sequence[str], edges: Sequence[Edge]) -> Diagram:
    number = {name: position for position, name in enumerate(names)}
    pairs = sorted({(min(number[a], number[b]), max(number[a], number[b])) for a, b, _ in edges if a != b})
    centres = _place(len(names), np.array(pairs, int).reshape(-1, 2))
    routes = {pair: _route(centres, *pair) for pair in pairs}
    arrows = {}
    for source, target, relation in edges:
        a, b = number[source], number[target]
        line = _loop(centres[a]) if a == b else routes[a, b] if a < b else routes[b, a][::-1]
        arrows[source, target, relation] = Arrow(source, target, relation, *_with_head(line))
    points = np.concatenate([centres - BOX / 2, centres + BOX / 2, *(arrow.line for arrow in arrows.values())])
    return Diagram(dict(zip(names, centres, strict=True)), arrows, points.min(axis=0) - 0.05, points.max(axis=0) + 0.05)


def _place(count: int, pairs: Ints) -> Floats:
    """Snap a spring layout to the grid, then swap cells for as long as that untangles it."""
    rows = ceil(sqrt(count * (1.2 if len(pairs) else 1)) - 0.2)
    columns = ceil(count * (1.2 if len(pairs) else 1) / rows)
    cells = np.array([(column, -row) for row in range(rows) for column in range(columns)]) * CELL
    if not len(pairs):
        return np.asarray(cells[:count])
    graph = nx.Graph(pairs.tolist())
    graph.add_nodes_from(range(count))
    springs = nx.spring_layout(graph, seed=1)
    wanted = np.array([springs[node] for node in range(count)]).argsort(axis=0).argsort(axis=0) / count
    distances = np.linalg.norm(wanted[:, None] * np.ptp(cells, axis=0) + cells.min(axis=0) - cells, axis=2)
    taken = linear_sum_assignment(distances**2)[1]
    order = np.concatenate([taken, np.setdiff1d(np.arange(len(cells)), taken)])
    # Which cells a straight arrow between two others runs through.
    along = cells[:, None, None] + np.linspace(0, 1, 4 * columns + 2)[:, None] * (cells - cells[:, None])[:, :, None]
    through = np.stack([_inside(along, cell).any(axis=2) for cell in cells], axis=2)

    def cost(order: Ints) -> float:
        first, second = order[pairs].T
        start, direction = cells[first], cells[second] - cells[first]
        ends = np.stack([start, start + direction])[:, None] - start[:, None]
        sides = direction[:, None, 0] * ends[..., 1] - direction[:, None, 1] * ends[..., 0]
        straddles = sides[0] * sides[1] < -1e-9
        blocked = through[first, second][:, order[:count]].sum()
        return float(np.hypot(*direction.T).sum() + 1.5 * blocked + 0.25 * (straddles & straddles.T).sum())

    best = cost(order)
    for swap in np.random.default_rng(1).integers([count, len(cells)], size=(min(TRIES, 60 * count), 2)):
        order[swap] = order[swap[::-1]]
        if (now := cost(order)) <= best:
            best = now
        else:
            order[swap] = order[swap[::-1]]
    return np.asarray(cells[order[:count]])


def _inside(points: Floats, centre: Floats) -> Flags:
    # NumPy is slow along an axis of two.
    across, up = (abs(points[..., axis] - centre[..., axis]) < BOX[axis] / 2 + CLEARANCE for axis in (0, 1))
    return np.asarray(across & up)


def _route(centres: Floats, a: int, b: int) -> Floats:
    """The gentlest curve that passes behind the fewest boxes, from the edge of one box to that of the other."""
    start, end = centres[a], centres[b]
    t = np.linspace(0, 1, 200)[:, None]
    across = (end - start)[::-1] * [1, -1] / np.hypot(*(end - start))
    curves = [start + t * (end - start) + 2 * t * (1 - t) * bend * across for bend in BENDS]
    others = np.delete(centres, [a, b], axis=0)
    curve = min(curves, key=lambda points: int(_inside(points[:, None], others).sum()))
    return np.asarray(curve[~_inside(curve, start) & ~_inside(curve, end)])


def _loop(centre: Floats) -> Floats:
    angles = np.radians(np.linspace(180, -90, 60))
    return np.asarray(centre + BOX / 2 + CLEARANCE + 0.09 * np.column_stack([np.cos(angles), np.sin(angles)]))


def _with_head(line: Floats) -> tuple[Floats, Floats]:
    """The line in a few points, and a triangle at its end."""
    tip = line[-1]
    base = line[np.flatnonzero(np.hypot(*(line - tip).T) >= HEAD)[-1]]
    direction = (tip - base) / np.hypot(*(tip - base)) * HEAD
    side = 0.4 * direction[::-1] * [1, -1]
    kept = np.linspace(0, len(line) - 1, 14).round().astype(int)
    return line[kept], np.array([tip, tip - direction + side, tip - direction - side])
