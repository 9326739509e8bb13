"""Solving small linear systems inside kernels. Unlike LAPACK's, the bits do not depend on processor or threads."""

from credalsim._kernels.arrays import Floats, Ints
from credalsim._kernels.compiled import borrowing_kernel


@borrowing_kernel
def factorise(matrix: Floats, pivots: Ints) -> None:
    """LU in place, with partial pivoting. Zeros are passed over, so a sparse matrix takes less time."""
    size = len(matrix)
    for column in range(size):
        pivot = column
        for row in range(column + 1, size):
            if abs(matrix[row, column]) > abs(matrix[pivot, column]):
                pivot = row
        pivots[column] = pivot
        for other in range(column, size if pivot != column else 0):
            matrix[column, other], matrix[pivot, other] = matrix[pivot, other], matrix[column, other]
        top = matrix[column, column + 1 :]
        for row in range(column + 1, size):
            if matrix[row, column]:
                matrix[row, column] = factor = matrix[row, column] / matrix[column, column]
                rest = matrix[row, column + 1 :]
                for other in range(len(rest)):
                    rest[other] -= factor * top[other]


@borrowing_kernel
def solve_factorised(matrix: Floats, pivots: Ints, values: Floats) -> None:
    """Replace a right-hand side by the solution."""
    size = len(matrix)
    for column in range(size):
        values[column], values[pivots[column]] = values[pivots[column]], values[column]
        known = values[column]
        for row in range(column + 1, size if known else 0):
            values[row] -= matrix[row, column] * known
    for column in range(size - 1, -1, -1):
        values[column] = known = values[column] / matrix[column, column]
        for row in range(column if known else 0):
            values[row] -= matrix[row, column] * known
