#| signature: "void(i8[:], i8[:, :], none, i8[:])"
#| size: [2]
#| args: [[1, 2], [[3, 4], [5, 6]], null, [0, 0]]
#| expect: {"3": [5, 8]}
from numba import cuda

VERBOSE = False


@cuda.jit(device=True)
def last(a, i):
    rank = a.ndim
    if rank == 1:
        return a[i]
    return a[i, -1]


@cuda.jit
def add(x, m, weights, out):
    i = cuda.grid(1)
    total = last(x, i) + last(m, i)
    if weights is not None:
        total *= weights[i]
    if VERBOSE:
        total = (total, open("log"))
    out[i] = total
