"""What a client asks for."""

from __future__ import annotations

import hashlib
import json
import math
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

from kernsmith.analysis.ranges import LARGEST_GROUP

EmitKind = Literal["binary", "typed", "optimized", "llvm", "asm"]
LanguageName = Literal["julia", "python", "java", "sycl", "opencl"]
MOST_DIMENSIONS = 8

_SUFFIXES = {"julia": ".jl", "python": ".py", "java": ".java", "sycl": ".cpp", "opencl": ".cl"}


class RequestError(ValueError):
    """The request is itself wrong, whatever the kernel says. `field` names the part at fault."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(field, reason)
        self.field = field
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.field}: {self.reason}"


@dataclass(frozen=True, kw_only=True)
class Options:
    """None leaves the choice to the source or the target."""

    workgroup_size: Sequence[int] | None = None
    ndims: int | None = None
    fp64: bool = True
    max_local_memory: int | None = None
    bounds_checks: bool | None = None
    fast_math: bool = False
    spirv_version: str | None = None
    ptx_version: str | None = None
    strict: bool = False

    def __post_init__(self) -> None:
        if self.ndims is not None and not 1 <= self.ndims <= MOST_DIMENSIONS:
            raise RequestError("options.ndims", f"must be from 1 to {MOST_DIMENSIONS}")
        if self.max_local_memory is not None and self.max_local_memory < 0:
            raise RequestError("options.max_local_memory", "must not be negative")
        if self.workgroup_size is not None:
            size = (self.workgroup_size,) if isinstance(self.workgroup_size, int) else tuple(self.workgroup_size)
            if not 1 <= len(size) <= MOST_DIMENSIONS or min(size) < 1 or math.prod(size) > LARGEST_GROUP:
                reason = f"must be 1 to {MOST_DIMENSIONS} positive sizes, with a product of at most {LARGEST_GROUP}"
                raise RequestError("options.workgroup_size", reason)
            if self.ndims and math.prod(size[self.ndims :]) > 1:
                raise RequestError("options.workgroup_size", f"has more axes than `ndims`, which is {self.ndims}")
            object.__setattr__(self, "workgroup_size", size)


def three_axes(sizes: Sequence[int]) -> tuple[int, int, int]:
    """Sizes as a device takes them: axes past the third fold into z."""
    x, y, *rest = *sizes, 1, 1
    return x, y, math.prod(rest)


@dataclass(frozen=True, kw_only=True)
class Request:
    source: str
    language: str = ""
    filename: str = ""
    files: Mapping[str, str] = field(default_factory=dict)
    loaded_by: str | None = None
    kernel: str | None = None
    signature: str | Sequence[str] | None = None
    constants: Mapping[str, Any] = field(default_factory=dict)
    target: str = "spirv"
    options: Options = field(default_factory=Options)
    emit: Sequence[EmitKind] = ("binary",)

    def __post_init__(self) -> None:
        language = self.language or next((name for name, end in _SUFFIXES.items() if self.filename.endswith(end)), "")
        if language not in _SUFFIXES:
            raise RequestError("language", f"must be one of {', '.join(_SUFFIXES)}, unless `filename` settles it")
        if unknown := set(self.emit) - set(get_args(EmitKind)):
            raise RequestError("emit", f"has no `{min(unknown)}`; choose from {', '.join(get_args(EmitKind))}")
        files = {normal_path(path): text for path, text in self.files.items()}
        loaded_by = self.loaded_by and normal_path(self.loaded_by)
        if loaded_by and loaded_by not in files:
            raise RequestError("loaded_by", "must be one of `files`")
        filename = normal_path(self.filename or f"kernel{_SUFFIXES[language]}")
        for name, value in {"language": language, "filename": filename, "files": files, "loaded_by": loaded_by}.items():
            object.__setattr__(self, name, value)

    def key(self, compiler: str) -> str:
        """A hash of all that decides the result. Of the paths, only their layout around the source counts."""
        folder = posixpath.dirname(f"/{self.filename}")

        def relative(path: str) -> str:
            return "" if path == self.filename else posixpath.relpath(f"/{path}", folder)

        parts = {
            **vars(self),
            "compiler": compiler,
            "filename": posixpath.basename(self.filename) if self.loaded_by else None,
            "files": {relative(path): text for path, text in self.files.items()},
            "loaded_by": self.loaded_by and relative(self.loaded_by),
            "options": asdict(self.options),
            "emit": sorted(set(self.emit)),
        }
        return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()


def normal_path(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))
