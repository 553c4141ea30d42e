"""The jobs, as workers run them."""

from __future__ import annotations

import gc
from typing import Any

import kernsmith
from kernsmith.devices.execute import execute
from kernsmith.devices.prepare import compile_for_run
from kernsmith.pipeline import Compilation
from kernsmith.request import Request
from kernsmith.result import Result
from kernsmith.targets import all_targets

__all__ = ["check", "compile", "compile_for_run", "describe_targets", "execute", "warm_up"]

_WARM_UP = """
@kernel function warm!(out, x)
    i, j = @index(Global, NTuple)
    for k in 1:size(x, 2)
        out[i, j] += sqrt(x[i, k]) * exp(x[k, j]) / 2
    end
    @inbounds out[(blockIdx().x - 1) * blockDim().x + threadIdx().x] = x[i] - x[j]
end
"""


def warm_up() -> None:
    for target in ("spirv", "ptx:sm_90"):
        kernsmith.compile(_WARM_UP, language="julia", signature=["DeviceMatrix{Float32}"] * 2, target=target)
    gc.freeze()  # the library lives as long as the worker, so collections need not walk it


def check(request: Request) -> Result:
    return Compilation(request).run(Compilation.check)


def compile(request: Request) -> Result:
    return Compilation(request).run(Compilation.compile)


def describe_targets() -> list[dict[str, Any]]:
    return [{"name": target.name, "defaults": target.defaults()} for target in all_targets()]
