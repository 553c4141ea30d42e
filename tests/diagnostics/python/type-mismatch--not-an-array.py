#| signature: "f4[:], f4"
from numba import cuda


@cuda.jit
def total(x, out):
    cuda.atomic.add(out, 0, x[0])  # HERE
    x[out.size] = 0  # HERE
