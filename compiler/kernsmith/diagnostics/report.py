"""Turns findings into diagnostics, with the text that a terminal shows."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

from kernsmith.diagnostics.model import Diagnostic, Finding, Fix, Note, Problem
from kernsmith.diagnostics.source import Site, Span

MOST_DIAGNOSTICS = 100
MOST_CALLERS = 8
WIDEST_LINE = 200


def report(findings: Iterable[Finding]) -> list[Diagnostic]:
    """One diagnostic for each distinct finding, in source order. No warning displaces an error."""
    distinct: dict[tuple[str, int, int, str], Finding] = {}
    for problem, noticed in sorted(findings, key=lambda finding: finding[0].severity != "error"):
        site = problem.locate(noticed)
        if site:
            distinct.setdefault((site.source.name, site.start, site.end, problem.code), (problem, site))
        else:
            distinct.setdefault(("", 0, 0, problem.message(None)), (problem, None))
    return [_diagnostic(*distinct[key]) for key in sorted(list(distinct)[:MOST_DIAGNOSTICS])]


def _diagnostic(problem: Problem, site: Site | None) -> Diagnostic:
    message = problem.message(site)
    advice = list(problem.advice(site)) if site else []
    notes = [item for item in advice if isinstance(item, Note)]
    fixes = [item for item in advice if isinstance(item, Fix)]
    callers: list[Note] = []
    caller = site.caller if site else None
    while caller:
        callers.append(Note(f"reached through `{caller.excerpt}`", caller.span))
        caller = caller.caller
    notes += list(dict.fromkeys(callers))[:MOST_CALLERS]

    lines = [f"{problem.severity}[{problem.code}]: {message}"]
    if site:
        lines += _snippet(site)
    lines += [f"  = note: {note.message}" + (f" ({_place(note.span)})" if note.span else "") for note in notes]
    lines += [f"  = help: {fix.message}" for fix in fixes]
    rendered = "".join(_printable(line) + "\n" for line in lines)
    span = site.span if site else None
    return Diagnostic(problem.code, problem.severity, message, span, tuple(notes), tuple(fixes), rendered)


def _place(span: Span) -> str:
    return f"{span.file}:{span.line}:{span.column}"


def _snippet(site: Site) -> list[str]:
    span = site.span
    line = site.source.line(span.line)
    start = span.column - 1
    end = span.end_column - 1 if span.end_line == span.line else len(line)
    left = max(0, start - WIDEST_LINE // 2) if len(line) > WIDEST_LINE else 0
    right = left + WIDEST_LINE
    marks = " " * _width(line[left:start]) + "^" * max(1, _width(line[start : min(end, right)]))
    margin = " " * len(str(span.line))
    return [f"{margin}--> {_place(span)}", f"{margin} |", f"{span.line} | {line[left:right]}", f"{margin} | {marks}"]


def _printable(text: str) -> str:
    """Control characters in a user's source must not reach a terminal."""
    text = text.replace("\t", "    ")
    return "".join("\ufffd" if unicodedata.category(char) == "Cc" else char for char in text)


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in _printable(text)
    )
