#| signature: "f4[:]"
from numba import cuda


@cuda.jit
def first(x):
    if x.size == 0:
        return
    return x[0]  # HERE
