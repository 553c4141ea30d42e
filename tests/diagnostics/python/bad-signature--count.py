#| signature: "f4[:]"
from numba import cuda


@cuda.jit
def copy(source, target):  # HERE
    target[0] = source[0]
