#| signature: "f4[:], f4[:, :]"
from numba import cuda


@cuda.jit(device=True)
def parity(v):
    return v & 1  # HERE


@cuda.jit
def mark(x, m):
    x[0] = parity(x[1])
    i, j, k = m.shape  # HERE
    x[i] = j
