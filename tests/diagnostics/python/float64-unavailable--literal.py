#| signature: "f4[:]"
#| options: {"fp64": false}
from numba import cuda


@cuda.jit
def scale(x):
    x[0] = x[0] * 0.1  # HERE
