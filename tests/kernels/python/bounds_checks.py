#| signature: "i4[:, :]"
#| options: {"bounds_checks": true}
#| size: [1]
#| args: [[[1, 2], [3, 4]]]
#| fault: "out-of-bounds"
from numba import cuda


@cuda.jit
def corners(x):
    x[-2, -1] = 0
    x[0, -3] = 0  # HERE
