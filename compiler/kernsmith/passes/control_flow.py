"""Tidies the blocks that other passes leave behind."""

from __future__ import annotations

from collections import Counter

from kernsmith.ir import opcodes as oc
from kernsmith.ir.graph import sort_blocks
from kernsmith.ir.nodes import Block, Const, Function, Op
from kernsmith.ir.rewrite import remove_trivial_params
from kernsmith.ir.types import NOTHING


def simplify_control_flow(function: Function) -> int:
    """Gives the number of parameters removed, each of which may let more ops fold."""
    if len(function.blocks) == 1:
        return 0
    for block in reversed(function.blocks):
        for edge in block.edges:
            target = edge.target
            if target.end.code is oc.JUMP and not target.ops and not target.params:
                edge.target, edge.args = target.edges[0].target, list(target.edges[0].args)
        if block.end.code is oc.BRANCH:
            _simplify_branch(block)
    sort_blocks(function)
    removed = remove_trivial_params(function, {})
    _merge_straight_lines(function)
    return removed


def _simplify_branch(block: Block) -> None:
    condition = block.end.args[0]
    if isinstance(condition, Op) and condition.code is oc.NOT:
        block.end.args = [condition.args[0]]
        block.edges.reverse()
    first, second = block.edges
    if isinstance(condition, Const) or (first.target is second.target and first.args == second.args):
        block.edges = [second if isinstance(condition, Const) and not condition.value else first]
        block.end = Op(oc.JUMP, [], NOTHING)


def _merge_straight_lines(function: Function) -> None:
    entries = Counter(edge.target for block in function.blocks for edge in block.edges)
    merged = set()
    for block in function.blocks:
        while block not in merged and block.end.code is oc.JUMP and entries[block.edges[0].target] == 1:
            follower = block.edges[0].target
            block.ops += follower.ops
            block.end, block.edges = follower.end, follower.edges
            merged.add(follower)
    function.blocks = [block for block in function.blocks if block not in merged]
