#| signature: "f4[:]"
from numba import cuda


@cuda.jit
def step(x):
    grid = cuda.cg.this_grid()  # HERE
    grid.sync()
