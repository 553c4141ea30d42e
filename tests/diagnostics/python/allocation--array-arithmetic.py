#| signature: "f4[:, :], f4[:]"
from numba import cuda


@cuda.jit
def gaps(points, out):
    step = points[1] - points[0]  # HERE
    out[0] = step[0]
