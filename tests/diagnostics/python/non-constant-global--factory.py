#| signature: "f4[:]"
from numba import cuda


def make_blur(radius):
    width = 2 * radius + 1

    @cuda.jit
    def blur(x):
        x[0] /= width  # HERE

    return blur
