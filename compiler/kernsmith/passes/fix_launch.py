"""Builds a fixed group size into the code."""

from __future__ import annotations

from kernsmith.ir import opcodes as oc
from kernsmith.ir.nodes import Const, Function
from kernsmith.ir.rewrite import Replacements, replace_ops
from kernsmith.ir.types import I64


def fix_group_size(function: Function, workgroup_size: tuple[int, int, int]) -> int:
    sizes: Replacements = {
        op: Const(I64, workgroup_size[op.attr.axis]) for op in function.find(oc.QUERY) if op.attr.what == "local_size"
    }
    replace_ops(function, sizes)
    return len(sizes)
