"""`@generated` functions whose body is a quotation with constants put into it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from kernsmith.diagnostics.model import CompileError
from kernsmith.diagnostics.problems import Unsupported
from kernsmith.frontends.julia.datatypes import Symbol
from kernsmith.frontends.julia.evaluation import evaluate
from kernsmith.frontends.julia.lowering.scopes import clauses
from kernsmith.frontends.julia.objects import Constant, Method, Place, Scope
from kernsmith.frontends.julia.syntax.tree import Node
from kernsmith.inference.facts import Fact, constant_of, static_value

_TOO_GENERAL = Unsupported("a `@generated` function that does more than put constants into one quotation")


def staged_method(method: Method, known: Mapping[str, Fact]) -> Method:
    """The ordinary method that this one generates. `known` has its variables, and its arguments' types."""
    scope = Scope(method.place.scope.name, method.place.world, method.place.scope, is_module=False)
    scope.bindings.update(known)
    place = Place(scope, method.place.source)
    *steps, result = clauses(method.definition.body) or [method.definition.body]
    for step in steps:
        if step.head != "=" or step.args[0].name is None or step.args[0].value in scope.bindings:
            raise CompileError(_TOO_GENERAL)
        scope.bindings[step.args[0].value] = Constant(step.args[0].value, step.args[1], place, is_captured=True)
    result = result.args[0] if result.head == "return" and result.args else result
    body = _interpolated(result.args[0], place) if result.head == "quote" else _spliced(result, place)
    return replace(method, definition=replace(method.definition, body=body, is_generated=False), templates={})


def _interpolated(node: Node, place: Place) -> Node:
    if node.head == "$":
        return _spliced(node.args[0], place)
    return node.with_args([_interpolated(arg, place) for arg in node.args]) if node.args else node


def _spliced(node: Node, place: Place) -> Node:
    if node.head == "call" and node.args[0].name == "Expr" and [*map(repr, node.args[1:2])] == ["(quote meta)"]:
        return node.like("block")
    try:
        value = evaluate(node, place)
    except CompileError:
        raise CompileError(_TOO_GENERAL) from None
    name = static_value(value)
    return (
        node.like("name", value=str(name))
        if isinstance(name, Symbol)
        else node.like("literal", value=constant_of(value))
    )
