"""Tasks, lessons and runs in one SQLite file. Their bodies are JSON, which this package does not look into."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from deskhand_memory.database import KEYRING_NAMES, Connection, now
from deskhand_memory.former import Former
from deskhand_memory.secrets import name_by_path
from deskhand_memory.store_errors import Stale


class TaskRow(NamedTuple):
    name: str
    version: int
    saved: str
    body: str
    change: str  # what made this version
    parent: int | None  # the version that undoing it brings back


class RunRow(NamedTuple):
    id: int
    task: str
    version: int
    started: str
    status: str
    owner: str  # the process that runs it
    body: str
    schedule: int | None
    due: float | None  # when its schedule wanted it, in seconds since 1970


class BatchRow(NamedTuple):
    id: int
    file: str
    results: str
    body: str


class LessonRow(NamedTuple):
    id: int
    task: str
    started: str
    start: str


_TASK = "name, version, saved, body, change, parent"
_RUN = "id, task, version, started, status, owner, body, schedule, due"


class Store:
    def __init__(self, folder: Path, destination: Path | None = None) -> None:
        """`destination` is the data folder that this one is about to replace, if it holds a backup."""
        self.folder, self.db = folder, Connection(folder)
        self.former = Former(self.db)
        if not self.keyring_names():
            self.set_setting(KEYRING_NAMES, name_by_path(destination or folder))

    def keyring_names(self) -> list[str]:
        return (self.setting(KEYRING_NAMES) or "").split()

    def close(self) -> None:
        self.db.close()

    def succeed(self, other: "Store") -> None:
        """Prepare to take the other store's place: keep its secrets in reach, and use none of its numbers again.

        Files and secrets go by the numbers of runs and schedules.
        """
        self.set_setting(KEYRING_NAMES, " ".join(dict.fromkeys(self.keyring_names() + other.keyring_names())))
        with self.db.writing():
            for table, last in other.db.rows("select name, seq from sqlite_sequence"):
                own = self.db.rows("delete from sqlite_sequence where name = ? returning seq", table)
                self.db.rows("insert into sqlite_sequence values (?, ?)", table, max([last, *(n for (n,) in own)]))

    def tasks(self) -> list[TaskRow]:
        """Return the newest version of each task."""
        newest = _TASK.replace("version", "max(version)")
        return [TaskRow(*row) for row in self.db.rows(f"select {newest} from tasks group by name")]

    def task(self, name: str, version: int | None = None) -> TaskRow | None:
        sql = f"select {_TASK} from tasks where name = ?1 and (?2 is null or version = ?2) order by 2 desc limit 1"
        return next((TaskRow(*row) for row in self.db.rows(sql, name, version)), None)

    def history(self, name: str) -> list[tuple[int, str, str]]:
        """Each version's number, time and change, the oldest first."""
        return self.db.rows("select version, saved, change from tasks where name = ? order by version", name)

    def save_task(
        self, name: str, body: str, lesson: int | None = None, change: str = "taught", after: int | None = None
    ) -> int:
        """Add a version of the task. If it came from a lesson, finish that lesson and delete the unfinished ones.

        With `after`, raise Stale unless that is the newest version.
        """
        with self.db.writing():
            self._check_newest(name, after)
            version = self._add_version(name, body, change, lesson=lesson)
            if lesson is not None:
                self.db.rows("update lessons set finished = ? where id = ?", now(), lesson)
                self.db.rows("delete from lessons where task = ? and finished is null", name)
        return version

    def _check_newest(self, name: str, version: int | None) -> None:
        if version and self.db.rows("select max(version) from tasks where name = ?", name)[0][0] != version:
            raise Stale(name)

    def undo(self, name: str) -> int | None:
        """Undo the last change by adding a copy of the version before it. Return the copied version's number."""
        with self.db.writing():
            current = self.task(name)
            earlier = self.task(name, current.parent) if current and current.parent else None
            if earlier:
                self._add_version(name, earlier.body, f"back to version {earlier.version}", parent=earlier.parent)
        return earlier.version if earlier else None

    def _add_version(self, name: str, body: str, change: str, **more: int | None) -> int:
        last = self.db.rows("select max(version) from tasks where name = ?", name)[0][0]
        version = int(last or 0) + 1
        row = {"name": name, "version": version, "saved": now(), "body": body, "change": change, "parent": last}
        self.db.table("tasks").insert(row | more)
        return version

    def keep_only(self, name: str, body: str, change: str, after: int) -> None:
        """Add a version after the newest one, and delete the earlier ones with their lessons."""
        with self.db.writing():
            self._check_newest(name, after)
            version = self._add_version(name, body, change, parent=None)
            self.db.rows("delete from tasks where name = ? and version < ?", name, version)
            for table in ("lessons", "memories"):
                self.db.rows(f"delete from {table} where task = ?", name)
            self.db.rows("update runs set remembered = 0 where task = ?", name)

    def rename_task(self, name: str, new_name: str) -> None:
        with self.db.writing():
            self.db.rows("update tasks set name = ? where name = ?", new_name, name)
            self.db.rows("delete from memories where task = ?", name)
            self.db.rows("update runs set remembered = 0 where task = ?", name)
            for table in ("lessons", "runs", "batches", "schedules", "task_notes", "needs"):
                self.db.rows(f"update {table} set task = ? where task = ?", new_name, name)
            self.db.rows("delete from run_changes where task = ?", name)
            follows = "json_valid(body) and json_extract(body, '$.event.task') = ?2"
            self.db.rows(
                f"update schedules set body = json_set(body, '$.event.task', ?1) where {follows}", new_name, name
            )

    def delete_task(self, name: str) -> None:
        """Delete the task with its versions, lessons, runs, schedules and memories."""
        with self.db.writing():
            runs = self.db.rows("delete from runs where task = ? returning id", name)
            self.db.rows("delete from tasks where name = ?", name)
            for table in ("lessons", "batches", "memories", "schedules", "task_notes", "run_changes", "needs"):
                self.db.rows(f"delete from {table} where task = ?", name)
        for (run,) in runs:
            shutil.rmtree(self.run_folder(run), ignore_errors=True)
        self.db.wipe()

    def setting(self, name: str) -> str | None:
        return next((value for (value,) in self.db.rows("select value from settings where name = ?", name)), None)

    def set_setting(self, name: str, value: str) -> None:
        with self.db.writing():
            self.db.rows("insert or replace into settings values (?, ?)", name, value)

    def notes(self, task: str) -> str | None:
        return next((body for (body,) in self.db.rows("select body from task_notes where task = ?", task)), None)

    def set_notes(self, task: str, body: str) -> None:
        with self.db.writing():
            self.db.rows("insert or replace into task_notes values (?, ?)", task, body)

    def applications(self) -> dict[str, str]:
        return dict(self.db.rows("select name, body from applications order by rowid"))

    def set_application(self, name: str, body: str | None) -> None:
        with self.db.writing():
            self.db.rows("delete from applications where name = ?", name)
            if body is not None:
                self.db.rows("insert into applications values (?, ?)", name, body)

    def lessons(self, task: str, most: int) -> list[int]:
        """Return the ids of the task's finished lessons, the newest first."""
        sql = "select id from lessons where task = ? and finished is not null order by id desc limit ?"
        return [lesson for (lesson,) in self.db.rows(sql, task, most)]

    def taught_versions(self, task: str) -> list[tuple[int, int, str]]:
        """Return the lesson, version number and change of each version that came from a lesson."""
        sql = "select lesson, version, change from tasks where name = ? and lesson is not null order by version"
        return self.db.rows(sql, task)

    def begin_lesson(self, task: str, start: str) -> int:
        with self.db.writing():
            return int(self.db.table("lessons").insert({"task": task, "started": now(), "start": start}).last_pk or 0)

    def set_lesson_start(self, lesson: int, start: str) -> None:
        with self.db.writing():
            self.db.table("lessons").update(lesson, {"start": start})

    def rename_lesson(self, lesson: int, task: str) -> None:
        with self.db.writing():
            self.db.table("lessons").update(lesson, {"task": task})

    def unfinished_lessons(self) -> list[LessonRow]:
        """The newest first."""
        rows = self.db.rows("select id, task, started, start from lessons where finished is null order by id desc")
        return [LessonRow(*row) for row in rows]

    def delete_lesson(self, lesson: int) -> None:
        with self.db.writing():
            self.db.table("lessons").delete(lesson)

    def keep_picture(self, lesson: int, name: str, png: Callable[[], bytes]) -> None:
        if not self.db.rows("select 1 from pictures where lesson = ? and name = ?", lesson, name):
            row = {"lesson": lesson, "name": name, "png": png()}
            with self.db.writing():
                self.db.table("pictures").insert(row)

    def drop_unused_pictures(self, lesson: int) -> None:
        """Delete the pictures that no moment of the lesson names any more."""
        used = "select 1 from moments where moments.lesson = ?1 and instr(body, '\"' || name || '\"')"
        with self.db.writing():
            self.db.rows(f"delete from pictures where lesson = ?1 and not exists ({used})", lesson)

    def change_moment(self, lesson: int, position: int, body: str) -> None:
        with self.db.writing():
            self.db.rows("update moments set body = ? where lesson = ? and position = ?", body, lesson, position)

    def picture(self, lesson: int, name: str) -> bytes:
        rows = self.db.rows("select png from pictures where lesson = ? and name = ?", lesson, name)
        return bytes(rows[0][0]) if rows else b""

    def put_moments(self, lesson: int, position: int, bodies: list[str]) -> None:
        """Replace the lesson's moments from this position on."""
        with self.db.writing():
            self.db.rows("delete from moments where lesson = ? and position >= ?", lesson, position)
            rows = [{"lesson": lesson, "position": at, "body": body} for at, body in enumerate(bodies, position)]
            self.db.table("moments").insert_all(rows)

    def moments(self, lesson: int) -> list[str]:
        return [body for (body,) in self.db.rows("select body from moments where lesson = ? order by position", lesson)]

    def begin_run(
        self, task: str, version: int, owner: str, body: str, status: str = "running", **more: str | int
    ) -> int:
        """Add a run and return its id. For a run in a batch, also pass `batch` and `batch_row`."""
        run = {"task": task, "version": version, "started": now(), "status": status, "owner": owner, "body": body}
        with self.db.writing():
            return int(self.db.table("runs").insert(run | more).last_pk or 0)

    def update_run(self, run: int, status: str, body: str) -> bool:
        """Return False if the run has been deleted."""
        sql = "update runs set status = ?, body = ?, remembered = 0 where id = ? returning id"
        with self.db.writing():
            self.db.rows("delete from memories where run = ?", run)
            return bool(self.db.rows(sql, status, body, run))

    def adopt_run(self, run: int, task: str, version: int) -> None:
        """Attach a run that had no task to the task that was made from it."""
        with self.db.writing():
            self.db.rows("delete from memories where run = ?", run)
            self.db.rows("update runs set task = ?, version = ?, remembered = 0 where id = ?", task, version, run)

    def delete_run(self, run: int) -> None:
        with self.db.writing():
            self.db.rows("delete from memories where run = ?", run)
            self.db.rows("delete from runs where id = ?", run)
        shutil.rmtree(self.run_folder(run), ignore_errors=True)
        self.db.wipe()

    def claim_run(self, run: int, status: str, owner: str, body: str) -> bool:
        """Mark a queued or stuck run as running, and return False if its status is no longer `status`."""
        sql = (
            "update runs set status = 'running', owner = ?, body = ?, started = iif(status = 'queued', ?, started)"
            " where id = ? and status = ? returning id"
        )
        with self.db.writing():
            return bool(self.db.rows(sql, owner, body, now(), run, status))

    def run(self, run: int) -> RunRow | None:
        return next(iter(self._runs("id = ?", run)), None)

    def runs(self, task: str | None, most: int) -> list[RunRow]:
        """The newest first."""
        if task is None:
            return self._runs("true order by id desc limit ?", most)
        return self._runs("task = ? order by id desc limit ?", task, most)

    def values_used(self, task: str, most: int) -> list[tuple[str, str]]:
        """Return the name and text of each value of the task's latest runs that ended well, the newest first."""
        runs = "select body from runs where task = ? and status = 'done' and json_valid(body) order by id desc limit ?"
        return self.db.rows(f"select key, value from ({runs}), json_each(body, '$.values')", task, most)

    def values_of_runs(self, task: str) -> list[tuple[int, int, str, str]]:
        """Return the id, version, time and values of each run of the task that has begun, the newest first."""
        begun = "task = ? and status not in ('queued', 'skipped') and json_valid(body)"
        return self.db.rows(
            f"select id, version, started, json_extract(body, '$.values') from runs where {begun} order by id desc",
            task,
        )

    def has_run_well(self, task: str, version: int, called: str) -> bool:
        """Return whether a run of this version has done its steps to the end. `called` is as in that run's body."""
        body = "iif(json_valid(body), body, '{}')"
        runs = (
            "select 1 from runs where task = ?1 and version = ?2 and status = 'done'"
            f" and json_array_length({body}, '$.steps') and coalesce(json_extract({body}, '$.called'), '') = ?3"
        )
        before = "select 1 from tasks where name = ?1 and version = ?2 and has_run_before"
        return bool(self.db.rows(f"select exists ({before}) or exists ({runs})", task, version, called)[0][0])

    def run_marks(self) -> dict[str, int]:
        """Return a number for each task that is another one whenever any of its runs has changed."""
        return dict(self.db.rows("select task, mark from run_changes"))

    def unfinished_runs(self) -> list[RunRow]:
        return self._runs("status in ('queued', 'running', 'waiting') order by id")

    def has_steps_since(self, run: int, desktop: str) -> bool:
        """Return whether a later run has worked on this desktop, or on any if none is named."""
        sql = (
            "select 1 from runs where id > ?1 and json_valid(body) and json_array_length(body, '$.steps') > 0"
            " and ?2 in ('', json_extract(body, '$.desktop')) limit 1"
        )
        return bool(self.db.rows(sql, run, desktop))

    def runs_of_schedule(self, schedule: int, most: int) -> list[RunRow]:
        """Return the schedule's runs, the newest first, without those that were skipped."""
        return self._runs("schedule = ? and status != 'skipped' order by id desc limit ?", schedule, most)

    def runs_holding(self, text: str) -> list[RunRow]:
        return self._runs("instr(body, ?) order by id", text)

    def run_facts(
        self, first_day: str, last_day: str, words: Sequence[str], most: int
    ) -> list[tuple[int, str, str, str, str]]:
        """Return the id, task, time and status of the runs between two ISO dates that have the words, the newest first.

        The last of each is a JSON list of its values, its outputs, what it worked out, its message and its request.
        """
        facts = "json_extract(body, '$.values', '$.outputs', '$.derived', '$.message', '$.request')"
        begun = "status not in ('queued', 'skipped') and json_valid(body) and started >= ? and started < ? || 'U'"
        having = "".join(" and body like ?" for _ in words)
        sql = f"select id, task, started, status, {facts} from runs where {begun}{having} order by id desc limit ?"
        return self.db.rows(sql, first_day, last_day, *(f"%{word}%" for word in words), most)

    def runs_to_remember(self) -> list[RunRow]:
        return self._runs("remembered = 0 order by id")

    def _runs(self, condition: str, *arguments: object) -> list[RunRow]:
        return [RunRow(*row) for row in self.db.rows(f"select {_RUN} from runs where {condition}", *arguments)]

    def begin_batch(self, task: str, file: str, results: str, body: str) -> int:
        row = {"task": task, "file": file, "results": results, "started": now(), "body": body}
        with self.db.writing():
            return int(self.db.table("batches").insert(row).last_pk or 0)

    def change_batch(self, batch: int, results: str, body: str) -> None:
        with self.db.writing():
            self.db.rows("update batches set results = ?, body = ? where id = ?", results, body, batch)

    def last_batch(self, task: str, file: str) -> BatchRow | None:
        return self._batch("task = ? and file = ?", task, file)

    def has_batches(self, task: str) -> bool:
        return bool(self._batch("task = ?", task))

    def batch(self, number: int) -> BatchRow | None:
        return self._batch("id = ?", number)

    def batch_with(self, run: int) -> BatchRow | None:
        """Return the batch that this run is a row of."""
        return self._batch("id = (select batch from runs where id = ?)", run)

    def _batch(self, condition: str, *arguments: object) -> BatchRow | None:
        sql = f"select id, file, results, body from batches where {condition} order by id desc limit 1"
        return next((BatchRow(*row) for row in self.db.rows(sql, *arguments)), None)

    def task_of_batch(self, batch: int) -> str | None:
        """Return the present name of the batch's task, or None if the task was deleted."""
        return next((task for (task,) in self.db.rows("select task from batches where id = ?", batch)), None)

    def batch_runs(self, batch: int) -> dict[str, RunRow]:
        """Return the latest run of each row of the batch, by the row's key."""
        rows = self.db.rows(f"select batch_row, {_RUN} from runs where batch = ? order by id", batch)
        return {key: RunRow(*run) for key, *run in rows}

    def runs_of_rows(self, task: str, prefix: str) -> list[tuple[str, RunRow]]:
        """Return the task's runs in any batch whose row's key begins so, each with that key, the oldest first."""
        sql = f"select batch_row, {_RUN} from runs where task = ? and instr(batch_row, ?) = 1 order by id"
        return [(key, RunRow(*run)) for key, *run in self.db.rows(sql, task, prefix)]

    def run_folder(self, run: int) -> Path:
        return self.folder / "runs" / str(run)
