"""Test files that hold a kernel and, in comments such as `#| signature: [...]`, its request as JSON."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).parents[1]
_DIRECTIVE = re.compile(r"^(?:#|//)\|(.*)$", re.MULTILINE)
_RUN_KEYS = ("args", "size", "local", "dynamic_local_bytes")
_EXPECTATIONS = ("expect", "rtol", "output", "fault", "warnings")


@dataclass
class KernelFile:
    source: str
    request: dict
    launch: dict
    expected: dict

    @property
    def marked_lines(self):
        return [number for number, line in enumerate(self.source.split("\n"), 1) if line.endswith("HERE")]


def read(path: Path):
    source = path.read_text("utf-8")
    entries = re.split(r"^ (\w+):", "\n".join(_DIRECTIVE.findall(source)), flags=re.MULTILINE)[1:]
    values = {key: json.loads(text) for key, text in zip(entries[::2], entries[1::2], strict=True)}
    launch, expected = ({key: values.pop(key) for key in keys if key in values} for keys in (_RUN_KEYS, _EXPECTATIONS))
    return KernelFile(source, {"filename": path.name} | values, launch, expected)


def under(folder: str):
    """Every language's test files in a folder of `tests/`, as pytest parameters."""
    paths = sorted(path for path in (TESTS / folder).glob("*/*.*") if path.suffix != ".txt")
    paths = [path for path in paths if not path.parent.name.startswith("_")]
    return {"argvalues": paths, "ids": [f"{path.parent.name}/{path.stem}" for path in paths]}
