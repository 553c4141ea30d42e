"""Turns checks into branches, and faults into a write of the status word."""

from __future__ import annotations

from kernsmith.diagnostics.source import Site
from kernsmith.ir import opcodes as oc
from kernsmith.ir.builder import Builder
from kernsmith.ir.evaluate import number
from kernsmith.ir.graph import sort_blocks
from kernsmith.ir.nodes import NO_VALUE, Const, Function, Op, Value
from kernsmith.ir.types import BOOL, U32, U64


class Faults:
    """Numbers a kernel's faults from 1."""

    def __init__(self, status: Value) -> None:
        self._status = status
        self._numbers: dict[object, int] = {}
        self.listed: list[tuple[oc.Fault, Site | None]] = []

    def number(self, end: Op) -> Const:
        key = (end.attr, end.site and (end.site.source, end.site.start, end.site.end))
        if key not in self._numbers:
            self.listed.append((end.attr, end.site))
            self._numbers[key] = len(self.listed)
        return Const(U32, self._numbers[key])

    def signal(self, builder: Builder, fault: Value) -> None:
        """The first fault stands: later ones may only be its consequences."""
        builder.emit(oc.COMPARE_SWAP, [self._status, Const(U32, 0), fault], U32)


def branch_on_checks(function: Function) -> int:
    """A `fault` terminator without an attribute is a quiet exit."""
    builder = Builder(function)
    count = 0
    for block in list(function.blocks):
        ops, end, edges = builder.reopen(block)
        for op in ops:
            if op.code not in oc.CHECKS and op.code is not oc.CONTINUE_IF:
                builder.block.ops.append(op)
                continue
            count += 1
            builder.site = op.site
            passed, failed = builder.new_block(), builder.new_block()
            builder.branch(_condition(builder, op), passed, failed)
            builder.block = failed
            builder.end(oc.FAULT, attr=op.attr)
            builder.block = passed
        builder.block.end, builder.block.edges = end, edges
    sort_blocks(function)
    return count


def _condition(builder: Builder, check: Op) -> Value:
    if check.code is not oc.CHECK_BOUNDS:
        return check.args[0]
    unsigned = [
        number(U64, a.value) if isinstance(a, Const) else builder.emit(oc.CONVERT, [a], U64) for a in check.args
    ]
    return builder.emit(oc.LT, unsigned, BOOL)


def return_on_faults(function: Function, faults: Faults) -> int:
    builder = Builder(function)
    failing = [block for block in function.blocks if block.end.code is oc.FAULT]
    if not failing:
        return 0
    shared = builder.block = builder.new_block(U32)
    faults.signal(builder, shared.params[0])
    builder.end(oc.RETURN, [NO_VALUE])
    for builder.block in failing:
        if builder.block.end.attr is None:
            builder.end(oc.RETURN, [NO_VALUE])
        else:
            builder.jump(shared, faults.number(builder.block.end))
    sort_blocks(function)
    return len(failing)
