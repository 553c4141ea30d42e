"""Names this exact compiler."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path

from llvmlite import __version__ as llvmlite_version

__version__ = "0.1.0"


@cache
def compiler_id() -> str:
    """The version, and a hash of what decides its output: two builds with one id give the same bytes."""
    digest = hashlib.sha256(llvmlite_version.encode())
    for path in sorted(Path(__file__).parent.rglob("*")):
        if path.suffix in (".py", ".jl", ".java", ".txt"):
            digest.update(path.read_bytes())
    return f"{__version__}+{digest.hexdigest()[:12]}"
