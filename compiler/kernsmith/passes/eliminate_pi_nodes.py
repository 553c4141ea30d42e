"""Removes the PiNodes that no longer narrow anything."""

from __future__ import annotations

from kernsmith.ir import opcodes as oc
from kernsmith.ir.nodes import Function
from kernsmith.ir.rewrite import Replacements, replace_ops


def eliminate_pi_nodes(function: Function) -> int:
    dead: Replacements = {op: op.args[0] for op in function.find(oc.PI) if op.args[0].type is op.type}
    replace_ops(function, dead)
    return len(dead)
