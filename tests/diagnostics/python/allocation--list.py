#| signature: "f4[:]"
from numba import cuda


@cuda.jit
def smooth(x):
    window = [x[0], x[1]]  # HERE
    x[0] = window[0] + window[1]
