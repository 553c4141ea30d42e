#| signature: "i8[:], i4"
#| size: [1]
#| args: [[0, 0], 2147483647]
#| expect: {"0": [2, 2]}
from numba import cuda, int32


@cuda.jit
def count(out, top):
    for _ in range(0, 2**63 - 1, 2**62):
        out[0] += 1
    for _ in range(int32(0), top, int32(2**30)):
        out[1] += 1
