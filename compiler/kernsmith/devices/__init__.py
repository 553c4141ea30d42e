"""Runs a binary from its manifest alone. Each device is imported on first use."""

from __future__ import annotations

from typing import NamedTuple


class DeviceInfo(NamedTuple):
    """`module` has `launch(binary, manifest, values, geometry)`, which updates the arrays among `values`."""

    module: str
    default_target: str


DEVICES = {
    "opencl": DeviceInfo("kernsmith.devices.opencl", "spirv"),
    "cuda": DeviceInfo("kernsmith.devices.cuda", "ptx:sm_75"),
}


class DeviceUnavailableError(RuntimeError):
    """This machine lacks the device, or the device lacks something that the kernel needs."""


class KernelCrashError(RuntimeError):
    """The device stopped the kernel."""
