#| signature: "f4[:]"
from numba import cuda


@cuda.jit
def clear(x):
    if x["é"] > 0  # HERE
        x[0] = 0
