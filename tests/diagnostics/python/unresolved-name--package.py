#| signature: "f4[:]"
from numba import cuda
from physics import decay


@cuda.jit
def age(x):
    x[0] = decay(x[0])  # HERE
