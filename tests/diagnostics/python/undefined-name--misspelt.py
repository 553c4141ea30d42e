#| signature: "f4[:]"
from numba import cuda


SCALE = 2


@cuda.jit
def scale(x):
    x[cuda.threadidx.x] = 0  # HERE
    x[1] = SCALES  # HERE
    x[2] = math.sqrt(2)  # HERE
