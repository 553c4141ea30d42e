"""The embedded store."""

from __future__ import annotations

import asyncio
import sqlite3
import time
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernsmith_service.logs import log
from kernsmith_service.store.interface import FORMAT_VERSION, Area, Store, StoreError

# `uses` is apart from `entries` so that marking an entry as used does not rewrite its bytes.
_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = 8388608;
    CREATE TABLE IF NOT EXISTS entries (area TEXT, name TEXT, data BLOB, PRIMARY KEY (area, name));
    CREATE TABLE IF NOT EXISTS uses (area TEXT, name TEXT, size INT, used INT, PRIMARY KEY (area, name)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS stalest ON uses (area, used);
    CREATE TABLE IF NOT EXISTS sizes (area TEXT PRIMARY KEY, size INT) WITHOUT ROWID;
"""
_GROW = "INSERT INTO sizes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET size = size + ?2 RETURNING size"
_ROW_BYTES = 500  # an entry's name in three indexes, and the slack in their pages
_MOST_UNRECORDED_USES = 10_000
_RUINED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class SqliteStore(Store):
    """Reads take microseconds and never wait for a write, so they run on the event loop. Writes have a thread."""

    def __init__(self, folder: Path, most_bytes: int) -> None:
        super().__init__(most_bytes)
        self._path = folder / f"store-v{FORMAT_VERSION}.sqlite3"
        self._thread = ThreadPoolExecutor(1, "store")
        self._connections: tuple[sqlite3.Connection, sqlite3.Connection] | None = None
        self._used: set[tuple[Area, str]] = set()

    async def start(self) -> None:
        self._path.parent.mkdir(0o700, parents=True, exist_ok=True)

    async def close(self) -> None:
        self._thread.shutdown()
        self._disconnect()

    async def _read(self, area: Area, name: str) -> bytes | None:
        try:
            reader, _ = self._connect()
            row = reader.execute("SELECT CAST(data AS BLOB) FROM entries WHERE area = ? AND name = ?", (area, name))
            data: bytes | None = (row.fetchone() or [None])[0]
        except sqlite3.Error as error:
            self._recover(error)
            return None
        if data and len(self._used) < _MOST_UNRECORDED_USES:
            self._used.add((area, name))  # only a write evicts, so the next write records it
        return data

    async def _write(self, area: Area, entries: Mapping[str, bytes]) -> None:
        used, self._used = self._used, set()
        for _ in range(2):
            connections = self._connections
            try:
                _, writer = connections = self._connect()
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._thread, self._commit, writer, area, entries, used)
            except sqlite3.Error as error:
                if connections is self._connections:
                    self._recover(error)
        raise StoreError("the store's file is damaged")

    def _commit(
        self, database: sqlite3.Connection, area: Area, entries: Mapping[str, bytes], used: Collection[tuple[Area, str]]
    ) -> None:
        now = time.time_ns()
        with database:
            database.execute("BEGIN IMMEDIATE")
            database.executemany("UPDATE uses SET used = ? WHERE area = ? AND name = ?", [(now - 1, *u) for u in used])
            grown = 0
            for name, data in entries.items():
                size = len(data) + _ROW_BYTES
                grown += size - _delete(database, area, name)
                database.execute("INSERT INTO entries VALUES (?, ?, ?)", (area, name, data))
                database.execute("INSERT INTO uses VALUES (?, ?, ?, ?)", (area, name, size, now))
            [(total,)] = database.execute(_GROW, (area, grown))
            stalest = "SELECT name FROM uses WHERE area = ? AND used != ? ORDER BY used LIMIT 1"
            while total > self.budgets[area] and (row := database.execute(stalest, (area, now)).fetchone()):
                [(total,)] = database.execute(_GROW, (area, -_delete(database, area, row[0])))

    def _connect(self) -> tuple[sqlite3.Connection, sqlite3.Connection]:
        if not self._connections:
            writer = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
            try:
                writer.executescript(_SCHEMA)
            except sqlite3.Error:
                writer.close()
                raise
            self._connections = sqlite3.connect(self._path, timeout=0.1, isolation_level=None), writer
        return self._connections

    def _disconnect(self) -> None:
        for connection in self._connections or ():
            connection.close()
        self._connections = None

    def _recover(self, error: sqlite3.Error) -> None:
        """A ruined file is only a cache, so start a new one. Any other fault is the caller's to bear."""
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _RUINED:
            raise StoreError(str(error)) from error
        log.error("the store's file is damaged; starting an empty one", path=str(self._path))
        self._thread.submit(int).result()  # no write may be under way
        self._disconnect()
        for ending in ("", "-wal", "-shm"):
            Path(f"{self._path}{ending}").unlink(missing_ok=True)


def _delete(database: sqlite3.Connection, area: Area, name: str) -> int:
    """The bytes freed."""
    database.execute("DELETE FROM entries WHERE area = ? AND name = ?", (area, name))
    rows = database.execute("DELETE FROM uses WHERE area = ? AND name = ? RETURNING size", (area, name))
    return sum(size for (size,) in rows)
