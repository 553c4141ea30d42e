"""The IR as people read it."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import Any

from kernsmith.diagnostics.model import Problem
from kernsmith.ir import opcodes as oc
from kernsmith.ir.nodes import Block, Const, Edge, Function, Op, Param, Value
from kernsmith.ir.types import BOOL, I64, NOTHING, Aggregate, Box, Type

ShowType = Callable[[Type], str]


def to_text(function: Function, show_type: ShowType = repr) -> str:
    return _Printer(function, show_type).text()


class _Printer:
    def __init__(self, function: Function, show_type: ShowType) -> None:
        self.function = function
        self.show_type = show_type
        self.labels = {block: f"b{position}" for position, block in enumerate(function.blocks)}
        self.names: dict[Value, str] = {}

    def text(self) -> str:
        lines = []
        for block in self.function.blocks:
            lines.append(self.heading(block))
            lines += [self.op(op, []) for op in block.ops]
            lines.append(self.op(block.end, block.edges))
        return "\n".join(lines) + "\n"

    def heading(self, block: Block) -> str:
        params = ", ".join(f"{self.value(param)}: {self.type(param.type)}" for param in block.params)
        if block is self.function.entry:
            return f"function {self.function.name}({params})"
        return f"{self.labels[block]}({params}):" if params else f"{self.labels[block]}:"

    def type(self, type: Type) -> str:
        return f"box of {self.type(type.content)}" if isinstance(type, Box) else self.show_type(type)

    def value(self, value: Value) -> str:
        if isinstance(value, Const):
            return self.constant(value)
        if value not in self.names:
            prefix = f"{value.name}." if isinstance(value, Param) and value.name else ""
            self.names[value] = f"%{prefix}{len(self.names)}"
        return self.names[value]

    def constant(self, constant: Const) -> str:
        type = constant.type
        if type.is_ghost:
            return type.name
        if isinstance(type, Aggregate):
            return f"({', '.join(map(self.constant, constant.value))})"
        text = str(constant.value).lower()
        return text if type in (I64, BOOL) else f"{text}:{self.type(type)}"

    def op(self, op: Op, edges: list[Edge]) -> str:
        operands = [*map(self.value, op.args), *map(self.edge, edges)]
        words = [op.code.name, self.attribute(op.attr), ", ".join(operands)]
        text = " ".join(word for word in words if word)
        if op.type is not NOTHING:
            text = f"{self.value(op)} = {text} : {self.type(op.type)}"
        return f"  {text}  ; line {op.site.span.line}" if op.site and op.code is not oc.JUMP else f"  {text}"

    def edge(self, edge: Edge) -> str:
        args = ", ".join(map(self.value, edge.args))
        return f"{self.labels[edge.target]}({args})" if args else self.labels[edge.target]

    def attribute(self, attr: Any) -> str:
        match attr:
            case None:
                return ""
            case Type():
                text = self.type(attr)
            case Enum():
                text = attr.value
            case oc.Fault() | Problem():
                text = attr.code
            case oc.Query():
                text = f"{attr.what}.{'xyz'[attr.axis]}"
            case bytes():
                text = f"{len(attr)} bytes"
            case _:
                text = repr(attr)
        return f"[{text}]"
