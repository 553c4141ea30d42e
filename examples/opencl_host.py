"""Launches a SPIR-V binary from its manifest alone. It needs pyopencl and NumPy, and nothing of Kernsmith.

python examples/opencl_host.py reply.json    # what /v1/compile answered for julia/saxpy.jl
"""

import base64
import json
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl


def dtype(name):
    return np.dtype(f"{name[0]}{int(name[1:]) // 8}")


def launch(queue, binary, manifest, args, size, group):
    """`args` are numbers and NumPy arrays, which are updated in place."""
    if manifest["abi"] != 1:
        raise ValueError(f"unknown abi {manifest['abi']}")
    status = np.zeros(1, np.uint32)
    values, copies = [], []
    for parameter in manifest["parameters"]:
        role, arg = parameter["role"], args[parameter["arg"]] if "arg" in parameter else status
        if role == "data" and (arg.dtype != dtype(parameter["element"]["type"]) or not arg.flags[parameter["layout"]]):
            raise ValueError(f"{parameter['name']} has the wrong type or layout")
        if role in ("data", "status"):
            values.append(cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=arg))
            copies.append((arg, values[-1]))
        elif role == "value":
            values.append(dtype(parameter["type"]).type(arg))
        elif role in ("extent", "ndrange"):
            values.append(dtype(parameter["type"]).type((arg.shape if role == "extent" else size)[parameter["axis"]]))
        else:
            raise ValueError(f"this host does not know the role {role}")

    kernel = cl.Kernel(cl.Program(queue.context, binary).build(), manifest["entry"])
    kernel(queue, [-(-n // g) * g for n, g in zip(size, group, strict=True)], group, *values)
    for array, buffer in copies:
        cl.enqueue_copy(queue, array, buffer)
    if status[0]:
        fault = manifest["faults"][str(status[0])]
        raise RuntimeError(f"line {fault['span']['line']}: {fault['message']}")


if __name__ == "__main__":
    reply = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    context = cl.create_some_context(interactive=False)
    x, y = np.arange(5, dtype=np.float32), np.ones(5, np.float32)
    binary = base64.b64decode(reply["artifacts"][0]["data"])
    launch(cl.CommandQueue(context), binary, reply["manifest"], [y, 2.0, x], size=[5], group=[4])
    print(y)
