"""Checks that typed IR is well formed. Tests run it after every pass."""

from __future__ import annotations

from kernsmith.ir import opcodes as oc
from kernsmith.ir.graph import Dominance
from kernsmith.ir.nodes import Block, Const, Function, Op, Value
from kernsmith.ir.text import to_text
from kernsmith.ir.types import BOOL, I64, Aggregate, Box, Pointer, Scalar, members_of

_EDGE_COUNTS = {oc.JUMP: 1, oc.BRANCH: 2, oc.RETURN: 0, oc.FAULT: 0, oc.UNREACHABLE: 0}
_SAME_TYPE = frozenset(
    {oc.ADD, oc.SUB, oc.MUL, oc.DIV, oc.REM, oc.NEG, oc.ABS, oc.MIN, oc.MAX, oc.FMA, oc.MATH, oc.AND, oc.OR}
    | {oc.XOR, oc.NOT, oc.SHL, oc.SHR, oc.MUL_HIGH, oc.COUNT_ONES, oc.LEADING_ZEROS}
)


class MalformedError(AssertionError):
    pass


def verify(function: Function) -> None:
    def require(holds: bool, what: str) -> None:
        if not holds:
            raise MalformedError(f"{what} in\n{to_text(function)}")

    dominance = Dominance(function)
    homes: dict[Value, Block] = {}

    def require_defined(args: list[Value], block: Block) -> None:
        for arg in args:
            defined = isinstance(arg, Const) or (arg in homes and dominance.dominates(homes[arg], block))
            require(defined, "a use that its definition does not dominate")

    for block in function.blocks:
        homes.update(dict.fromkeys(block.params, block))
        for op in [*block.ops, block.end]:
            require_defined(op.args, block)
            require(op.code.arity in (None, len(op.args)), f"`{op.code}` with the wrong number of operands")
            require((op.code in _EDGE_COUNTS) == (op is block.end), f"`{op.code}` out of place")
            require(_is_well_typed(op), f"`{op.code}` of {[arg.type for arg in op.args]} giving {op.type}")
            homes[op] = block
        require(len(block.edges) == _EDGE_COUNTS[block.end.code], "the wrong number of edges")
        for edge in block.edges:
            require_defined(edge.args, block)
            require(edge.target is not function.entry, "an edge to the entry")
            matches = [arg.type for arg in edge.args] == [param.type for param in edge.target.params]
            require(matches, "an edge that does not fit its target's parameters")


def _is_well_typed(op: Op) -> bool:
    code, result = op.code, op.type
    types = [arg.type for arg in op.args]
    first = types[0] if types else result
    if code in _SAME_TYPE:
        return isinstance(result, Scalar) and all(type is result for type in types)
    if code in oc.COMPARISONS:
        return result is BOOL and first is types[1]
    if code in (oc.BRANCH, oc.CHECK, oc.CONTINUE_IF):
        return first is BOOL
    if code is oc.SELECT:
        return types == [BOOL, result, result]
    if code is oc.CHECK_BOUNDS:
        return types == [I64, I64]
    if code in (oc.CONVERT, oc.BITCAST):
        return isinstance(first, Scalar) and (code is oc.CONVERT or first.size == result.size)
    if code is oc.CONSTRUCT:
        return isinstance(result, Aggregate) and tuple(types) == result.fields
    if code is oc.EXTRACT:
        return isinstance(first, Aggregate) and first.fields[op.attr] is result
    if code in (oc.WRAP, oc.PI):
        narrow, wide = (first, result) if code is oc.WRAP else (result, first)
        return set(members_of(narrow)) <= set(members_of(wide))
    if code in (oc.BOX_LOAD, oc.BOX_STORE):
        return isinstance(first, Box) and first.content is (result if code is oc.BOX_LOAD else types[1])
    if code in oc.POINTER_STEPS:
        return isinstance(first, Pointer) and types[1] is I64
    if code is oc.LOAD or code in oc.MEMORY_WRITES:
        return isinstance(first, Pointer) and all(type is first.element for type in types[1:] or [result])
    return True
