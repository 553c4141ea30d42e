#| signature: "f4[:]"
from numba import cuda


@cuda.jit
def halve(x):
	i = cuda.grid(1)
	x[i / 2] = 0  # HERE
