"""A new Julia kernel to PTX in a warm process, against NVRTC on its CUDA C twin; and a warm worker's memory."""

import ctypes
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from importlib.metadata import distribution
from statistics import median

import psutil

import kernsmith
from benchmarks.julia_kernels import KERNELS
from benchmarks.timing import interleaved, spread

ROUNDS = 40
COMPILES_BEFORE_MEASURING_MEMORY = 1000


@cache
def _nvrtc():
    paths = {file.name: str(file.locate()) for file in distribution("nvidia-cuda-nvrtc").files}
    ctypes.CDLL(next(path for name, path in paths.items() if name.startswith("libnvrtc-builtins.so")))
    return ctypes.CDLL(paths["libnvrtc.so.13"])


def with_nvrtc(source, salt):
    nvrtc, program = _nvrtc(), ctypes.c_void_p()
    options = (ctypes.c_char_p * 2)(b"-arch=compute_90", b"--no-cache")
    assert not nvrtc.nvrtcCreateProgram(
        ctypes.byref(program), source.replace("SALT", str(salt)).encode(), b"k", 0, None, None
    )
    assert not nvrtc.nvrtcCompileProgram(program, len(options), options)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))


def with_kernsmith(source, signature, target, salt):
    assert kernsmith.compile(source.replace("SALT", str(salt)), language="julia", signature=signature, target=target).ok


def worker_megabytes():
    for module in ("tasks", "warm"):  # all that a worker starts with
        import_module(f"kernsmith_service.jobs.{module}")
    kernels = list(KERNELS.values())
    for salt in range(COMPILES_BEFORE_MEASURING_MEMORY):
        source, signature, _ = kernels[salt % len(kernels)]
        with_kernsmith(source, signature, "ptx:sm_90", salt)
    return psutil.Process().memory_info().rss / 1e6


def main():
    print("| kernel | to PTX | to SPIR-V | NVRTC | NVRTC / PTX |\n| --- | --- | --- | --- | --- |")
    for name, (source, signature, twin) in KERNELS.items():
        rivals = {target: partial(with_kernsmith, source, signature, target) for target in ("ptx:sm_90", "spirv")}
        times = interleaved(rivals | {"nvrtc": partial(with_nvrtc, twin)}, ROUNDS)
        ratio = median(times["nvrtc"]) / median(times["ptx:sm_90"])
        print(f"| {name} | {' | '.join(map(spread, times.values()))} | {ratio:.1f} |")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        megabytes = worker.submit(worker_megabytes).result()
    print(f"\nA worker after {COMPILES_BEFORE_MEASURING_MEMORY} compiles: {megabytes:.0f} MB")
