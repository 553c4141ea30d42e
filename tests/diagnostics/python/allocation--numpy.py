#| signature: "f4[:]"
import numpy as np
from numba import cuda


@cuda.jit
def smooth(x):
    window = np.empty(3, np.float32)  # HERE
    window[0] = x[0]
    x[1] = window[0]
