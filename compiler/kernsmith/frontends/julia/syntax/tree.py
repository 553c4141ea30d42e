"""Syntax trees. Heads are those of Julia's `Expr`, and leaves carry a `value`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any


class Node:
    """Leaves: `name`, `literal` (a constant), `text`, `char`, `bigint` and `command`.

    `start` and `end` are offsets into the source. A tree is never changed once it is parsed.
    """

    __slots__ = ("args", "end", "head", "parenthesised", "start", "value")

    def __init__(self, head: str, args: Sequence[Node], start: int, end: int, value: Any = None) -> None:
        self.head = head
        self.args = args
        self.start = start
        self.end = end
        self.value = value
        self.parenthesised: tuple[int, int] | None = None

    def __repr__(self) -> str:
        return str(self.value) if self.value is not None else f"({' '.join([self.head, *map(repr, self.args)])})"

    @property
    def outer_start(self) -> int:
        return self.parenthesised[0] if self.parenthesised else self.start

    @property
    def outer_end(self) -> int:
        return self.parenthesised[1] if self.parenthesised else self.end

    @property
    def name(self) -> str | None:
        name: str | None = self.value if self.head == "name" else None
        return name

    def like(self, head: str, *args: Node, value: Any = None) -> Node:
        """A new node that stands for the same text."""
        return Node(head, args, self.start, self.end, value)

    def with_args(self, args: Sequence[Node]) -> Node:
        copy = Node(self.head, args, self.start, self.end, self.value)
        copy.parenthesised = self.parenthesised
        return copy

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.args)
