"""The keywords by which `run` and the model replace a scenario's keys."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from credalsim.errors import InputError, Problem


def merged_overrides(
    overrides: Mapping[str, Any] | None, *, seed: Any = None, rng: Any = None, **keys: Any
) -> dict[str, Any]:
    """All the ways of replacing a scenario's keys, as one mapping."""
    if not isinstance(overrides, Mapping | None):
        cause = "expected a mapping of dotted paths to values; for `mesa.batch_run`, give a list of such mappings"
        raise InputError(Problem("overrides", cause))
    merged = dict(overrides or {})
    if rng is not None and not isinstance(rng, Integral):
        rng = int(np.random.default_rng(rng).integers(2**32))
    seeds = [("seed", given) for given in (seed, rng) if given is not None]
    for key, value in [*keys.items(), *seeds]:
        if key in merged:
            raise InputError(Problem(key, "it is given twice; choose one way to set it"))
        merged[key] = value
    return merged
