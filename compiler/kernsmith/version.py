"""Names this exact compiler."""

from __future__ import annotations

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

__version__ = "0.1.0"

# LLVM, libdevice and a parser. Python's own version counts too, since its `ast` reads Python kernels.
_DECIDING_PACKAGES = ("llvmlite", "nvidia-nvvm", "tree-sitter-java")


@cache
def compiler_id() -> str:
    """The version, and a hash of what decides its output: two builds with one id give the same bytes."""
    digest = hashlib.sha256(repr([sys.version_info[:2], *map(version, _DECIDING_PACKAGES)]).encode())
    root = Path(__file__).parent
    for path in sorted(root.rglob("*")):
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith("."):
            digest.update(
                f"{path.relative_to(root).as_posix()}\0".encode() + hashlib.sha256(path.read_bytes()).digest()
            )
    return f"{__version__}+{digest.hexdigest()[:12]}"
