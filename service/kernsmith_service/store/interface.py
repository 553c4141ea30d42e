"""What the service asks of a store."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Literal

from kernsmith_service import metrics
from kernsmith_service.logs import log

# Part of the file's name and the bucket's prefix, so two formats never meet.
FORMAT_VERSION = 1

Area = Literal["builds", "checks", "batches"]
# Each area is evicted by itself, so a check on every keystroke displaces only other checks.
SHARES: dict[Area, float] = {"builds": 0.8, "checks": 0.1, "batches": 0.1}


class StoreError(Exception):
    """The store cannot be reached, or cannot take the write."""


class Store(ABC):
    """Named bytes, each sealed with a hash. Past its share of `most_bytes`, an area loses its stalest entries."""

    def __init__(self, most_bytes: int) -> None:
        self.budgets = {area: int(most_bytes * share) for area, share in SHARES.items()}

    async def get(self, area: Area, name: str) -> bytes | None:
        """None if the entry is absent or damaged."""
        sealed = await self._read(area, name)
        if sealed is None:
            return None
        seal, data = sealed[:32], sealed[32:]
        if seal == _seal(name, data):
            return data
        metrics.STORE_FAULTS.labels("damaged").inc()
        log.warning("a stored entry is damaged", area=area, name=name)
        return None

    async def put(self, area: Area, entries: Mapping[str, bytes]) -> None:
        """Each entry is written whole or not at all, and all are written once this returns."""
        await self._write(area, {name: _seal(name, data) + data for name, data in entries.items()})

    async def probe(self) -> None:
        """Raises unless a write of an artifact's size can be read back."""
        data = bytes(4096)
        await self.put("checks", {"probe": data})
        if await self.get("checks", "probe") != data:
            raise StoreError("it did not give back what was written")

    @abstractmethod
    async def start(self) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _read(self, area: Area, name: str) -> bytes | None: ...

    @abstractmethod
    async def _write(self, area: Area, entries: Mapping[str, bytes]) -> None: ...


def _seal(name: str, data: bytes) -> bytes:
    """Covers the name too, so that an entry in another's place counts as damaged."""
    return hashlib.sha256(name.encode() + b"\0" + data).digest()
