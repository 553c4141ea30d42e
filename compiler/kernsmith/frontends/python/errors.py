"""What can be wrong with a Numba kernel, in Python's terms."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from kernsmith.diagnostics.model import Advice, Edit, Fix, Note, Problem
from kernsmith.diagnostics.problems import Stated
from kernsmith.diagnostics.source import Site
from kernsmith.frontends.python.datatypes import as_array, family, show_type
from kernsmith.frontends.python.syntax import site_of
from kernsmith.ir.types import NOTHING, Type


def _subject(site: Site | None, otherwise: str = "this") -> str:
    return f"`{site.excerpt}`" if site else otherwise


@dataclass(frozen=True)
class UndefinedName(Problem):
    code = "undefined-name"
    name: str
    similar: str = ""
    owner: str = ""

    def message(self, site: Site | None) -> str:
        return f"`{self.owner}` has no attribute `{self.name}`" if self.owner else f"`{self.name}` is not defined"

    def advice(self, site: Site) -> Advice:
        if self.similar and (offset := site.text.rfind(self.name)) >= 0:
            start = site.start + offset
            edit = Edit(site.source.span(start, start + len(self.name)), self.similar)
            yield Fix(f"write `{self.similar}`", False, (edit,))


class Unassigned(Stated):
    code = "undefined-name"


class UnresolvedName(Stated):
    code = "unresolved-name"


class NonConstantSize(Stated):
    code = "non-constant-size"


@dataclass(frozen=True)
class HostValue(Problem):
    code = "non-constant-global"
    name: str
    reason: str
    origin: Site | None

    def message(self, site: Site | None) -> str:
        return f"only the host knows the value of `{self.name}`"

    def advice(self, site: Site) -> Advice:
        yield Note(self.reason, self.origin.span if self.origin else None)
        yield Note(f'give the value in `constants`, as `{{"{self.name}": ...}}`')


@dataclass(frozen=True)
class MaybeUnassigned(Problem):
    code = "maybe-unassigned"
    severity = "warning"
    name: str

    def message(self, site: Site | None) -> str:
        return f"`{self.name}` may be used before it is assigned"

    def advice(self, site: Site) -> Advice:
        yield Note("Python would raise `UnboundLocalError`, but a kernel goes on with zero")
        yield Note(f"give `{self.name}` a value before the branch or loop that assigns it")


@dataclass(frozen=True)
class Mismatch(Problem):
    """An operation that has no meaning for the types of its operands."""

    code = "type-mismatch"
    operation: str
    operands: tuple[Type, ...]
    hint: str = ""

    def message(self, site: Site | None) -> str:
        shown = " and ".join(f"`{show_type(type)}`" for type in self.operands)
        return f"{self.operation} cannot take {shown}" if shown else f"{self.operation} needs an argument"

    def advice(self, site: Site) -> Advice:
        families = set(map(family, self.operands))
        if self.hint:
            yield Note(self.hint)
        elif "tuple" in families:
            yield Note("a tuple is not a number: unpack it, as in `x, y = cuda.grid(2)`, or index it")
        elif "array" in families:
            yield Note("an array is not a number: index it to get one")
        elif "none" in families:
            yield Note("a function that ends without `return` gives `None`")

    def exception(self) -> str | None:
        return "TypeError: a value is None" if NOTHING in self.operands else None


@dataclass(frozen=True)
class NoAttribute(Problem):
    code = "type-mismatch"
    type: Type
    name: str

    def message(self, site: Site | None) -> str:
        return f"a value of the type `{show_type(self.type)}` has no attribute `{self.name}`"

    def exception(self) -> str | None:
        return "TypeError: a value is None" if self.type is NOTHING else None


@dataclass(frozen=True)
class IndexIntoScalar(Problem):
    code = "index-into-scalar"
    type: Type

    def message(self, site: Site | None) -> str:
        node = getattr(site.syntax, "target", site.syntax) if site else None
        subject = site_of(site.source, node.value) if site and isinstance(node, ast.Subscript) else None
        return f"{_subject(subject)} is a single `{show_type(self.type)}`, so it cannot be indexed"

    def advice(self, site: Site) -> Advice:
        if isinstance(site.syntax, ast.Subscript) and isinstance(site.syntax.value, ast.Subscript):
            yield Note("the first index has used up the array's axes: check their number in the signature")


@dataclass(frozen=True)
class HeapAllocation(Problem):
    code = "allocation"
    what: str

    def message(self, site: Site | None) -> str:
        return f"{_subject(site)} makes {self.what}, and a kernel has no heap"

    def advice(self, site: Site) -> Advice:
        yield Note("use `cuda.local.array(shape, dtype)` with a constant shape, or a tuple, or pass an array in")
        call = site.syntax
        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "empty" and call.args:
            dtypes = [*call.args[1:], *(keyword.value for keyword in call.keywords if keyword.arg == "dtype")]
            if len(dtypes) == 1:
                shape, dtype = (site_of(site.source, node).text for node in (call.args[0], dtypes[0]))
                text = f"cuda.local.array({shape}, {dtype})"
                yield Fix(f"write `{text}`", False, (Edit(site.span, text),))


@dataclass(frozen=True)
class ReturnsValue(Problem):
    code = "kernel-returns-value"
    kernel: str
    type: Type

    def message(self, site: Site | None) -> str:
        return f"the kernel `{self.kernel}` returns a `{show_type(self.type)}`, but a kernel cannot return a value"

    def advice(self, site: Site) -> Advice:
        if as_array(self.type) and isinstance(site.syntax, ast.Return):
            yield Fix("write `return`: the host sees what is stored in an array", False, (Edit(site.span, "return"),))
        else:
            yield Note("store the result in an array argument")


@dataclass(frozen=True)
class NeedsFloat64(Problem):
    code = "float64-unavailable"

    def message(self, site: Site | None) -> str:
        return f"{_subject(site, 'the kernel')} needs `float64`, which this target lacks (`fp64` is off)"

    def advice(self, site: Site) -> Advice:
        yield Note("a `float32` with a literal or an `int32` gives `float64`: write `float32(2.0)` for `2.0`")


@dataclass(frozen=True)
class NotCompiled(Problem):
    code = "host-only"
    name: str
    definition: Site

    def message(self, site: Site | None) -> str:
        return f"`{self.name}` is a plain Python function, which a kernel cannot call"

    def advice(self, site: Site) -> Advice:
        source, node = self.definition.source, self.definition.syntax
        yield Note("it is defined here", self.definition.span)
        if isinstance(node, ast.FunctionDef):
            start = site_of(source, node).start
            indent = source.text[source.offset(node.lineno, 1) : start]
            edit = Edit(source.span(start, start), f"@cuda.jit(device=True)\n{indent}")
            yield Fix("decorate it with `@cuda.jit(device=True)`", False, (edit,))


@dataclass(frozen=True)
class Float64Promotion(Problem):
    """`narrow` is how this module can spell the type `float32`, if it can."""

    code = "float64-promotion"
    severity = "warning"
    narrow: str

    def message(self, site: Site | None) -> str:
        return f"{_subject(site)} is a `float64`, so this `float32` arithmetic is done in `float64`"

    def advice(self, site: Site) -> Advice:
        yield Note("that is many times slower on most GPUs")
        if self.narrow:
            text = f"{self.narrow}({site.text})"
            yield Fix(f"write `{text}`", False, (Edit(site.span, text),))
