#| signature: "f4[:]"
#| size: [1]
#| args: [[1.5]]
#| expect: {}
#| output: ["100% 0 1.500000 True (1,) é"]
from numba import cuda


@cuda.jit
def show(x):
    print("100%", cuda.grid(1), x[0], x[0] > 1, x.shape, "é")
