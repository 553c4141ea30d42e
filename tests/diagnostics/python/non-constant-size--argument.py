#| signature: "f4[:], i8"
from numba import cuda


@cuda.jit
def stage(x, count):
    tile = cuda.shared.array(count, x.dtype)  # HERE
    tile[0] = x[0]
    x[1] = tile[0]
