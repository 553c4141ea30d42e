"""The kernel fits the target."""

from __future__ import annotations

from collections.abc import Iterator

from kernsmith import limits
from kernsmith.analysis.memory import allocated_bytes, space_of
from kernsmith.diagnostics.model import Finding
from kernsmith.diagnostics.problems import Float64Unavailable, MemoryLimit
from kernsmith.entry import Entry
from kernsmith.frontends.interface import Kernel, Program
from kernsmith.ir import opcodes as oc
from kernsmith.ir.nodes import Const, Function
from kernsmith.ir.types import F64, Pointer, Space


def check_memory(function: Function, max_local_memory: int) -> Iterator[Finding]:
    for space, limit in ((Space.LOCAL, max_local_memory), (Space.PRIVATE, limits.PRIVATE_BYTES)):
        total = 0
        for op in function.find(oc.ALLOCATE):
            if space_of(op) is space and isinstance(op.args[0], Const):
                total += allocated_bytes(op)
                if total > limit:
                    name = op.attr or (op.site.excerpt if op.site else "an array")
                    yield MemoryLimit(space.value, name, total, limit), op.site
                    break


def check_no_float64(program: Program, kernel: Kernel, entry: Entry) -> Iterator[Finding]:
    """Reports where Float64 first enters; what is computed from it afterwards is no new mistake."""
    for parameter in entry.parameters:
        type = parameter.value and parameter.value.type
        if (type.element if isinstance(type, Pointer) else type) is F64:
            yield Float64Unavailable(), kernel.arguments[parameter.description["arg"]].site
            return
    for op in entry.function.ops():
        if any(value.type is F64 for value in (op, *op.args)):
            yield program.float64_unavailable(op), op.site
            return
