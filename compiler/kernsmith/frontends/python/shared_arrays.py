"""In Numba, every call of a device function sees the same shared arrays."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from kernsmith.analysis.memory import space_of
from kernsmith.diagnostics.model import Finding
from kernsmith.ir import opcodes as oc
from kernsmith.ir.nodes import Const, Function, Op
from kernsmith.ir.rewrite import Replacements, replace_ops
from kernsmith.ir.types import Space


def merge_shared_arrays(function: Function) -> Iterable[Finding]:
    """Inlining gave each call a copy of the declaration; this makes one array of them again."""
    merged: dict[Hashable, Op] = {}
    replacements: Replacements = {}
    for op in function.find(oc.ALLOCATE):
        if op.site and space_of(op) is Space.LOCAL and isinstance(op.args[0], Const):
            declaration = (op.site.source, op.site.start, op.type, op.args[0])
            replacements[op] = merged.setdefault(declaration, Op(op.code, op.args, op.type, op.attr, op.site))
    replace_ops(function, replacements)
    function.entry.ops[:0] = merged.values()
    return ()
