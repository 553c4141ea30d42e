"""Shares the workers out fairly."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Hashable

from kernsmith_service import metrics
from kernsmith_service.refusal import RefusedError
from kernsmith_service.settings import Settings


class Turns:
    """A semaphore whose waiters stand in lines. The lines take turns, so a long one holds up no other."""

    def __init__(self, slots: int, settings: Settings) -> None:
        self._free = slots
        self._settings = settings
        self._lines: dict[Hashable, deque[asyncio.Future[None]]] = {}
        self._waiting = 0

    def require_room(self) -> None:
        if self._waiting >= self._settings.queue_length:
            raise RefusedError.unavailable(f"the queue is at its limit of {self._settings.queue_length} jobs")

    async def acquire(self, line: Hashable) -> None:
        if self._free:
            self._free -= 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._lines.setdefault(line, deque()).append(turn)
        self._count(1)
        try:
            async with asyncio.timeout(self._settings.queue_seconds):
                await asyncio.shield(turn)
        except (TimeoutError, asyncio.CancelledError) as error:
            self._leave(line, turn)
            if isinstance(error, TimeoutError):
                limit = f"{self._settings.queue_seconds:g} seconds"
                raise RefusedError.unavailable(f"no worker was free within the queue's limit of {limit}") from None
            metrics.DROPPED.inc()
            raise

    def release(self) -> None:
        if not self._lines:
            self._free += 1
            return
        line = next(iter(self._lines))
        waiting = self._lines.pop(line)
        waiting.popleft().set_result(None)
        self._count(-1)
        if waiting:
            self._lines[line] = waiting

    def _leave(self, line: Hashable, turn: asyncio.Future[None]) -> None:
        if turn.done():
            return self.release()
        self._lines[line].remove(turn)
        self._count(-1)
        if not self._lines[line]:
            del self._lines[line]
        return None

    def _count(self, change: int) -> None:
        self._waiting += change
        metrics.QUEUED.inc(change)
