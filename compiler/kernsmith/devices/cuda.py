"""Launches PTX through NVIDIA's driver."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from functools import cache
from typing import Any

import numpy as np

from kernsmith.devices import DeviceUnavailableError, KernelCrashError
from kernsmith.devices.arguments import LocalMemory, ParameterValue, as_bytes
from kernsmith.devices.launch import Geometry
from kernsmith.request import RequestError

_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8
_LAUNCH_REFUSALS = ("CUDA_ERROR_INVALID_VALUE", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES")
_TOO_OLD = ("CUDA_ERROR_NO_BINARY_FOR_GPU", "CUDA_ERROR_UNSUPPORTED_PTX_VERSION")


class DriverError(RuntimeError):
    pass


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def _call(function: str, *args: Any) -> None:
    if status := getattr(_library(), function)(*args):
        name = c_char_p()
        _library().cuGetErrorName(status, byref(name))
        raise DriverError((name.value or b"").decode())


@cache
def _context() -> c_void_p:
    device, context = c_int(), c_void_p()
    try:
        _call("cuInit", 0)
        _call("cuDeviceGet", byref(device), 0)
    except (OSError, DriverError) as error:
        raise DeviceUnavailableError(f"there is no NVIDIA GPU with a driver here ({error})") from None
    _call("cuDevicePrimaryCtxRetain", byref(context), device)
    return context


def launch(binary: bytes, manifest: Mapping[str, Any], values: Sequence[ParameterValue], geometry: Geometry) -> None:
    context, module, kernel = _context(), c_void_p(), c_void_p()
    _call("cuCtxSetCurrent", context)
    with ExitStack() as cleanup:
        try:
            _call("cuModuleLoadData", byref(module), binary + b"\0")
        except DriverError as error:
            if str(error) in _TOO_OLD:
                raise DeviceUnavailableError(f"this GPU or its driver is too old for {manifest['target']}") from None
            raise
        cleanup.callback(_library().cuModuleUnload, module)
        _call("cuModuleGetFunction", byref(kernel), module, manifest["entry"].encode())

        arrays = {id(value): as_bytes(value) for value in values if isinstance(value, np.ndarray)}
        addresses = {key: c_uint64() for key in arrays}
        for key, data in arrays.items():
            _call("cuMemAlloc_v2", byref(addresses[key]), c_size_t(max(data.size, 1)))
            cleanup.callback(_library().cuMemFree_v2, addresses[key])
            _call("cuMemcpyHtoD_v2", addresses[key], c_void_p(data.ctypes.data), c_size_t(data.size))
        cells = [
            addresses[id(value)] if isinstance(value, np.ndarray) else ctypes.create_string_buffer(value.tobytes(), 8)
            for value in values
            if not isinstance(value, LocalMemory)
        ]
        _start(kernel, (c_void_p * len(cells))(*map(ctypes.addressof, cells)), geometry)
        for key, data in arrays.items():
            _call("cuMemcpyDtoH_v2", c_void_p(data.ctypes.data), addresses[key], c_size_t(data.size))


def _start(kernel: c_void_p, parameters: ctypes.Array[c_void_p], geometry: Geometry) -> None:
    shared = geometry.dynamic_local_bytes
    try:
        _call("cuFuncSetAttribute", kernel, _MAX_DYNAMIC_SHARED_SIZE_BYTES, shared)
        _call("cuLaunchKernel", kernel, *geometry.groups, *geometry.group_size, shared, None, parameters, None)
    except DriverError as error:
        if str(error) not in _LAUNCH_REFUSALS:
            raise
        size = f"{list(geometry.groups)} groups of {math.prod(geometry.group_size)} with {shared} dynamic bytes"
        raise RequestError("launch", f"the GPU refuses {size} ({error})") from None
    try:
        _call("cuCtxSynchronize")
    except DriverError as error:
        raise KernelCrashError(str(error)) from None
