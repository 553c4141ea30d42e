#| signature: "f4[:]"
import random

import numpy as np
from numba import cuda


@cuda.jit
def noise(x):
    x[0] = random.random()  # HERE
    x[1] = np.random.rand()  # HERE
