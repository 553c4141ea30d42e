"""What a run can report."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kernsmith.diagnostics.model import Finding, Problem
from kernsmith.diagnostics.problems import Stated
from kernsmith.diagnostics.source import Site, Source
from kernsmith.request import Request


class OutOfBounds(Stated):
    code = "out-of-bounds"


class KernelException(Stated):
    code = "kernel-exception"


@dataclass(frozen=True)
class Crashed(Problem):
    code = "kernel-exception"
    cause: str

    def message(self, site: Site | None) -> str:
        return (
            f"the run ended abnormally ({self.cause}); an unchecked access out of bounds is the usual cause, "
            "and `options.bounds_checks: true` would find it"
        )


def fault_finding(fault: Mapping[str, Any], request: Request) -> Finding:
    """An entry of a manifest's `faults`, at its place in the request's source."""
    problem = (OutOfBounds if fault["code"] == OutOfBounds.code else KernelException)(fault["message"])
    span = fault["span"]
    text = span and (request.source if span["file"] == request.filename else request.files.get(span["file"]))
    if not text:
        return problem, None
    source = Source(span["file"], text)
    return problem, Site(
        source, source.offset(span["line"], span["column"]), source.offset(span["end_line"], span["end_column"])
    )
