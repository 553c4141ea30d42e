"""Artifacts by their hash, in SQLite."""

from __future__ import annotations

import sqlite3
import threading
from pathlib import Path

FORMAT_VERSION = 1
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS artifacts (sha256 TEXT PRIMARY KEY, format TEXT NOT NULL, data BLOB NOT NULL);
    PRAGMA user_version = {FORMAT_VERSION};
"""
_EVICT = "DELETE FROM artifacts WHERE rowid = (SELECT min(rowid) FROM artifacts) AND rowid < ?"


class ArtifactStore:
    """Past `most_bytes`, the artifacts that were written longest ago are evicted."""

    def __init__(self, folder: Path, most_bytes: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._most_bytes = most_bytes
        self._lock = threading.Lock()
        self._database = sqlite3.connect(folder / "store.sqlite3", check_same_thread=False)
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            self._database.close()
            raise RuntimeError(f"the store in {folder} has format {version}, which needs a newer Kernsmith")
        self._database.executescript(_SCHEMA)

    def put(self, sha256: str, format: str, data: bytes) -> None:
        with self._lock, self._database as database:
            newest = database.execute(
                "INSERT OR REPLACE INTO artifacts VALUES (?, ?, ?)", (sha256, format, data)
            ).lastrowid
            while self._bytes_used() > self._most_bytes and database.execute(_EVICT, (newest,)).rowcount:
                pass

    def get(self, sha256: str) -> tuple[str, bytes] | None:
        """The artifact's format and bytes."""
        with self._lock:
            row = self._database.execute("SELECT format, data FROM artifacts WHERE sha256 = ?", (sha256,)).fetchone()
        return (row[0], row[1]) if row else None

    def close(self) -> None:
        self._database.close()

    def _pragma(self, name: str) -> int:
        return int(self._database.execute(f"PRAGMA {name}").fetchone()[0])

    def _bytes_used(self) -> int:
        return (self._pragma("page_count") - self._pragma("freelist_count")) * self._pragma("page_size")
