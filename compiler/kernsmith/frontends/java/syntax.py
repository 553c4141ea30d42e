"""A parsed file, and short ways to read tree-sitter's nodes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from kernsmith import limits
from kernsmith.diagnostics.model import CompileError
from kernsmith.diagnostics.problems import InvalidSyntax, LimitExceeded
from kernsmith.diagnostics.source import Site, Source

_JAVA = Language(tree_sitter_java.language())


class File:
    def __init__(self, name: str, content: str) -> None:
        if len(content) > limits.SOURCE_CHARACTERS:
            raise CompileError(LimitExceeded(f"the length of `{name}`", f"{limits.SOURCE_CHARACTERS} characters"))
        self.source = Source(name, content)
        # A lone carriage return ends a line in Java, and so ends a comment.
        self._bytes = self.source.text.replace("\r", "\n").encode(errors="replace")
        self._is_ascii = self._bytes.isascii()
        self.root = Parser(_JAVA).parse(self._bytes).root_node
        if self.root.has_error:
            raise self._syntax_error()
        if deep := _deeper_than(self.root, limits.SYNTAX_DEPTH):
            raise CompileError(LimitExceeded("the nesting of this code", limits.SYNTAX_DEPTH), self.site(deep))

    @cached_property
    def _characters_before(self) -> list[int]:
        return [0, *accumulate(byte & 0xC0 != 0x80 for byte in self._bytes)]

    def site(self, node: Node) -> Site:
        return self._between(*node.byte_range)

    def _between(self, start: int, end: int) -> Site:
        if not self._is_ascii:
            start, end = self._characters_before[start], self._characters_before[end]
        return Site(self.source, start, end)

    def _syntax_error(self) -> CompileError:
        node = self.root
        while inner := next((child for child in node.children if child.has_error or child.is_missing), None):
            node = inner
        site = self.site(node)
        if node.is_missing:
            wanted = "a name" if node.is_named else f"`{node.type}`"
            return CompileError(InvalidSyntax(f"expected {wanted} here"), site)
        # The parser's recovery seldom guesses a semicolon, so try one after the error and one before it.
        for end in (node.end_byte, len(self._bytes[: node.start_byte].rstrip())):
            if not Parser(_JAVA).parse(self._bytes[:end] + b";" + self._bytes[end:]).root_node.has_error:
                return CompileError(InvalidSyntax("expected `;` after this"), self._between(end - 1, end))
        if node.end_byte >= len(self._bytes.rstrip()) and self._bytes.count(b"{") > self._bytes.count(b"}"):
            end = len(self.source.text.rstrip())
            return CompileError(InvalidSyntax("the file ends before a `{` is closed"), Site(self.source, end - 1, end))
        return CompileError(InvalidSyntax(f"`{site.excerpt}` is not valid Java here"), site)


def _deeper_than(root: Node, limit: int) -> Node | None:
    """A node that lies past that depth. Only subtrees large enough to hold one are visited."""
    level = [root]
    for room in range(limit, 0, -1):
        level = [child for node in level if node.descendant_count > room for child in node.named_children]
        if not level:
            return None
    return level[0]


def text(node: Node) -> str:
    return (node.text or b"").decode()


def part(node: Node, name: str) -> Node:
    """A field that the grammar requires."""
    found = node.child_by_field_name(name)
    assert found is not None
    return found


def children(node: Node) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not child.is_extra]


def child_of_type(node: Node, type: str) -> Node | None:
    return next((child for child in node.children if child.type == type), None)


def bare(node: Node) -> Node:
    """An expression without its parentheses."""
    while node.type == "parenthesized_expression":
        node = children(node)[0]
    return node


def dotted(node: Node) -> list[str]:
    """The names in `a.b.C<T>`."""
    if node.type in ("identifier", "type_identifier"):
        return [text(node)]
    if node.type == "generic_type":
        return dotted(children(node)[0])
    return [name for child in children(node) if not child.type.endswith("annotation") for name in dotted(child)]


def modifiers(node: Node) -> dict[str, list[str]]:
    """A declaration's keywords, and its annotations as `@Name` with the words of their argument."""
    found: dict[str, list[str]] = {}
    first = node.child(0)
    for child in first.children if first and first.type == "modifiers" else ():
        if child.type.endswith("annotation"):
            arguments = child.child_by_field_name("arguments")
            values = text(arguments).strip('()"').split() if arguments else []
            found[f"@{dotted(part(child, 'name'))[-1]}"] = values
        else:
            found[child.type] = []
    return found


def rank_of(dimensions: Node | None) -> int:
    return sum(child.type == "[" for child in dimensions.children) if dimensions else 0


@cache
def _query(pattern: str) -> Query:
    return Query(_JAVA, pattern)


def matches(node: Node, pattern: str) -> Iterator[Node]:
    """What a tree-sitter query captures as `@it` under `node`."""
    yield from sorted(QueryCursor(_query(pattern)).captures(node).get("it", ()), key=lambda found: found.start_byte)
