#| signature: "f4[:], i8"
from numba import cuda


@cuda.jit(device=True)
def mix(a, b, weight=0.5):
    return a + weight * (b - a)


@cuda.jit
def blend(x, n):
    x[0] = mix(x[0], x[1], wieght=0.1)  # HERE
    x[cuda.grid(n)] = 0  # HERE
