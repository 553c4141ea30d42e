"""Finds the kernel that a request means."""

from __future__ import annotations

from kernsmith.diagnostics.model import CompileError
from kernsmith.diagnostics.problems import UnknownKernel
from kernsmith.frontends.interface import Candidate, Program
from kernsmith.request import Request

MOST_LISTED = 12


def choose_kernel(program: Program, request: Request) -> Candidate:
    if request.kernel is None:
        found = program.kernels()
        if not found:
            raise CompileError(
                UnknownKernel("the source has no function that is plainly a kernel; name one in `kernel`")
            )
    else:
        name, _, line = request.kernel.rpartition(":")
        if not line.isdecimal():
            name, line = request.kernel, ""
        found = program.named(name, None if line else request.signature)
        if line:
            found = [candidate for candidate in found if str(candidate.site.span.line) == line] or found * (
                len(found) > 1
            )
        if not found:
            others = program.kernels()
            known = f"; its kernels are {_listing(others)}" if others else ""
            raise CompileError(UnknownKernel(f"the source has no function `{request.kernel}`{known}"))
    if len(found) > 1:
        raise CompileError(UnknownKernel(f"set `kernel` to one of {_listing(found)}"))
    return found[0]


def unique_names(candidates: list[Candidate]) -> list[str]:
    """For each candidate, the `kernel` that selects it."""
    names = [candidate.name for candidate in candidates]
    return [f"{c.name}:{c.site.span.line}" if names.count(c.name) > 1 else c.name for c in candidates]


def _listing(candidates: list[Candidate]) -> str:
    names = [f"`{name}`" for name in unique_names(candidates)]
    return ", ".join(names[:MOST_LISTED]) + (", …" if len(names) > MOST_LISTED else "")
