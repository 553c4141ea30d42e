"""Runs a `cpu` object file on this machine's cores."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import wait
from typing import Any

from kernsmith.devices import DeviceUnavailableError, native
from kernsmith.devices.arguments import LocalMemory, ParameterValue
from kernsmith.devices.launch import Geometry
from kernsmith.targets.cpu.target import LEVELS, host


def launch(binary: bytes, manifest: Mapping[str, Any], values: Sequence[ParameterValue], geometry: Geometry) -> None:
    _require_instruction_set(manifest["target"].partition(":")[2])
    kernel, record = native.load(manifest["entry"], binary), native.LaunchRecord.of(geometry)

    def work() -> None:
        own = [native.aligned_zeros(value.size) if isinstance(value, LocalMemory) else value for value in values]
        kernel.run(own, record, kernel.new_workspace(record))

    count = min(len(os.sched_getaffinity(0)), math.prod(geometry.groups))
    helpers = [native.threads().submit(work) for _ in range(count - 1)]
    try:
        work()
    finally:
        wait([helper for helper in helpers if not helper.cancel()])


def _require_instruction_set(level: str) -> None:
    if level:
        needed = " ".join(list(LEVELS.values())[: list(LEVELS).index(level) + 1]).split()
        if lacking := [feature for feature in needed if f"+{feature}" not in host()[2].split(",")]:
            raise DeviceUnavailableError(f"this processor lacks {', '.join(lacking)}, which {level} needs")
