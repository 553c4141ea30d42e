"""Kernsmith compiles GPU kernels from the files that their authors already have.

Only the names in `__all__` are public.
"""

from kernsmith.api import CompiledKernel, Run, check, compile
from kernsmith.devices import DeviceUnavailableError, KernelError
from kernsmith.diagnostics.model import Diagnostic, Edit, Fix, Note
from kernsmith.diagnostics.source import Span
from kernsmith.request import RequestError
from kernsmith.result import Artifact, Result
from kernsmith.version import __version__

__all__ = [
    "Artifact",
    "CompiledKernel",
    "DeviceUnavailableError",
    "Diagnostic",
    "Edit",
    "Fix",
    "KernelError",
    "Note",
    "RequestError",
    "Result",
    "Run",
    "Span",
    "__version__",
    "check",
    "compile",
]
