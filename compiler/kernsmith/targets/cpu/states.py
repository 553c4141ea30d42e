"""Where a work-item stands between two of its steps. The files in `runtime` use the same numbers."""

from __future__ import annotations

from enum import IntEnum

from kernsmith.ir import opcodes as oc

KIND_SHIFT = 24


class Kind(IntEnum):
    """A state is a kind, and below it the number of a meeting or a fault. Of a group's states, the highest decides."""

    SPARE = 0  # beyond the range asked for
    RETURNED = 1
    BARRIER = 2
    SHUFFLE = 3
    BALLOT = 4
    WARP_SYNC = 5
    ACTIVE = 6
    FAULTED = 7

    def state(self, number: int = 0) -> int:
        return self << KIND_SHIFT | number


def split_state(state: int) -> tuple[Kind, int]:
    kind, number = divmod(state, 1 << KIND_SHIFT)
    return Kind(kind), number


START = Kind.BARRIER.state(0)
# The ops at which work-items wait for each other. They are numbered from 1, in the function's order.
MEETINGS = {
    oc.BARRIER: Kind.BARRIER,
    oc.WARP_SHUFFLE: Kind.SHUFFLE,
    oc.WARP_BALLOT: Kind.BALLOT,
    oc.WARP_SYNC: Kind.WARP_SYNC,
    oc.WARP_ACTIVE: Kind.ACTIVE,
}
