"""The `cpu` device against PoCL, which runs each kernel's twin in OpenCL C. Compiling is not timed."""

from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.timing import interleaved, spread
from benchmarks.twins.runners import opencl, ours, problem, verified

POCL = Path(__file__).parents[1] / ".tools/opencl/etc/OpenCL/vendors"
SIZES = {"saxpy": 1 << 24, "stencil": 4096, "reduction": 1 << 22, "matmul": 512}


def main():
    ratios = []
    for name, n in SIZES.items():
        runners = {"cpu": partial(ours, "cpu"), "PoCL": partial(opencl, POCL)}
        launches = {who: verified(runner, problem(name, n)) for who, runner in runners.items()}
        times = interleaved({who: lambda _, launch=launch: launch() for who, launch in launches.items()}, 15)
        ratios.append(median(times["cpu"]) / median(times["PoCL"]))
        print(f"{name} ({n}): cpu {spread(times['cpu'])}, PoCL {spread(times['PoCL'])}, ratio {ratios[-1]:.2f}")
    print(f"geometric mean of cpu / PoCL: {geometric_mean(ratios):.2f}")
