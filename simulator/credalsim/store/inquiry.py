"""Putting one step of a finished run together again, so that it can be questioned."""

import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from credalsim.core.arrays import Flags, Floats, Ints
from credalsim.core.conditionals import Likelihoods
from credalsim.core.explanation.questions import Interlude, Moment
from credalsim.core.framework import Framework
from credalsim.core.machine.compiled import VALUES_PER_CHUNK, chunks
from credalsim.core.orders import dominates, unanimously_above
from credalsim.core.scene import Scene
from credalsim.errors import QuestionError
from credalsim.store.archive import Archive
from credalsim.store.crowd import kept_opinions

ORDERS = ("dominates", "unanimously_above")


def era_at(archive: Archive, step: int) -> dict[str, Any]:
    eras = archive.read("frameworks")
    row = int(eras["step"].to_numpy().searchsorted(step, side="right")) - 1
    return dict(eras.slice(row, 1).to_pylist()[0])


def opinions_at(archive: Archive, framework: Framework, step: int) -> tuple[Any, Floats]:
    """The agents' names, and arguments x agents."""
    if step not in archive.manifest.opinion_steps:
        nearest = sorted(sorted(archive.manifest.opinion_steps, key=lambda kept: abs(kept - step))[:2])
        raise QuestionError(
            f"the opinions at step {step} were not kept (nearest kept: {', '.join(map(str, nearest))}); "
            "run with `keep_opinions: all` to keep every step"
        )
    (kept,) = kept_opinions(archive, {step: framework}, None, [step])
    return kept.agents, kept.credal


def scene_at(archive: Archive, step: int) -> Scene | str:
    """Or why there is none."""
    era = era_at(archive, step)
    held = archive.read("likelihoods", [era["step"]]).to_pylist()
    elicited = {row["argument"]: Likelihoods(*(np.array(row[key]) for key in Likelihoods._fields)) for row in held}
    if len(elicited) < len(era["elicited"]):
        return "the run was saved without its agents' likelihoods; run it again"
    framework, dependence = Framework(**json.loads(era["framework"])), archive.resolved["dependence"]
    try:
        (agents, credal), strength = opinions_at(archive, framework, step), archive.strength()
    except QuestionError as error:
        return str(error)
    return Scene(framework, agents.to_pylist(), credal, elicited, strength.prepare, dependence, archive.bounding)


def moment_at(archive: Archive, step: int, members: Any, scene: Scene | str | None) -> Moment:
    arguments, extensions = (archive.read(name, [step]).to_pylist() for name in ("arguments", "extensions"))
    era, agents = era_at(archive, step), archive.read("summary", [step])["agents"][0].as_py()
    texts = json.loads(era["framework"])["arguments"]
    setting = archive.resolved["rank_by"], era["elicited"], archive.bounding, agents, texts
    return Moment(step, arguments, extensions, members, *setting, scene)


def interlude(archive: Archive, argument: str, earlier: Moment, step: int) -> Interlude:
    steps = range(earlier.step + 1, step + 1)
    events = archive.read("events", steps).to_pydict()
    repairs = pc.sum(archive.read("summary", steps)["repairs"]).as_py() or 0
    own = pc.sum(archive.read("arguments", steps, argument=[argument])["repairs"]).as_py()
    return Interlude(earlier.ranking, list(zip(events["step"], events["description"], strict=True)), repairs, own)


def _orders(table: pd.DataFrame, scene: Scene | str, rows: Ints) -> dict[str, Flags]:
    found = {"dominates": dominates(table["strength_lower"].to_numpy(), table["strength_upper"].to_numpy(), rows)}
    return found | ({"unanimously_above": unanimously_above(scene.strengths, rows)} if isinstance(scene, Scene) else {})


def with_order_counts(table: pd.DataFrame, scene: Scene | str, rows: Ints) -> pd.DataFrame:
    """Some rows of one step's arguments, with how many others each is above in the two partial orders."""
    counts: dict[str, list[Any]] = {}
    for chunk in chunks(0, len(rows), 40 * VALUES_PER_CHUNK // len(table)):
        for name, above in _orders(table, scene, rows[chunk]).items():
            counts.setdefault(name, []).extend(above.sum(axis=1).tolist())
    chosen = table.iloc[rows].reset_index(drop=True)
    return chosen.assign(
        **{n: pd.Series(counts.get(n), chosen.index, "Int64").mask(chosen["rank"].isna()) for n in ORDERS}
    )


def ordered_pairs(table: pd.DataFrame, scene: Scene | str) -> pd.DataFrame:
    found = _orders(table, scene, np.arange(len(table)))
    above, below = np.nonzero(np.logical_or.reduce(list(found.values())))
    names = table["argument"].to_numpy()
    pairs = pd.DataFrame({"argument": names[above], "other": names[below]})
    return pairs.assign(
        **{n: found[n][above, below] if n in found else pd.Series(None, pairs.index, "boolean") for n in ORDERS}
    )
