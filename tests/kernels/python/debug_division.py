#| size: [1]
#| args: [[1, 0]]
#| fault: "kernel-exception"
from numba import cuda


@cuda.jit("void(i4[:])", debug=True, opt=False)
def divide(x):
    x[0] = x[0] // x[1]  # HERE
