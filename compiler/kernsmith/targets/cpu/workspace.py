"""The memory in which one thread runs a group.

First come columns, each with one value for every work-item, so that a loop over work-items reads them as vectors.
Local arrays follow.
"""

from __future__ import annotations

from dataclasses import dataclass

from kernsmith.ir.opcodes import Opcode

COLUMN = Opcode("column", 0, "pure")  # this work-item's entry; attribute: the column's offset and width
GROUP_MEMORY = Opcode("group_memory", 0, "pure")  # attribute: the offset past the columns
# A value that the whole group shares is read from the copy made before a sweep, as each work-item rewrites it.
UNIFORM_BEFORE = Opcode("uniform_before", 0, "pure")  # attribute: the position
UNIFORM_AFTER = Opcode("uniform_after", 0, "pure")

# The columns that the runtime knows: the state, then a warp operation's operands. The last becomes its result.
STATE, MASK, OFFERED, ANSWER = ((offset, 4) for offset in range(0, 16, 4))
_CACHE_LINE = 64


@dataclass
class Workspace:
    item_bytes: int = 16
    group_bytes: int = 0
    uniforms: int = 0

    def add_column(self, width: int) -> tuple[int, int]:
        self.item_bytes += width
        return self.item_bytes - width, width

    def add_array(self, size: int) -> int:
        offset = self.group_bytes
        self.group_bytes += size + -size % _CACHE_LINE
        return offset

    def add_uniform(self) -> int:
        self.uniforms += 1
        return self.uniforms - 1
