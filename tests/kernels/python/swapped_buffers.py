#| signature: "i8[::1], i8"
#| size: [4]
#| local: [4]
#| args: [[1, 2, 3, 4], 3]
#| expect: {"0": [20, 24, 20, 16]}
from numba import cuda, int64


@cuda.jit
def smooth(x, rounds):
    """One variable holds global memory in one round and shared memory in the next."""
    t = cuda.threadIdx.x
    source, target = x, cuda.shared.array(4, int64)
    for _ in range(rounds):
        target[t] = source[t] + source[(t + 1) % 4]
        cuda.syncthreads()
        source, target = target, source
    x[t] = source[t]
