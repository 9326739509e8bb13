"""Reductions of the small arrays that every step has. Setting up one of NumPy's takes several times as long."""

import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim._kernels.compiled import borrowing_kernel


def column_sums(values: Floats) -> Floats:
    """The rows, added in order.

    >>> column_sums(np.array([[1.0, 2.0], [10.0, 20.0]]))
    array([11., 22.])
    """
    sums = np.zeros(values.shape[1])
    _add_rows(values, sums)
    return sums


@borrowing_kernel
def _add_rows(values: Floats, sums: Floats) -> None:
    for row in range(len(values)):
        for column in range(len(sums)):
            sums[column] += values[row, column]
