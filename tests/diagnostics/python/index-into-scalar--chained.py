#| signature: "f4[:]"
from numba import cuda


@cuda.jit
def clear(x):
    x[0][1] = 0  # HERE
