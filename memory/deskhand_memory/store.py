"""Tasks, lessons and runs in one SQLite file. Their bodies are JSON, which this package does not look into."""

import contextlib
import datetime
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import filelock
from sqlite_utils import Database

from deskhand_memory.migrations import migrations

FILE = "deskhand.db"
BUSY_SECONDS = 30


class StoreError(Exception):
    """The message is for the user."""


class TaskRow(NamedTuple):
    name: str
    version: int
    saved: str
    body: str


class RunRow(NamedTuple):
    id: int
    task: str
    version: int
    started: str
    status: str
    owner: str  # the process that runs it
    body: str


class LessonRow(NamedTuple):
    id: int
    task: str
    started: str
    start: str


class Store:
    """Safe to share between threads, and for several processes to open at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
            (folder / FILE).touch(mode=0o600)
            connection = sqlite3.connect(folder / FILE, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._db = Database(connection, execute_plugins=False)
            for pragma in ("foreign_keys = on", "secure_delete = on", "synchronous = normal"):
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
    def _writing(self) -> Iterator[None]:
        with self._explained():
            self._db.execute("begin immediate")  # a deferred one fails at once if another process writes first
            try:
                yield
            except BaseException:
                self._db.conn.rollback()
                raise
            self._db.conn.commit()

    def _rows(self, sql: str, *arguments: object) -> list[Any]:
        with self._explained():
            return self._db.execute(sql, arguments).fetchall()

    def close(self) -> None:
        self._db.close()

    def tasks(self) -> list[TaskRow]:
        """The newest version of each."""
        return [TaskRow(*row) for row in self._rows("select name, max(version), saved, body from tasks group by name")]

    def task(self, name: str) -> TaskRow | None:
        rows = self._rows("select name, version, saved, body from tasks where name = ? order by 2 desc limit 1", name)
        return TaskRow(*rows[0]) if rows else None

    def save_task(self, name: str, body: str, lesson: int | None = None) -> int:
        """Add a version, and finish its lesson. Other unfinished lessons of the task have served their turn."""
        with self._writing():
            version = int(self._rows("select coalesce(max(version), 0) + 1 from tasks where name = ?", name)[0][0])
            row = {"name": name, "version": version, "saved": _now(), "body": body, "lesson": lesson}
            self._db.table("tasks").insert(row)
            self._rows("update lessons set finished = ? where id = ?", _now(), lesson)
            self._rows("delete from lessons where task = ? and finished is null", name)
        return version

    def rename_task(self, name: str, new_name: str) -> None:
        with self._writing():
            for table, column in (("tasks", "name"), ("lessons", "task"), ("runs", "task")):
                self._rows(f"update {table} set {column} = ? where {column} = ?", new_name, name)

    def delete_task(self, name: str) -> None:
        """With its versions, lessons and runs."""
        with self._writing():
            runs = self._rows("delete from runs where task = ? returning id", name)
            self._rows("delete from tasks where name = ?", name)
            self._rows("delete from lessons where task = ?", name)
        for (run,) in runs:
            shutil.rmtree(self.run_folder(run), ignore_errors=True)
        self._rows("pragma wal_checkpoint(truncate)")

    def begin_lesson(self, task: str, start: str) -> int:
        with self._writing():
            return int(self._db.table("lessons").insert({"task": task, "started": _now(), "start": start}).last_pk or 0)

    def set_lesson_start(self, lesson: int, start: str) -> None:
        with self._writing():
            self._db.table("lessons").update(lesson, {"start": start})

    def unfinished_lessons(self) -> list[LessonRow]:
        """The newest first."""
        rows = self._rows("select id, task, started, start from lessons where finished is null order by id desc")
        return [LessonRow(*row) for row in rows]

    def delete_lesson(self, lesson: int) -> None:
        with self._writing():
            self._db.table("lessons").delete(lesson)

    def keep_picture(self, lesson: int, name: str, png: Callable[[], bytes]) -> None:
        if not self._rows("select 1 from pictures where lesson = ? and name = ?", lesson, name):
            row = {"lesson": lesson, "name": name, "png": png()}
            with self._writing():
                self._db.table("pictures").insert(row)

    def picture(self, lesson: int, name: str) -> bytes:
        rows = self._rows("select png from pictures where lesson = ? and name = ?", lesson, name)
        return bytes(rows[0][0]) if rows else b""

    def put_moments(self, lesson: int, position: int, bodies: list[str]) -> None:
        """Replace the lesson's moments from this position on."""
        with self._writing():
            self._rows("delete from moments where lesson = ? and position >= ?", lesson, position)
            rows = [{"lesson": lesson, "position": at, "body": body} for at, body in enumerate(bodies, position)]
            self._db.table("moments").insert_all(rows)

    def moments(self, lesson: int) -> list[str]:
        return [body for (body,) in self._rows("select body from moments where lesson = ? order by position", lesson)]

    def begin_run(self, task: str, version: int, owner: str, body: str) -> int:
        row = {"task": task, "version": version, "started": _now(), "status": "running", "owner": owner, "body": body}
        with self._writing():
            return int(self._db.table("runs").insert(row).last_pk or 0)

    def update_run(self, run: int, status: str, body: str) -> None:
        with self._writing():
            self._rows("update runs set status = ?, body = ? where id = ?", status, body, run)

    def run(self, run: int) -> RunRow | None:
        return next((RunRow(*row) for row in self._rows("select * from runs where id = ?", run)), None)

    def runs(self, task: str | None, most: int) -> list[RunRow]:
        """The newest first."""
        rows = self._rows("select * from runs where ?1 is null or task = ?1 order by id desc limit ?2", task, most)
        return [RunRow(*row) for row in rows]

    def run_folder(self, run: int) -> Path:
        return self.folder / "runs" / str(run)


def _now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")
