"""Algebra that makes one op simpler. None of it changes how a float rounds."""

from __future__ import annotations

from collections.abc import Callable

from kernsmith.ir import opcodes as oc
from kernsmith.ir.evaluate import number
from kernsmith.ir.nodes import FALSE, NO_VALUE, TRUE, Const, Op, Value
from kernsmith.ir.opcodes import Opcode
from kernsmith.ir.types import BOOL, Scalar, Type

# A rule gives a value to use instead of the op, or None, having perhaps edited the op in place.
Rule = Callable[[Op], Value | None]


def _is_integer(type: Type) -> bool:
    return isinstance(type, Scalar) and not type.is_float


def _is(value: Value, wanted: int) -> bool:
    return isinstance(value, Const) and value.value == wanted and _is_integer(value.type)


def _add(op: Op) -> Value | None:
    base, step = op.args
    if not isinstance(step, Const) or not isinstance(op.type, Scalar) or op.type.is_float:
        return None
    if isinstance(base, Op) and base.code is oc.ADD and isinstance(base.args[1], Const):
        op.args = [base.args[0], number(op.type, base.args[1].value + step.value)]
    return op.args[0] if _is(op.args[1], 0) else None


def _subtract(op: Op) -> Value | None:
    left, right = op.args
    if not isinstance(op.type, Scalar) or op.type.is_float:
        return None
    if isinstance(right, Const):
        op.code, op.args = oc.ADD, [left, number(op.type, -right.value)]
        return _add(op)
    return number(op.type, 0) if left is right else None


def _multiply(op: Op) -> Value | None:
    left, right = op.args
    return left if _is(right, 1) else right if _is(right, 0) else None


def _keeps_left(neutral: int) -> Rule:
    return lambda op: op.args[0] if _is(op.args[1], neutral) else None


def _and(op: Op) -> Value | None:
    left, right = op.args
    return right if _is(right, 0) else left if left is right or right == TRUE else None


def _or(op: Op) -> Value | None:
    left, right = op.args
    return right if right == TRUE else left if left is right or _is(right, 0) else None


def _not(op: Op) -> Value | None:
    inner = op.args[0]
    return inner.args[0] if isinstance(inner, Op) and inner.code is oc.NOT else None


def _compare(op: Op) -> Value | None:
    left, right = op.args
    if left is right and _is_integer(left.type):
        return Const(BOOL, op.code in (oc.EQ, oc.LE))
    return None


def _select(op: Op) -> Value | None:
    condition, if_true, if_false = op.args
    if isinstance(condition, Const):
        return if_true if condition.value else if_false
    if if_true == if_false:
        return if_true
    return condition if (if_true, if_false) == (TRUE, FALSE) else None


def _convert(op: Op) -> Value | None:
    inner = op.args[0]
    if isinstance(inner, Op) and inner.code is oc.CONVERT and _is_integer(op.type):
        first, middle = inner.args[0].type, inner.type
        if isinstance(first, Scalar) and isinstance(middle, Scalar) and not (first.is_float or middle.is_float):
            keeps_value = middle.lowest <= first.lowest and first.highest <= middle.highest
            if keeps_value or (op.type.size <= middle.size and middle is not BOOL):
                op.args = [inner.args[0]]
    return _same_type(op)


def _same_type(op: Op) -> Value | None:
    return op.args[0] if op.args[0].type is op.type else None


def _check(op: Op) -> Value | None:
    return NO_VALUE if op.args[0] == TRUE else None


RULES: dict[Opcode, Rule] = {
    oc.ADD: _add,
    oc.SUB: _subtract,
    oc.MUL: _multiply,
    oc.DIV: _keeps_left(1),
    oc.AND: _and,
    oc.OR: _or,
    oc.NOT: _not,
    oc.SELECT: _select,
    oc.CONVERT: _convert,
    oc.BITCAST: _same_type,
    oc.BYTE_POINTER: lambda op: _same_type(op) if _is(op.args[1], 0) else None,
    **dict.fromkeys((oc.XOR, oc.SHL, oc.SHR, oc.ELEMENT_POINTER), _keeps_left(0)),
    **dict.fromkeys(oc.COMPARISONS, _compare),
    **dict.fromkeys((oc.CHECK, oc.CONTINUE_IF), _check),
}
