#| signature: "f4[:], f8[:]"
from numba import cuda, float32


@cuda.jit
def damp(x, wide):
    x[0] *= 0.9  # HERE
    x[1] *= float32(0.9)
    wide[0] *= 0.9
