"""Gives each `@Parallel` loop its axes of the launch, and makes reductions atomic."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from kernsmith.diagnostics.model import Finding
from kernsmith.diagnostics.source import Site
from kernsmith.frontends.java.errors import Sequential
from kernsmith.frontends.java.natives import global_size
from kernsmith.frontends.java.parallel.markers import ITERATION_OP
from kernsmith.frontends.java.parallel.nests import DEEPEST, Loop, Nests
from kernsmith.frontends.java.parallel.reductions import Reduction, combine, identity
from kernsmith.ir import opcodes as oc
from kernsmith.ir.builder import Builder
from kernsmith.ir.graph import sort_blocks
from kernsmith.ir.nodes import NO_VALUE, Const, Function, Op, Value
from kernsmith.ir.rewrite import Replacements, replace_ops
from kernsmith.ir.types import BOOL, I64, Pointer, Scalar
from kernsmith.passes.eliminate_dead_code import eliminate_dead_code
from kernsmith.passes.fix_launch import fix_group_size
from kernsmith.passes.fold import fold
from kernsmith.request import Options, three_axes


@dataclass
class Launch:
    """`reduced` names the arguments that are marked `@Reduce`."""

    kernel: str
    site: Site
    arguments: Sequence[str]
    reduced: set[str]
    has_context: bool
    options: Options
    initialize: list[dict[str, Any]] = field(default_factory=list)
    _axes: int = 1  # of the launch

    def spread(self, function: Function) -> list[Finding]:
        self._axes = min(self.options.ndims or 1, DEEPEST)
        if not function.find(ITERATION_OP):
            return [] if self.has_context else self._run_once(function)
        nests = Nests(function)
        arrays = [param for param in function.entry.params if isinstance(param.type, Pointer)]
        reductions = [Reduction(nests, array) for array in arrays if array.name in self.reduced]
        problems = [finding for reduction in reductions for finding in reduction.read()]
        problems += nests.problems({access.op for reduction in reductions for access in reduction.accesses})
        if problems:
            return problems
        if not self.options.ndims:
            self._axes = max(loop.height for loop in nests.loops)
        replacements = self._assign_axes(function, nests.loops)
        for reduction in reductions:
            self._make_atomic(function, reduction, replacements)
        replace_ops(function, replacements)
        sort_blocks(function)
        if group := self.options.workgroup_size:
            fix_group_size(function, three_axes(group))
        fold(function)
        eliminate_dead_code(function)
        return []

    def _is_first(self, builder: Builder) -> Value:
        ids = [builder.emit(oc.QUERY, (), I64, oc.Query("global_id", axis)) for axis in range(self._axes)]
        return builder.emit(oc.EQ, [reduce(lambda a, b: builder.emit(oc.OR, [a, b], I64), ids), Const(I64, 0)], BOOL)

    def _run_once(self, function: Function) -> list[Finding]:
        builder = Builder(function)
        ops, _, _ = builder.reopen(function.entry)
        builder.emit(oc.CONTINUE_IF, [self._is_first(builder)])
        function.entry.ops += ops
        return [(Sequential(self.kernel), self.site)]

    def _assign_axes(self, function: Function, loops: list[Loop]) -> Replacements:
        """The innermost loop takes x, and the outermost takes every axis that is left."""
        builder = Builder(function)
        ops, _, _ = builder.reopen(function.entry)
        replacements: Replacements = {}
        for loop in loops:
            builder.site = loop.marker.site
            rank: Value = Const(I64, 0)
            count: Value = Const(I64, 1)
            for axis in range(loop.height - 1, min(loop.parent.height - 1 if loop.parent else DEEPEST, self._axes)):
                position = builder.emit(oc.QUERY, (), I64, oc.Query("global_id", axis))
                rank = builder.emit(oc.ADD, [rank, builder.emit(oc.MUL, [position, count], I64)], I64)
                count = builder.emit(oc.MUL, [count, global_size(builder, axis)], I64)
            replacements |= {loop.marker: NO_VALUE, loop.marker.args[1]: rank, loop.marker.args[2]: count}
        function.entry.ops += ops
        return replacements

    def _make_atomic(self, function: Function, reduction: Reduction, replacements: Replacements) -> None:
        position = self.arguments.index(reduction.array.name)
        self.initialize += [
            {"arg": position, "path": [], "index": n, "value": v} for n, v in reduction.initial_values()
        ]
        replacements.update(dict.fromkeys(reduction.replaced, NO_VALUE))
        computed = [store for store in reduction.initial.values() if not isinstance(store.args[1], Const)]
        for update in reduction.updates:
            assert isinstance(update.load.type, Scalar)
            replacements[update.load] = identity(update.combiner, update.load.type)
        for store in (*computed, *(update.store for update in reduction.updates)):
            self._rewrite(function, store, reduction.combiner, only_first=store in computed)

    def _rewrite(self, function: Function, store: Op, combiner: oc.Opcode, *, only_first: bool) -> None:
        builder = Builder(function)
        builder.site = store.site
        ops, end, edges = builder.reopen(next(block for block in function.blocks if store in block.ops))
        position, rest = ops.index(store), builder.new_block()
        builder.block.ops, rest.ops, rest.end, rest.edges = ops[:position], ops[position + 1 :], end, edges
        if only_first:
            chosen = builder.new_block()
            builder.branch(self._is_first(builder), chosen, rest)
            builder.block = chosen
        combine(builder, combiner, *store.args)
        builder.jump(rest)
