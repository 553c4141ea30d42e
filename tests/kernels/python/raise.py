#| signature: "i4[:]"
#| size: [2]
#| args: [[1, -1]]
#| fault: "kernel-exception"
from numba import cuda


@cuda.jit
def validate(x):
    i = cuda.grid(1)
    assert x[i] != 0
    if x[i] < 0:
        raise ValueError("negative")  # HERE
