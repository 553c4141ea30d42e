#| signature: "f4[:]"
from numba import cuda


@cuda.jit
def pick(x):
    for k in range(4):
        last = x[k]
    if x[0] > 0:
        best = x[0]
    x[1] = best + last  # HERE
    x[2] = best
