"""Launches PTX from its manifest, on any array with `__cuda_array_interface__`. It needs only NVIDIA's driver."""

import ctypes
import hashlib
import json
import math
from pathlib import Path

C_TYPES = {
    **{f"i{bits}": getattr(ctypes, f"c_int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": getattr(ctypes, f"c_uint{bits}") for bits in (8, 16, 32, 64)},
    "f32": ctypes.c_float,
    "f64": ctypes.c_double,
}


def dense_strides(shape, size, order):
    return [size * math.prod(shape[n + 1 :] if order == "C" else shape[:n]) for n in range(len(shape))]


def checked_array(parameter, value):
    """The array's address, shape and strides, if it is what the kernel was compiled for."""
    name, element, layout = parameter["name"], parameter["element"], parameter["layout"]
    if not hasattr(value, "__cuda_array_interface__"):
        raise TypeError(f"`{name}` must be an array on the GPU")
    array = value.__cuda_array_interface__
    (address, is_read_only), shape, dtype = array["data"], array["shape"], array["typestr"][1:]
    wanted = "b1" if element.get("form") == "bool" else f"{element['type'][0]}{element['size']}"
    if dtype != wanted or len(shape) != parameter["ndim"]:
        raise TypeError(f"`{name}` must have {parameter['ndim']} axes of {wanted}, not {len(shape)} of {dtype}")
    strides = array.get("strides") or dense_strides(shape, element["size"], "C")
    if layout != "any" and all(shape):
        axes = zip(shape, strides, dense_strides(shape, element["size"], layout), strict=True)
        if any(extent > 1 and stride != dense for extent, stride, dense in axes):
            raise ValueError(f"`{name}` must be contiguous in {layout} order")
    if is_read_only and "write" in parameter["access"]:
        raise ValueError(f"`{name}` is read-only, but the kernel writes it")
    return {"data": address, "extent": shape, "stride": strides}


def parameter_values(manifest, args):
    """The kernel's flat parameters, apart from `status`."""
    if len(args) != len(manifest["arguments"]):
        raise TypeError(f"the kernel takes {len(manifest['arguments'])} arguments, not {len(args)}")
    arrays, values = {}, []
    for parameter in manifest["parameters"][:-1]:
        role, arg = parameter["role"], parameter.get("arg")
        if role == "data" and not parameter["path"] and "type" in parameter["element"]:
            arrays[arg] = checked_array(parameter, args[arg])
            values.append(ctypes.c_uint64(arrays[arg]["data"]))
        elif role in ("extent", "stride"):
            values.append(C_TYPES[parameter["type"]](arrays[arg][role][parameter["axis"]]))
        elif role == "value" and not parameter["path"]:
            values.append(C_TYPES[parameter["type"]](args[arg]))
        else:
            raise NotImplementedError("this launcher passes only numbers and arrays of numbers")
    return values


class Kernel:
    """Make it after CuPy or PyTorch has used the GPU: it loads into their context."""

    def __init__(self, stem):
        self.manifest = json.loads(Path(f"{stem}.json").read_text("utf-8"))
        ptx = Path(f"{stem}.ptx").read_bytes()
        if self.manifest["abi"] != 1 or hashlib.sha256(ptx).hexdigest() != self.manifest["binary_sha256"]:
            raise ValueError("the manifest is of another version, or of another binary")
        self._driver = ctypes.CDLL("libcuda.so.1")
        module, self._function, self._status = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_uint64()
        self._call("cuModuleLoadData", ctypes.byref(module), ptx)
        self._call("cuModuleGetFunction", ctypes.byref(self._function), module, self.manifest["entry"].encode())
        self._call("cuMemAlloc_v2", ctypes.byref(self._status), ctypes.c_size_t(4))

    def _call(self, name, *args):
        if code := getattr(self._driver, name)(*args):
            raise RuntimeError(f"{name} failed with CUDA error {code}")

    def launch(self, blocks, threads, *args, stream=0):
        """It waits for the kernel only if the kernel can fault."""
        values = [*parameter_values(self.manifest, args), self._status]
        pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        stream, faults = ctypes.c_void_p(stream), self.manifest["faults"]
        if faults:
            self._call("cuMemsetD32Async", self._status, 0, ctypes.c_size_t(1), stream)
        sizes = [*(*blocks, 1, 1)[:3], *(*threads, 1, 1)[:3]]
        self._call("cuLaunchKernel", self._function, *sizes, 0, stream, pointers, None)
        if faults:
            status = ctypes.c_uint32()
            self._call("cuStreamSynchronize", stream)
            self._call("cuMemcpyDtoH_v2", ctypes.byref(status), self._status, ctypes.c_size_t(4))
            if status.value:
                raise RuntimeError(faults[str(status.value)]["message"])
