"""The one SQLite file: opening it, migrating it, and explaining what goes wrong with it."""

import contextlib
import datetime
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
from sqlite_utils import Database
from sqlite_utils.db import Table

from deskhand_memory.migrations import migrations

FILE = "deskhand.db"
INDEX_FILE = "meanings.index"
BUSY_SECONDS = 30


class StoreError(Exception):
    """The store cannot be used as asked. The message is written for the user."""


class Connection:
    """The database connection. Threads can share it, and several processes can open the file at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
            (folder / FILE).touch(mode=0o600)
            connection = sqlite3.connect(folder / FILE, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._db = Database(connection, execute_plugins=False)
            # Not even a power cut may lose the note that a step was sent.
            for pragma in ("foreign_keys = on", "secure_delete = on", "synchronous = full"):
                self._db.execute(f"pragma {pragma}")
            with filelock.FileLock(folder / "migration.lock"):
                self._migrate()

    def _migrate(self) -> None:
        applied = {migration.name for migration in migrations.applied(self._db)}
        with contextlib.closing(Database(memory=True, execute_plugins=False)) as blank:
            if applied - {migration.name for migration in migrations.pending(blank)}:
                raise StoreError(f"{self.folder} was written by a newer Deskhand. Update Deskhand to open it.")
        if migrations.pending(self._db):
            self._db.enable_wal()
            migrations.apply(self._db)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (OSError, sqlite3.OperationalError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise StoreError(
                f"I cannot use the data folder {self.folder}: {reason}. "
                "Make room or give access, or name another folder in DESKHAND_HOME."
            ) from error
        except sqlite3.DatabaseError as error:
            raise StoreError(
                f"{self.folder / FILE} is damaged ({error}). Restore it from a backup, or move it away to start afresh."
            ) from error

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        with self._explained():
            self._db.execute("begin immediate")  # a deferred one fails at once if another process writes first
            try:
                yield
            except BaseException:
                self._db.conn.rollback()
                raise
            self._db.conn.commit()

    def rows(self, sql: str, *arguments: object) -> list[Any]:
        with self._explained():
            return self._db.execute(sql, arguments).fetchall()

    def revision(self) -> tuple[int, int]:
        """Return a value that changes with each write, by this process or another."""
        return self.rows("pragma data_version")[0][0], self._db.conn.total_changes

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def table(self, name: str) -> Table:
        """Return a table, which must be used only inside `writing`."""
        return self._db.table(name)

    def index_lock(self) -> filelock.BaseFileLock:
        return filelock.FileLock(self.folder / "index.lock")

    def wipe(self) -> None:
        """Erase deleted data from the disk. The word index, write-ahead log and vector index all keep traces."""
        with self.writing():
            self.rows("insert into words (words) values ('optimize')")
        with self._explained(), self.index_lock():
            for file in self.folder.glob(f"{INDEX_FILE}*"):
                file.unlink()
        if self.rows("pragma wal_checkpoint(truncate)")[0][0]:
            raise StoreError("It is deleted, but stays on the disk until the program that reads the data folder ends.")


def now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")
