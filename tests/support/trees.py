"""Our syntax trees in the form that `oracles/trees.jl` prints Julia's."""

from kernsmith.frontends.julia.syntax import operators
from kernsmith.ir.evaluate import to_bytes
from kernsmith.ir.types import BOOL


def unwrapped(node):
    return unwrapped(node.args[0]) if node.head == "block" and len(node.args) == 1 else node


def show_tree(node):
    head, args = node.head, node.args
    if head == "name":
        return node.value
    if head == "literal":
        type, value, _ = node.value
        if type is BOOL:
            return str(value).lower()
        return f"{type}:{int.from_bytes(to_bytes(node.value), 'little') if type.is_float else value}"
    if head in ("text", "char", "bigint", "command", "ncat", "typed_ncat"):
        return f"<{head.removeprefix('typed_')}>"
    if head == "string":
        args = [arg for arg in args if arg.head != "text"]
        if not args:
            return "<text>"
    if head in ("=", "->", "elseif", "kw"):
        args = [unwrapped(arg) for arg in args]
    if head == "." and len(args) == 1 and args[0].name in operators.ALL:
        return f".{args[0].name}"
    return f"({' '.join([head, *map(show_tree, args)])})"
