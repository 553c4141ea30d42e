"""Replaces tuples, structs and unions with their scalar parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kernsmith.ir import opcodes as oc
from kernsmith.ir.builder import Builder
from kernsmith.ir.evaluate import to_bytes
from kernsmith.ir.nodes import Const, Function, Op, Param, Value, zero_of
from kernsmith.ir.rewrite import Replacements, substitute
from kernsmith.ir.types import BOOL, I64, Aggregate, Pointer, Scalar, Space, Type, leaves_of, pointer_to

# Indexing a longer constant tuple reads a table, which beats a chain of selects.
LONGEST_SELECT_CHAIN = 8


def scalarise(function: Function) -> int:
    """Whole values remain only where they cross the function's boundary or sit in a box."""
    return _Scalariser(function).run()


def _is_compound(type: Type) -> bool:
    return type.is_ghost or isinstance(type, Aggregate)


class _Scalariser:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.builder = Builder(function)
        self.parts: dict[Value, Sequence[Value]] = {}
        self.replacements: Replacements = {}

    def run(self) -> int:
        builder = self.builder
        for block in self.function.blocks:
            ops, end, edges = builder.reopen(block)
            if block is self.function.entry:
                self.parts.update({p: self.take_apart(p) for p in block.params if _is_compound(p.type)})
            else:
                block.params = [part for param in block.params for part in self.split_param(param)]
            for op in ops:
                rule = _RULES.get(op.code)
                if rule is None:
                    block.ops.append(op)
                else:
                    builder.site = op.site
                    rule(self, op)
            end.args = [self.whole(arg) for arg in end.args]
            for edge in edges:
                edge.args = self.flatten(edge.args)
        substitute(self.function, self.replacements)
        return len(self.parts) + len(self.replacements)

    def split_param(self, param: Param) -> list[Param]:
        if not _is_compound(param.type):
            return [param]
        parts = self.parts[param] = [Param(leaf, param.name) for leaf, _ in leaves_of(param.type)]
        return parts

    def leaves(self, value: Value) -> Sequence[Value]:
        if value.type.is_ghost:
            return ()
        if not isinstance(value.type, Aggregate):
            return (value,)
        return self.flatten(value.value) if isinstance(value, Const) else self.parts[value]

    def flatten(self, values: Sequence[Value]) -> list[Value]:
        return [leaf for value in values for leaf in self.leaves(value)]

    def define(self, op: Op, leaves: Sequence[Value]) -> None:
        if _is_compound(op.type):
            self.parts[op] = leaves
        else:
            self.replacements[op] = leaves[0]

    def take_apart(self, value: Value) -> list[Value]:
        if not isinstance(value.type, Aggregate):
            return [] if value.type.is_ghost else [value]
        fields = [self.builder.extract(value, position) for position in range(len(value.type.fields))]
        return [leaf for field in fields for leaf in self.take_apart(field)]

    def whole(self, value: Value) -> Value:
        return self.assemble(value.type, iter(self.leaves(value)))

    def assemble(self, type: Type, leaves: Iterator[Value]) -> Value:
        if isinstance(type, Aggregate):
            return self.builder.construct(type, [self.assemble(field, leaves) for field in type.fields])
        return zero_of(type) if type.is_ghost else next(leaves)

    def construct(self, op: Op) -> None:
        self.define(op, self.flatten(op.args))

    def extract(self, op: Op) -> None:
        whole = op.args[0]
        assert isinstance(whole.type, Aggregate)
        starts = whole.type.leaf_starts
        self.define(op, self.leaves(whole)[starts[op.attr] : starts[op.attr + 1]])

    def extract_at(self, op: Op) -> None:
        leaves, width = self.leaves(op.args[0]), len(leaves_of(op.type))
        self.define(op, [self.choose(leaves[column::width], op.args[1]) for column in range(width)])

    def choose(self, options: Sequence[Value], index: Value) -> Value:
        emit, type = self.builder.emit, options[0].type
        constants = [option for option in options if isinstance(option, Const)]
        if len(constants) == len(options) > LONGEST_SELECT_CHAIN and isinstance(type, Scalar):
            table = emit(oc.TABLE, (), pointer_to(type, Space.CONSTANT), b"".join(map(to_bytes, constants)))
            return emit(oc.LOAD, [emit(oc.ELEMENT_POINTER, [table, index], table.type)], type)
        chosen = options[0]
        for position, option in enumerate(options[1:], 1):
            chosen = emit(oc.SELECT, [emit(oc.EQ, [index, Const(I64, position)], BOOL), option, chosen], type)
        return chosen

    def select(self, op: Op) -> None:
        if not _is_compound(op.type):
            return self.builder.block.ops.append(op)
        pairs = zip(self.leaves(op.args[1]), self.leaves(op.args[2]), strict=True)
        return self.define(op, [self.builder.emit(oc.SELECT, [op.args[0], a, b], a.type) for a, b in pairs])

    def leaf_pointers(self, pointer: Value) -> Iterator[tuple[Value, Type]]:
        assert isinstance(pointer.type, Pointer)
        for leaf, offset in leaves_of(pointer.type.element):
            type = pointer_to(leaf, pointer.type.space)
            yield self.builder.emit(oc.BYTE_POINTER, [pointer, Const(I64, offset)], type), leaf

    def load(self, op: Op) -> None:
        if not _is_compound(op.type):
            return self.builder.block.ops.append(op)
        return self.define(op, [self.builder.emit(oc.LOAD, [at], leaf) for at, leaf in self.leaf_pointers(op.args[0])])

    def store(self, op: Op) -> None:
        pointer, value = op.args
        if not _is_compound(value.type):
            self.builder.block.ops.append(op)
            return
        for (at, _), leaf in zip(self.leaf_pointers(pointer), self.leaves(value), strict=True):
            self.builder.emit(oc.STORE, [at, leaf])

    def report(self, op: Op) -> None:
        op.args = self.flatten(op.args)
        self.builder.block.ops.append(op)

    def keep_whole(self, op: Op) -> None:
        op.args = [self.whole(arg) for arg in op.args]
        self.builder.block.ops.append(op)
        if isinstance(op.type, Aggregate):
            self.parts[op] = self.take_apart(op)


_RULES = {
    oc.CONSTRUCT: _Scalariser.construct,
    oc.EXTRACT: _Scalariser.extract,
    oc.EXTRACT_AT: _Scalariser.extract_at,
    oc.SELECT: _Scalariser.select,
    oc.LOAD: _Scalariser.load,
    oc.STORE: _Scalariser.store,
    oc.REPORT: _Scalariser.report,
    **dict.fromkeys((oc.BOX_NEW, oc.BOX_LOAD, oc.BOX_STORE, oc.HOST_VALUE), _Scalariser.keep_whole),
}
