#| signature: "f8[:]"
from numba import cuda


@cuda.jit
def stage(x):
    tile = cuda.shared.array((100, 100), x.dtype)  # HERE
    tile[0, 0] = x[0]
    x[1] = tile[0, 0]
