"""Turns each box that is only loaded and stored into plain SSA values."""

from __future__ import annotations

from kernsmith.ir import opcodes as oc
from kernsmith.ir.nodes import Function, Value, zero_of
from kernsmith.ir.rewrite import Replacements
from kernsmith.ir.variables import Variable, Variables


def eliminate_boxes(function: Function) -> int:
    boxes: dict[Value, Variable] = {op: Variable(zero_of(op.args[0].type)) for op in function.find(oc.BOX_NEW)}
    if boxes:
        for escaping in _escaping(function):
            boxes.pop(escaping, None)
    if not boxes:
        return 0
    variables = Variables(function)
    loaded: Replacements = {}
    for block in function.blocks:
        kept = []
        for op in block.ops:
            if op in boxes:
                variables.write(boxes[op], block, op.args[0])
            elif op.code is oc.BOX_STORE and op.args[0] in boxes:
                variables.write(boxes[op.args[0]], block, op.args[1])
            elif op.code is oc.BOX_LOAD and op.args[0] in boxes:
                loaded[op] = variables.read(boxes[op.args[0]], block)
            else:
                kept.append(op)
        block.ops = kept
    variables.finish(loaded)
    return len(boxes)


def _escaping(function: Function) -> list[Value]:
    """Every value that is used other than as the box of a load or store."""
    used: list[Value] = []
    for block in function.blocks:
        for op in (*block.ops, block.end):
            used += op.args[op.code in (oc.BOX_LOAD, oc.BOX_STORE) :]
        for edge in block.edges:
            used += edge.args
    return used
