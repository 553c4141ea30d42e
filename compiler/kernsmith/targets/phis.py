"""Block parameters as the phi nodes that SPIR-V and LLVM have."""

from __future__ import annotations

from kernsmith.ir.graph import incoming_edges, sort_blocks
from kernsmith.ir.nodes import Block, Function, Param, Value
from kernsmith.ir.rewrite import split_edge


def phi_nodes(function: Function) -> dict[Param, list[tuple[Value, Block]]]:
    """A phi names each predecessor once, so a branch with both edges to one block gets a block between."""
    doubled = [
        block for block in function.blocks if len(block.edges) == 2 and block.edges[0].target is block.edges[1].target
    ]
    for block in doubled:
        split_edge(function, block.edges[1])
    if doubled:
        sort_blocks(function)
    return {
        param: [(edge.args[position], source) for source, edge in edges]
        for block, edges in incoming_edges(function).items()
        for position, param in enumerate(block.params)
    }
