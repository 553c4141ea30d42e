"""The same four problems on each runner. A runner takes a problem, and gives a launch and a way to read the result."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import kernsmith

HERE = Path(__file__).parent


@dataclass
class Problem:
    name: str
    arrays: list
    size: tuple
    local: tuple
    expected: np.ndarray


def problem(name, n):
    """`n` is the length of the vectors, or the side of the matrices."""
    shape = (n,) if name in ("saxpy", "reduction") else (n, n)
    random = np.random.default_rng(0)
    a, b = (np.asfortranarray(random.integers(0, 8, shape, np.uint8), np.float32) for _ in range(2))
    if name == "saxpy":
        return Problem(name, [b, a], shape, (256,), b + 2 * a)
    if name == "reduction":
        return Problem(name, [np.zeros(n // 256, np.float32), a], shape, (256,), a.reshape(-1, 256).sum(axis=1))
    if name == "matmul":
        return Problem(name, [np.zeros_like(a), a, b], shape, (16, 16), a @ b)
    expected = np.zeros_like(a)
    expected[1:-1, 1:-1] = (a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:]) / 4
    return Problem(name, [np.zeros_like(a), a], shape, (64, 4), expected)


def ours(device, p):
    signature = [f"DeviceArray{{Float32,{array.ndim}}}" for array in p.arrays]
    kernel = kernsmith.compile((HERE / "kernels.jl").read_text(), language="julia", kernel=p.name, signature=signature)
    return lambda: kernel.run(*p.arrays, size=p.size, local=p.local, device=device), lambda: p.arrays[0]


def opencl(driver, p):
    os.environ.update(OCL_ICD_VENDORS=str(driver), OCLGRIND_DATA_RACES="1", PYOPENCL_NO_CACHE="1")
    import pyopencl as cl

    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, (HERE / "kernels.cl").read_text()).build(), p.name)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in p.arrays]

    def read():
        result = np.empty_like(p.expected, order="F")
        cl.enqueue_copy(queue, result, buffers[0])
        return result

    return lambda: kernel(queue, p.size, p.local, *buffers).wait(), read


def simulator(p):
    os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    from benchmarks.twins import simulated

    groups = tuple(n // size for n, size in zip(p.size, p.local, strict=True))
    return lambda: getattr(simulated, p.name)[groups, p.local](*p.arrays), lambda: p.arrays[0]


def verified(runner, p):
    """The launch, after a first one that compiles the kernel and must give the right values."""
    launch, read = runner(p)
    launch()
    np.testing.assert_array_equal(read(), p.expected)
    return launch
