#| signature: "f4[:]"
from numba import cuda

SIZE = 64


@cuda.jit
def stage(x):
    tile = cuda.shared.array((2, SIZE / 2), x.dtype)  # HERE
    tile[0, 0] = x[0]
