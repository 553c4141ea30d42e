"""Folds constants and branches, applies identities, and computes each value once."""

from __future__ import annotations

from collections.abc import Hashable

from kernsmith.ir import opcodes as oc
from kernsmith.ir.evaluate import evaluate
from kernsmith.ir.graph import Dominance
from kernsmith.ir.nodes import Block, Const, Function, Op, Value
from kernsmith.ir.rewrite import Replacements
from kernsmith.ir.types import NOTHING
from kernsmith.passes.control_flow import simplify_control_flow
from kernsmith.passes.identities import RULES

# A chain of branches that decide one another needs a round each. The back end finishes what is left.
MOST_ROUNDS = 16


def fold(function: Function) -> int:
    changes = 0
    for _ in range(MOST_ROUNDS):
        changes += _fold_ops(function)
        reshaped = simplify_control_flow(function)
        changes += reshaped
        if not reshaped:
            break
    return changes


def _fold_ops(function: Function) -> int:
    dominates = Dominance(function).dominates
    replacements: Replacements = {}
    get = replacements.get
    computed: dict[Hashable, tuple[Op, Block]] = {}
    for block in function.blocks:
        kept = []
        for op in block.ops:
            op.args = [get(arg, arg) for arg in op.args]
            value = _simplify(op)
            if value is None and (op.code.pure or op.code in oc.CHECKS):
                key = (op.code, op.type, op.attr, *op.args)
                earlier = computed.get(key)
                if earlier and (earlier[1] is block or dominates(earlier[1], block)):
                    value = earlier[0]
                else:
                    computed[key] = op, block
            if value is not None:
                replacements[op] = value
            elif op.code is oc.CHECK and isinstance(op.args[0], Const):
                block.end, block.edges = Op(oc.FAULT, [], NOTHING, op.attr, op.site), []
                break
            else:
                kept.append(op)
        block.ops = kept
        block.end.args = [get(arg, arg) for arg in block.end.args]
        for edge in block.edges:
            edge.args = [get(arg, arg) for arg in edge.args]
    return len(replacements)


def _simplify(op: Op) -> Value | None:
    args = op.args
    if args and isinstance(args[0], Const) and op.code.pure:
        constants = [arg for arg in args if isinstance(arg, Const)]
        if len(constants) == len(args):
            if folded := evaluate(op.code, constants, op.type, op.attr):
                return folded
        elif op.code.commutes:
            args.reverse()
    rule = RULES.get(op.code)
    return rule(op) if rule else None
