"""The one SQLite file: opening it, migrating it, and explaining what goes wrong with it."""

import contextlib
import datetime
import shutil
import sqlite3
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock

from deskhand_memory import copies
from deskhand_memory.store_errors import Damaged, StoreError, Unwritable


@contextlib.contextmanager
def _as_if_missing(package: str) -> Iterator[None]:
    modules: dict[str, Any] = sys.modules
    modules.setdefault(package, None)
    try:
        yield
    finally:
        if modules[package] is None:
            del modules[package]


# sqlite-utils loads pandas wherever it finds it, as after `deskhand train`. That adds 0.3 s and 60 MB to every run.
with _as_if_missing("pandas"):
    from sqlite_utils import Database
    from sqlite_utils.db import Table

    from deskhand_memory.migrations import migrations

FILE = "deskhand.db"
INDEX_FILE = "meanings.index"
KEYRING_NAMES = "keyring-names"  # the setting that says under which names the keyring has this folder's secrets
BUSY_SECONDS = 30
_PRAGMAS = (
    "foreign_keys = on",
    "secure_delete = on",
    # Not even a power cut may lose the note that a step was sent. On macOS, only fullfsync empties the drive's cache.
    "synchronous = full",
    "fullfsync = on",
    "checkpoint_fullfsync = on",
)
_PASSING = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN)


class Connection:
    """The database connection. Threads can share it, and several processes can open the file at once."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / FILE
        self.write_failure = ""  # why the last write failed, or "" if it did not
        self._lock = threading.RLock()
        # Before 3.51.3, SQLite can lose a commit if one process writes at the instant at which another one makes a
        # checkpoint (sqlite.org/wal.html, "The WAL-Reset Bug"). So all that writes or checkpoints holds this lock.
        self._writer = filelock.FileLock(folder / "write.lock", BUSY_SECONDS, poll_interval=0.005, thread_local=False)
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
            with filelock.FileLock(folder / "migration.lock"):
                if loss := copies.loss_of(self.file):
                    raise self._damaged(loss)
                if not self.file.exists():
                    self._create()
                connection = sqlite3.connect(self.file, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
                self._db = Database(connection, execute_plugins=False)
                for pragma in _PRAGMAS:
                    self._db.execute(f"pragma {pragma}")
                self._migrate()

    def _create(self) -> None:
        """The file appears only once it has its tables, so an empty one is never taken for a new one."""
        with tempfile.TemporaryDirectory(prefix=".new-", dir=self.folder) as scratch:
            (draft := Path(scratch) / FILE).touch(mode=0o600)
            with contextlib.closing(
                Database(sqlite3.connect(draft, isolation_level=None), execute_plugins=False)
            ) as db:
                migrations.apply(db)
                db.execute("insert into settings values (?, ?)", (KEYRING_NAMES, f"deskhand-{uuid.uuid4().hex[:12]}"))
                db.enable_wal()
            for log in self.folder.glob(f"{FILE}-*"):  # it is left from a database that was deleted
                log.unlink()
            draft.replace(self.file)

    def _damaged(self, damage: object) -> Damaged:
        return Damaged(f"{self.file} is damaged ({damage}). `deskhand doctor` names the newest good copy to restore.")

    def _migrate(self) -> None:
        applied = {migration.name for migration in migrations.applied(self._db)}
        with contextlib.closing(Database(memory=True, execute_plugins=False)) as blank:
            if applied - {migration.name for migration in migrations.pending(blank)}:
                raise StoreError(f"{self.folder} was written by a newer Deskhand. Update Deskhand to open it.")
        if migrations.pending(self._db):
            with self._writer:
                copies.keep(self.file, copies.BEFORE_UPGRADE, time.time())
                self._db.enable_wal()
                migrations.apply(self._db)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (OSError, sqlite3.OperationalError) as error:
            is_passing = isinstance(error, OSError) or error.sqlite_errorcode & 0xFF in _PASSING
            reason = (isinstance(error, OSError) and error.strerror) or error
            raise (Unwritable if is_passing else StoreError)(
                f"I cannot use the data folder {self.folder}: {reason}. "
                "Make room or give access, or name another folder in DESKHAND_HOME."
            ) from error
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from error

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        try:
            with self._explained(), self._writer:
                self._db.execute("begin immediate")  # a deferred one fails at once if another process writes first
                changes = self._db.conn.total_changes
                try:
                    yield
                    self._db.conn.commit()
                except BaseException:
                    self._db.conn.rollback()
                    raise
                if self._db.conn.total_changes != changes:
                    self.write_failure = ""
        except Unwritable as error:
            self.write_failure = str(error)
            raise

    def replace_with(self, file: Path) -> None:
        """Make the database equal to another one of this format, in one transaction that other processes can see."""
        with self._explained(), self._writer, copies.opened(file) as source:
            source.backup(self._db.conn)
        self._delete_index()

    def rows(self, sql: str, *arguments: object) -> list[Any]:
        with self._explained():
            return self._db.execute(sql, arguments).fetchall()

    def revision(self) -> tuple[int, int]:
        """Return a value that changes with each write, by this process or another."""
        return self.rows("pragma data_version")[0][0], self._db.conn.total_changes

    @property
    def has_written(self) -> bool:
        return bool(self._db.conn.total_changes)

    def close(self) -> None:
        with self._lock, contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):  # the folder may be gone
                if self.folder.is_dir():
                    stack.enter_context(self._writer)
            self._db.close()

    def table(self, name: str) -> Table:
        """Return a table, which must be used only inside `writing`."""
        return self._db.table(name)

    def index_lock(self) -> filelock.BaseFileLock:
        return filelock.FileLock(self.folder / "index.lock")

    def wipe(self) -> None:
        """Erase deleted data from the disk. The word index, the log, the vector index and the copies keep traces."""
        with self.writing():
            self.rows("insert into words (words) values ('optimize')")
        self._delete_index()
        with self.copies_lock():
            shutil.rmtree(self.folder / copies.FOLDER, ignore_errors=True)
        if not self.empty_log():
            raise StoreError("It is deleted, but stays on the disk until the program that reads the data folder ends.")

    def empty_log(self) -> bool:
        """Empty the write-ahead log, which still has what was overwritten. Return False if a reader prevents that."""
        with self._explained(), self._writer:
            return not self.rows("pragma wal_checkpoint(truncate)")[0][0]

    def copies_lock(self) -> filelock.BaseFileLock:
        return filelock.FileLock(self.folder / "copies.lock")

    def _delete_index(self) -> None:
        with self._explained(), self.index_lock():
            for file in self.folder.glob(f"{INDEX_FILE}*"):
                file.unlink()


def now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")
