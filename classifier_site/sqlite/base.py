"""SQLite for a web server: writers queue on a file lock, and threads share a few connections.

Left to itself, a writer that finds the database busy sleeps and tries again, so under load some wait for seconds
while later ones go first. The kernel wakes a lock's next waiter at once, and frees the lock if its holder dies.

A connection takes over 1 MB, and a web worker may have hundreds of threads. With the setting `SPARE_CONNECTIONS`,
closing one keeps it for the next thread, as PostgreSQL's pool does.
"""

import fcntl
import os
import sqlite3
from collections import deque
from contextlib import closing, suppress
from typing import Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    _write_lock: int | None = None
    _spare: deque[sqlite3.Connection] = deque()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        with suppress(IndexError):
            return self._spare.pop()
        return super().get_new_connection(conn_params)

    def _close(self) -> None:
        has_room = len(self._spare) < self.settings_dict.get("SPARE_CONNECTIONS", 0)
        # Inside an atomic block, Django keeps hold of a connection that it has closed.
        if has_room and not (self.in_atomic_block or self.errors_occurred or self.connection.in_transaction):
            self._spare.append(self.connection)
        else:
            super()._close()  # type: ignore[misc]

    def _start_transaction_under_autocommit(self) -> None:
        self._write_lock = os.open(f"{self.settings_dict['NAME']}.lock", os.O_CREAT | os.O_RDWR, 0o600)
        try:
            fcntl.flock(self._write_lock, fcntl.LOCK_EX)
            self.cursor().execute("BEGIN IMMEDIATE")
        except BaseException:
            self._unlock()
            raise

    def commit(self) -> None:
        super().commit()
        self._unlock()

    def rollback(self) -> None:
        super().rollback()
        self._unlock()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._unlock()

    def empty_log(self) -> None:
        """Empty the write-ahead log. Writers wait meanwhile, so it gives up after a second. Retention retries."""
        with closing(sqlite3.connect(self.settings_dict["NAME"], timeout=1)) as impatient:
            impatient.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _unlock(self) -> None:
        if self._write_lock is not None:
            os.close(self._write_lock)
            self._write_lock = None
