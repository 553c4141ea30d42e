#| signature: "f4[:]"
from numba import cuda


@cuda.jit
def total(x):
    for v in x:
        result += v  # HERE
    x[0] = 0
