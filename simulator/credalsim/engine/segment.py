"""A stretch of steps with the same arguments and agents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import pyarrow as pa

from credalsim._kernels.arrays import Ints
from credalsim.argumentation.catalogue import Catalogue
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength import Likelihoods
from credalsim.scenario.scenario import Scenario


def has_group_bounds(spec: Scenario) -> bool:
    """Whether each group gets bounds of its own, besides everyone's."""
    return spec.settings.by_group and len(spec.everyone.groups) > 1


@dataclass(frozen=True, eq=False)
class Segment:
    """What the rows and columns of those steps' arrays stand for.

    Attributes
    ----------
    agent_ids, names
        Each row's place in `spec.everyone`, and the name at each such place.
    groups
        The rows of each group that gets bounds of its own.
    elicited
        By row, the likelihoods that the strength reads.
    catalogue
        The extensions and tracked sets.
    new_labels
        The sets that the run meets here for the first time.
    """

    first_step: int
    framework: Framework
    agent_ids: Ints
    names: pa.Array
    groups: Mapping[str, slice]
    elicited: Mapping[str, Likelihoods]
    catalogue: Catalogue
    new_labels: Sequence[str]

    @cached_property
    def arguments(self) -> pa.Array:
        """Each column's id."""
        return pa.array(self.framework.arguments, pa.string())

    @cached_property
    def agents(self) -> pa.Array:
        """Each row's name."""
        return self.names if len(self.agent_ids) == len(self.names) else self.names.take(self.agent_ids)

    @cached_property
    def agent_names(self) -> list[str]:
        """The same, as Python text."""
        return list(self.agents.to_pylist())

    def __deepcopy__(self, memo: Any) -> Self:
        return self
