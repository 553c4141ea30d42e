"""A new Numba kernel to PTX in a warm process, against `numba.cuda.compile_ptx` on the same function."""

import runpy
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import kernsmith
from benchmarks.timing import interleaved, spread

ROUNDS, WARM_UPS = 20, 3
HEAD = "import math\nfrom numba import cuda, float32\n"
# `SALT` makes each round's kernel a new one.
KERNELS = {
    "vector add": (
        "void(f4[::1], f4[::1], f4[::1])",
        """
def kernel(a, b, out):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = a[i] + b[i] + float32(SALT)
""",
    ),
    "tiled matmul": (
        "void(f4[:, ::1], f4[:, ::1], f4[:, ::1])",
        """
TILE = 16
def kernel(a, b, out):
    left = cuda.shared.array((TILE, TILE), float32)
    right = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(SALT)
    for start in range(0, a.shape[1], TILE):
        left[y, x] = a[row, start + x]
        right[y, x] = b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += left[y, k] * right[k, x]
        cuda.syncthreads()
    out[row, column] = total
""",
    ),
    "Black-Scholes": (
        "void(f8[::1], f8[::1], f8[::1], f8, f8, f8[::1])",
        """
def kernel(spot, strike, years, rate, volatility, out):
    i = cuda.grid(1)
    if i < out.size:
        spread = volatility * math.sqrt(years[i])
        d = (math.log(spot[i] / strike[i]) + rate * years[i]) / spread + 0.5 * spread
        held = 0.5 * math.erfc(-d / math.sqrt(2.0))
        paid = 0.5 * math.erfc((spread - d) / math.sqrt(2.0))
        out[i] = spot[i] * held - strike[i] * math.exp(-rate * years[i]) * paid + SALT
""",
    ),
}


def with_kernsmith(sources, signature, number):
    assert kernsmith.compile(sources[number], language="python", signature=signature, target="ptx:sm_90").ok


def with_numba(functions, signature, number):
    from numba import cuda

    assert cuda.compile_ptx(functions[number], signature, cc=(9, 0))[0]


def imported(source):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "kernel.py")
        path.write_text(source, "utf-8")
        return runpy.run_path(str(path))["kernel"]


def main():
    print("| kernel | Kernsmith | numba-cuda | times as fast |\n| --- | --- | --- | --- |")
    for name, (signature, body) in KERNELS.items():
        sources = [HEAD + body.replace("SALT", str(2 + number)) for number in range(WARM_UPS + ROUNDS)]
        rivals = {
            "ours": partial(with_kernsmith, sources, signature),
            "theirs": partial(with_numba, list(map(imported, sources)), signature),
        }
        ours, theirs = interleaved(rivals, ROUNDS, WARM_UPS).values()
        print(f"| {name} | {spread(ours)} | {spread(theirs)} | {median(theirs) / median(ours):.1f} |")
