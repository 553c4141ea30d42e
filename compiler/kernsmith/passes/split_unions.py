"""Spells out each union as a tag and one slot for each member."""

from __future__ import annotations

from kernsmith.ir import opcodes as oc
from kernsmith.ir.builder import Builder
from kernsmith.ir.nodes import Const, Function, Op, Value, zero_of
from kernsmith.ir.rewrite import Replacements, substitute
from kernsmith.ir.types import BOOL, U8, Type, Union


def split_unions(function: Function) -> int:
    """A PiNode is left in place, over a value that now has exactly its type."""
    users = set(function.find(oc.WRAP, oc.IS, oc.PI))
    replacements: Replacements = {}
    builder = Builder(function)
    for block in function.blocks if users else ():
        for op in builder.reopen(block)[0]:
            if op in users:
                builder.site = op.site
                replacements[op] = _rewrite(builder, op)
            else:
                block.ops.append(op)
    substitute(function, replacements)
    return len(users)


def _rewrite(builder: Builder, op: Op) -> Value:
    subject = op.args[0]
    if op.code is oc.IS:
        return _holds(builder, subject, op.attr)
    converted = _convert(builder, subject, op.type)
    return builder.emit(oc.PI, [converted], op.type) if op.code is oc.PI else converted


def _holds(builder: Builder, union: Value, member: Type) -> Value:
    assert isinstance(union.type, Union)
    return builder.emit(oc.EQ, [builder.extract(union, 0), _tag(union.type, member)], BOOL)


def _tag(union: Union, member: Type) -> Const:
    return Const(U8, union.members.index(member))


def _convert(builder: Builder, value: Value, wanted: Type) -> Value:
    given = value.type
    if given is wanted:
        return value
    if not isinstance(wanted, Union):
        assert isinstance(given, Union)
        return builder.extract(value, 1 + given.members.index(wanted))
    tag: Value
    if isinstance(given, Union):
        slots = {member: _convert(builder, value, member) for member in given.members if member in wanted.members}
        first, *others = slots
        tag = _tag(wanted, first)
        for member in others:
            tag = builder.emit(oc.SELECT, [_holds(builder, value, member), _tag(wanted, member), tag], U8)
    else:
        slots, tag = {given: value}, _tag(wanted, given)
    return builder.construct(wanted, [tag, *(slots.get(member) or zero_of(member) for member in wanted.members)])
