"""The memory of `reflection`: each agent's opinions, and the graph, as the rule last found them."""

from collections.abc import Iterator

import numpy as np

from credalsim._kernels.arrays import Flags, Floats, Ints
from credalsim.argumentation.framework import Framework

LAST_FOUND = "last found"
"""Its name among the memories that rules ask for."""


class LastFound:
    """Opinions by row, each in the columns of the graph that its agent last reflected on.

    Agents may be at different graphs, since a group can take up the rule late, and an agent can revise alone.
    """

    def __init__(self, framework: Framework, opinions: Floats) -> None:
        self._versions = {0: (framework, opinions.copy())}
        self._version_of = np.zeros(len(opinions), np.int64)

    def by_graph(self, rows: Ints) -> Iterator[tuple[Framework, Floats, Ints]]:
        """Each graph that some of the rows last found, with the opinions in its columns, and those rows."""
        for version, (framework, opinions) in self._versions.items():
            own = rows[self._version_of[rows] == version]
            if len(own):
                yield framework, opinions, own

    def record(self, framework: Framework, opinions: Floats, rows: Ints) -> None:
        """Note what some rows find now."""
        latest = max(self._versions)
        if self._versions[latest][0] is not framework:
            latest += 1
            self._versions[latest] = framework, np.full(opinions.shape, np.nan)
        self._versions[latest][1][rows] = opinions[rows]
        self._version_of[rows] = latest
        self._versions = {version: kept for version, kept in self._versions.items() if version in self._version_of}

    def add_rows(self, framework: Framework, opinions: Floats) -> None:
        """Take in the last rows of `opinions`, which are new. What newcomers arrive with is no news to them."""
        rows = np.arange(len(self._version_of), len(opinions))
        for version, (graph, found) in self._versions.items():
            self._versions[version] = graph, np.pad(found, ((0, len(rows)), (0, 0)), constant_values=np.nan)
        self._version_of = np.pad(self._version_of, (0, len(rows)))
        self.record(framework, opinions, rows)

    def keep_rows(self, stays: Flags) -> None:
        """Close up the rows of those who leave."""
        self._versions = {version: (graph, found[stays]) for version, (graph, found) in self._versions.items()}
        self._version_of = self._version_of[stays]
