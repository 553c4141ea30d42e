"""Every work-item of a group reaches each barrier."""

from __future__ import annotations

from collections.abc import Iterator

from kernsmith.analysis.control import Control
from kernsmith.diagnostics.model import Finding
from kernsmith.diagnostics.problems import DivergentBarrier
from kernsmith.ir import opcodes as oc
from kernsmith.ir.nodes import Function


def check_barriers(function: Function) -> Iterator[Finding]:
    if not function.find(oc.BARRIER):
        return
    _, partly_reached = Control(function).divergence
    warned = set()
    for block in function.blocks:
        branch = partly_reached.get(block)
        barrier = next((op for op in block.ops if op.code is oc.BARRIER), None)
        if branch and barrier and branch not in warned:
            warned.add(branch)
            yield DivergentBarrier(branch.end.site), barrier.site
