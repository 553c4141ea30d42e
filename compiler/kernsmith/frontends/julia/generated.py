"""Top-level loops that define methods with `@eval`, unrolled by substituting syntax."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from kernsmith.frontends.julia.lowering.scopes import clauses
from kernsmith.frontends.julia.syntax.tree import Node


class NotLiteralError(Exception):
    """The loop needs something that only running it would give."""


def is_eval(node: Node) -> bool:
    return node.head in ("macrocall", "call") and node.args[0].name in ("@eval", "eval")


def evaluated_code(node: Node, values: Mapping[str, Node]) -> Iterator[Node]:
    """The code that each `@eval` under `node` receives."""
    if node.head == "block":
        for statement in node.args:
            yield from evaluated_code(statement, values)
    elif node.head == "for":
        first, *rest = clauses(node.args[0])
        body = node.like("for", node.like("block", *rest), node.args[1]) if rest else node.args[1]
        target, items = first.args
        if items.head not in ("tuple", "vect"):
            raise NotLiteralError
        for item in items.args:
            yield from evaluated_code(body, {**values, **_bind(target, item)})
    elif node.head == "macrocall" and is_eval(node) and len(node.args) == 2:
        yield _interpolate(node.args[1], values)
    else:
        raise NotLiteralError


def _bind(target: Node, item: Node) -> dict[str, Node]:
    if target.name and item.head in ("quote", "name", "literal", "curly", "."):
        return {target.value: item.args[0] if item.head == "quote" else item}
    parts = (
        item.args[1:]
        if item.head == "call" and item.args[0].name == "=>"
        else item.args
        if item.head == "tuple"
        else ()
    )
    if target.head != "tuple" or len(parts) != len(target.args):
        raise NotLiteralError
    return {name: value for pair in zip(target.args, parts, strict=True) for name, value in _bind(*pair).items()}


def _interpolate(node: Node, values: Mapping[str, Node]) -> Node:
    if node.head == "$":
        if node.args[0].name not in values:
            raise NotLiteralError
        return values[node.args[0].value]
    return node.with_args([_interpolate(arg, values) for arg in node.args]) if node.args else node
