#| kernel: "make_map.apply"
#| signature: "f8[:]"
#| constants: {"function": "cube", "dtype": "np.float32", "offsets": [1, 2]}
#| size: [2]
#| args: [[1, 2]]
#| expect: {"0": [4.0, 20.0]}
import numpy as np
from numba import cuda


@cuda.jit(device=True)
def cube(v):
    return v**3


def make_map(function, dtype, offsets, scale=2):
    if len(offsets) == 0:
        raise ValueError("no offsets")

    @cuda.jit
    def apply(x):
        i = cuda.grid(1)
        x[i] = scale * (function(dtype(x[i])) + offsets[i])

    return apply
