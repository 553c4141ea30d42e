"""The languages. Each is imported on first use."""

from __future__ import annotations

from importlib import import_module
from pkgutil import iter_modules

from kernsmith.diagnostics.model import CompileError
from kernsmith.diagnostics.problems import Unsupported
from kernsmith.frontends.interface import Program
from kernsmith.request import Request

# Each subpackage is a language, and its module `program` has `read(request) -> Program`.
LANGUAGES = [module.name for module in iter_modules(__path__) if module.ispkg]


def read(request: Request) -> Program:
    if request.language not in LANGUAGES:
        raise CompileError(Unsupported(f"the language `{request.language}`"))
    program: Program = import_module(f"{__name__}.{request.language}.program").read(request)
    return program
