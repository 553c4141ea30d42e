"""Runs a binary from its manifest alone. Each device is imported on first use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from kernsmith.diagnostics.model import Diagnostic


class DeviceInfo(NamedTuple):
    """`module` has `launch(binary, manifest, values, geometry)`, which updates the arrays among `values`.

    One that `inspects` has `inspect` instead, which also takes a time limit and gives the faults.
    """

    module: str
    default_target: str
    inspects: bool = False


DEVICES = {
    "opencl": DeviceInfo("kernsmith.devices.opencl", "spirv"),
    "cpu": DeviceInfo("kernsmith.devices.cpu", "cpu"),
    "checked": DeviceInfo("kernsmith.devices.checked", "checked", inspects=True),
    "cuda": DeviceInfo("kernsmith.devices.cuda", "ptx:sm_75"),
}


class DeviceUnavailableError(RuntimeError):
    """This machine lacks the device, or the device lacks something that the kernel needs."""


class KernelCrashError(RuntimeError):
    """The device stopped the kernel."""


class KernelError(Exception):
    """The kernel did not compile for a run, or faulted in it. `output` is what it had printed."""

    def __init__(self, diagnostics: Sequence[Diagnostic], output: str = "") -> None:
        super().__init__(diagnostics, output)
        self.diagnostics = [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]
        self.output = output

    def __str__(self) -> str:
        return "".join(diagnostic.rendered for diagnostic in self.diagnostics)
