"""An ordinary Numba module. `build.py` reads it without importing it, so Numba need not be installed."""

from numba import cuda


@cuda.jit("void(float32[:, ::1], float32[:], float32, float32[:, ::1])")
def scale_rows(matrix, weights, offset, out):
    column, row = cuda.grid(2)
    if row < matrix.shape[0] and column < matrix.shape[1]:
        out[row, column] = matrix[row, column] * weights[row] + offset
