"""The `checked` device against Oclgrind and Numba's simulator, and how it grows with the data.

Needs Oclgrind's ICD library, as Debian's `oclgrind` package installs it. Compiling is not timed.
"""

import multiprocessing
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat

from benchmarks.twins.runners import opencl, ours, problem, simulator, verified

CHECKED = partial(ours, "checked")
# Each peer gets sizes that it finishes in about a second.
OCLGRIND_SIZES = {"saxpy": 1 << 17, "stencil": 256, "reduction": 1 << 14, "matmul": 64}
SIMULATOR_SIZES = {"saxpy": 1 << 12, "stencil": 64, "reduction": 1 << 10, "matmul": 32}
GROWTH_SIZES = {"saxpy": (1 << 20, 10 << 20), "stencil": (768, 2432), "reduction": (1 << 17, 10 << 17)}


def milliseconds(runner, name, n, rounds):
    return 1e3 * median(repeat(verified(runner, problem(name, n)), number=1, repeat=rounds))


def compare(peer, runner, sizes):
    """The peer has a process of its own, as it is chosen by variables that are read once."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        for name, n in sizes.items():
            theirs, own = process.submit(milliseconds, runner, name, n, 3).result(), milliseconds(CHECKED, name, n, 15)
            print(f"{name} ({n}): checked {own:.2f} ms, {peer} {theirs:.0f} ms, {theirs / own:.0f} times as fast")


def cost(name, n):
    """Bytes of data, milliseconds, and the most bytes that a run allocates."""
    p = problem(name, n)
    launch = verified(CHECKED, p)
    tracemalloc.start()
    launch()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return sum(array.nbytes for array in p.arrays), 1e3 * min(repeat(launch, number=1, repeat=3)), peak


def main():
    driver = next(Path("/usr/lib").rglob("liboclgrind-rt-icd.so"))
    compare("Oclgrind", partial(opencl, driver), OCLGRIND_SIZES)
    compare("Numba's simulator", simulator, SIMULATOR_SIZES)
    for name, sizes in GROWTH_SIZES.items():
        small, large = (cost(name, n) for n in sizes)
        data, time, memory = (after / before for before, after in zip(small, large, strict=True))
        print(
            f"{name}: {large[2] / large[0]:.2f} bytes per byte of data; {data:.1f} times the data takes "
            f"{time:.1f} times the time and {memory:.1f} times the memory"
        )
