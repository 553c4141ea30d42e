"""Turns boxes into plain SSA values.

A box that passes through a join is copied there. That is right unless a store to one copy should
have been seen through another, so a box that is never stored to can always go.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from kernsmith.analysis.liveness import live_on_entry
from kernsmith.ir import opcodes as oc
from kernsmith.ir.nodes import Block, Const, Edge, Function, Param, Value, zero_of
from kernsmith.ir.rewrite import Replacements
from kernsmith.ir.types import U8, Box
from kernsmith.ir.variables import Variable, Variables


def eliminate_boxes(function: Function) -> int:
    made = function.find(oc.BOX_NEW)
    if not made:
        return 0
    joined = [param for block in function.blocks[1:] for param in block.params if isinstance(param.type, Box)]
    candidates: list[Value] = [*made, *joined]
    boxes = {box: Variable(_filler(box), _name(box)) for box in candidates}
    for needed in _needed(function, set(boxes), has_joins=bool(joined)):
        boxes.pop(needed, None)
    if boxes:
        _replace(function, boxes, _constant_tags(function) if joined else {})
    return len(boxes)


def _filler(box: Value) -> Const:
    assert isinstance(box.type, Box)
    return zero_of(box.type.content)


def _name(box: Value) -> str:
    return box.name if isinstance(box, Param) else ""


def _needed(function: Function, boxes: set[Value], *, has_joins: bool) -> set[Value]:
    """The boxes that must stay, with all that meet them at a join."""
    needed = set(_escaping(function))
    if not has_joins:
        return needed
    partners: dict[Value, list[Value]] = defaultdict(list)
    for block in function.blocks:
        for edge in block.edges:
            for param, arg in _passed(edge):
                partners[param].append(arg)
                partners[arg].append(param)
    needed.update(partners.keys() - boxes, _stored_while_shared(function, set(partners)))
    pending = list(needed)
    while pending:
        found = set(partners.get(pending.pop(), ())) - needed
        needed |= found
        pending += found
    return needed


def _passed(edge: Edge) -> list[tuple[Value, Value]]:
    """The boxes that an edge hands over. A constant one is the filler in a union's unused slot."""
    pairs = zip(edge.target.params, edge.args, strict=True)
    return [(param, arg) for param, arg in pairs if isinstance(param.type, Box) and not isinstance(arg, Const)]


def _escaping(function: Function) -> Iterator[Value]:
    """Every operand but the box of a load or store."""
    for block in function.blocks:
        for op in (*block.ops, block.end):
            yield from op.args[op.code in (oc.BOX_LOAD, oc.BOX_STORE) :]


def _stored_while_shared(function: Function, joined: set[Value]) -> set[Value]:
    """The boxes that are stored to at a time when a second name for them may be in use."""
    if not any(store.args[0] in joined for store in function.find(oc.BOX_STORE)):
        return set()
    live = live_on_entry(function, joined)
    shared_on_entry: dict[Block, set[Value]] = {block: set() for block in function.blocks}
    found: set[Value] = set()
    changed = True
    while changed:
        changed = False
        for block in function.blocks:
            shared = set(shared_on_entry[block])
            found.update(op.args[0] for op in block.ops if op.code is oc.BOX_STORE and op.args[0] in shared)
            for edge in block.edges:
                kept = live[edge.target]
                arriving = shared & kept
                for param, arg in _passed(edge):
                    if arg in shared or arg in kept or edge.args.count(arg) > 1:
                        arriving |= {param} | ({arg} & kept)
                changed |= not arriving <= shared_on_entry[edge.target]
                shared_on_entry[edge.target] |= arriving
    return found


def _constant_tags(function: Function) -> Replacements:
    """The union tags, such as whether a box is null, that are one constant however they go round a loop."""
    tags = {param for block in function.blocks[1:] for param in block.params if param.type is U8}
    edges = [edge for block in function.blocks for edge in block.edges if edge.args]
    flows = [pair for edge in edges for pair in zip(edge.target.params, edge.args, strict=True) if pair[0] in tags]
    seen: Replacements = {}  # a tag that varies maps to itself
    changed = True
    while changed:
        changed = False
        for tag, arg in flows:
            value = seen.get(arg) if arg in tags else arg
            if value is not None and seen.get(tag) is not tag and seen.get(tag) != value:
                seen[tag] = value if tag not in seen and isinstance(value, Const) else tag
                changed = True
    return {tag: value for tag, value in seen.items() if value is not tag}


def _replace(function: Function, boxes: dict[Value, Variable], loaded: Replacements) -> None:
    variables = Variables(function)

    def content(box: Value, block: Block) -> Value:
        return _filler(box) if isinstance(box, Const) else variables.read(boxes[box], block)

    contents: dict[Value, Param] = {}
    for block in function.blocks:
        for param in block.params:
            if param in boxes:
                contents[param] = Param(_filler(param).type, param.name)
                variables.write(boxes[param], block, contents[param])
        kept = []
        for op in block.ops:
            if op in boxes:
                variables.write(boxes[op], block, op.args[0])
            elif op.code is oc.BOX_STORE and op.args[0] in boxes:
                variables.write(boxes[op.args[0]], block, op.args[1])
            elif op.code is oc.BOX_LOAD and op.args[0] in boxes:
                loaded[op] = content(op.args[0], block)
            else:
                kept.append(op)
        block.ops = kept
        for edge in block.edges:
            pairs = zip(edge.target.params, edge.args, strict=True)
            edge.args = [content(arg, block) if param in boxes else arg for param, arg in pairs]
    for block in function.blocks if contents else ():
        block.params = [contents.get(param, param) for param in block.params]
    variables.finish(loaded)
