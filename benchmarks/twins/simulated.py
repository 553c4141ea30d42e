"""The kernels of kernels.jl, for Numba's simulator."""

from numba import cuda, float32


@cuda.jit
def saxpy(y, x):
    i = cuda.grid(1)
    y[i] += 2 * x[i]


@cuda.jit
def stencil(out, a):
    i, j = cuda.grid(2)
    if 0 < i < a.shape[0] - 1 and 0 < j < a.shape[1] - 1:
        out[i, j] = 0.25 * (a[i - 1, j] + a[i + 1, j] + a[i, j - 1] + a[i, j + 1])


@cuda.jit
def reduction(sums, x):
    partial = cuda.shared.array(256, float32)
    t = cuda.threadIdx.x
    partial[t] = x[cuda.grid(1)]
    cuda.syncthreads()
    width = 128
    while width > 0:
        if t < width:
            partial[t] += partial[t + width]
        cuda.syncthreads()
        width >>= 1
    if t == 0:
        sums[cuda.blockIdx.x] = partial[0]


@cuda.jit
def matmul(c, a, b):
    left = cuda.shared.array((16, 16), float32)
    right = cuda.shared.array((16, 16), float32)
    i, j = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, a.shape[1], 16):
        left[x, y] = a[i, start + y]
        right[x, y] = b[start + x, j]
        cuda.syncthreads()
        for k in range(16):
            total += left[x, k] * right[k, y]
        cuda.syncthreads()
    c[i, j] = total
