"""The compiled loops of a bipolar semantics, made once for each aggregation and influence."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import kernel, uncached_kernel
from credalsim.argumentation.strength.flow import follow
from credalsim.argumentation.strength.pieces import Aggregation, Influence, are_built_in
from credalsim.argumentation.strength.squeeze import close_in
from credalsim.argumentation.strength.update import Links, update_argument


class Kernels(NamedTuple):
    apply: Callable[[Links, Ints, Floats, Floats, Floats], None]
    squeeze: Callable[..., None]
    integrate: Callable[..., None]


@cache
def compile_kernels(aggregation: Aggregation, influence: Influence) -> Kernels:
    for piece in (aggregation, influence):
        _register(piece)

    def apply(links: Links, order: Ints, base: Floats, state: Floats, out: Floats) -> None:
        totals = np.empty((2, base.shape[1]))
        for argument in order:
            update_argument(
                aggregation, influence, links, argument, base[argument], state, state, totals, out[argument]
            )

    def squeeze(
        start: int, stop: int, links: Links, stages: Ints, members: Ints, base: Floats, out: Floats, stuck: Ints
    ) -> None:
        close_in(aggregation, influence, start, stop, links, stages, members, base, out, stuck)

    def integrate(start: int, stop: int, links: Links, depth: int, base: Floats, final: Floats, strays: Floats) -> None:
        follow(aggregation, influence, start, stop, links, depth, base, final, strays)

    compiled = kernel if are_built_in(aggregation, influence) else uncached_kernel
    return Kernels(compiled(apply), compiled(squeeze), compiled(integrate))


@cache
def _register(piece: Callable[..., float]) -> None:
    register_jitable(error_model="numpy")(piece)
