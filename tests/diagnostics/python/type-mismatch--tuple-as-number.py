#| signature: "f4[:, :]"
from numba import cuda


@cuda.jit
def clear(m):
    größe, at = m.shape[0], cuda.grid(2)
    if größe > 0 and at < größe:  # HERE
        m[0, 0] = 0
