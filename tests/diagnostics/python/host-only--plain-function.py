#| signature: "f4[:]"
from numba import cuda


def square(v):
    return v * v


@cuda.jit
def squares(x):
    x[0] = square(x[0])  # HERE
