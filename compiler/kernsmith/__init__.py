"""Kernsmith compiles GPU kernels from the files that their authors already have.

Only the names in `__all__` are public.
"""

from kernsmith.api import check, compile
from kernsmith.diagnostics.model import Diagnostic, Edit, Fix, Note
from kernsmith.diagnostics.source import Span
from kernsmith.request import RequestError
from kernsmith.result import Artifact, Result
from kernsmith.version import __version__

__all__ = [
    "Artifact",
    "Diagnostic",
    "Edit",
    "Fix",
    "Note",
    "RequestError",
    "Result",
    "Span",
    "__version__",
    "check",
    "compile",
]
