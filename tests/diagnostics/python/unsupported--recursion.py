#| signature: "i8[:]"
from numba import cuda


@cuda.jit("i8(i8)", device=True)
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + 1  # HERE


@cuda.jit
def fill(x):
    x[0] = fibonacci(x[0])
