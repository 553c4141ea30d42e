#| signature: "f4[:]"
import os

from numba import cuda


COUNT = int(os.environ["COUNT"])


@cuda.jit
def clear(x):
    x[COUNT] = 0  # HERE
