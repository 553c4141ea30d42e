"""The compiler as a library."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, TypedDict, Unpack

from kernsmith.pipeline import Compilation
from kernsmith.request import EmitKind, Options, Request, RequestError
from kernsmith.result import Result


class RequestFields(TypedDict, total=False):
    language: str
    filename: str
    files: Mapping[str, str]
    loaded_by: str | None
    kernel: str | None
    signature: str | Sequence[str] | None
    constants: Mapping[str, Any]
    target: str
    options: Mapping[str, Any]
    emit: Sequence[EmitKind]


def make_request(source: str, given: Mapping[str, Any]) -> Request:
    options = given.get("options") or {}
    if unknown := set(options) - {field.name for field in fields(Options)}:
        raise RequestError(f"options.{min(unknown)}", "is not an option")
    return Request(**{**given, "source": source, "options": Options(**options)})


def compile(source: str, **request: Unpack[RequestFields]) -> Result:
    """Compile one kernel. The keywords are the fields of `POST /v1/compile`.

    A kernel's mistakes are in the result's diagnostics; only a malformed request raises, with `RequestError`.
    """
    return Compilation(make_request(source, request)).run(Compilation.compile)


def check(source: str, **request: Unpack[RequestFields]) -> Result:
    """As `compile`, but only for the diagnostics. Without `kernel`, it checks every kernel in the file."""
    return Compilation(make_request(source, request)).run(Compilation.check)
