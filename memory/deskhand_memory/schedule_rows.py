"""Stores schedules, and adds their runs when they are due."""

from collections.abc import Sequence
from typing import NamedTuple

from deskhand_memory.database import Connection, now


class ScheduleRow(NamedTuple):
    id: int
    task: str
    due: float  # in seconds since 1970
    paused: str  # why the schedule is paused, or "" if it is not
    body: str


class DueRun(NamedTuple):
    due: float
    version: int
    status: str
    body: str


_SELECT = "select id, task, due, paused, body from schedules"
_MOVE = "update schedules set due = ? where id = ? and due = ? and paused = '' and body = ? returning task"
_UNSKIP = "delete from runs where schedule = ? and due = ? and status = 'skipped'"
_ADD_RUN = (
    "insert or ignore into runs (task, started, owner, schedule, due, version, status, body)"
    " values (?, ?, '', ?, ?, ?, ?, ?) returning id"
)


class Schedules:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def all(self) -> list[ScheduleRow]:
        return [ScheduleRow(*row) for row in self._db.rows(f"{_SELECT} order by id")]

    def get(self, schedule: int | None) -> ScheduleRow | None:
        return next((row for row in self.all() if row.id == schedule), None)

    def due(self, moment: float) -> list[ScheduleRow]:
        rows = self._db.rows(f"{_SELECT} where due <= ? and paused = '' order by due, id", moment)
        return [ScheduleRow(*row) for row in rows]

    def add(self, task: str, due: float, body: str) -> int:
        with self._db.writing():
            sql = "insert into schedules (task, due, paused, body) values (?, ?, '', ?) returning id"
            return int(self._db.rows(sql, task, due, body)[0][0])

    def change(self, schedule: int, **columns: str | float) -> None:
        with self._db.writing():
            settings = ", ".join(f"{name} = ?" for name in columns)
            self._db.rows(f"update schedules set {settings} where id = ?", *columns.values(), schedule)

    def remove(self, schedule: int) -> None:
        with self._db.writing():
            self._db.rows("delete from schedules where id = ?", schedule)

    def claim(self, schedule: ScheduleRow, next_due: float, runs: Sequence[DueRun]) -> list[int]:
        """Advance the schedule and add its runs in one transaction, so that no due time is lost or run twice."""
        with self._db.writing():
            claimed = self._db.rows(_MOVE, next_due, schedule.id, schedule.due, schedule.body)
            # A time that was skipped while the clock was ahead may come again. One that ran may not.
            for run in (run for run in runs if claimed and run.status != "skipped"):
                self._db.rows(_UNSKIP, schedule.id, run.due)
            added = [self._db.rows(_ADD_RUN, task, now(), schedule.id, *run) for (task,) in claimed for run in runs]
        return [rows[0][0] for rows in added if rows]

    def rewind(self, schedule: ScheduleRow, due: float) -> None:
        with self._db.writing():
            self._db.rows(_MOVE, due, schedule.id, schedule.due, schedule.body)

    def latest_until(self, schedule: int, moment: float) -> tuple[float, str]:
        """Return when the schedule's last run up to this moment was due and when it began, or 0 and ""."""
        sql = "select due, started from runs where schedule = ? and due <= ? order by due desc limit 1"
        return next(iter(self._db.rows(sql, schedule, moment)), (0, ""))

    def has_seen(self, schedule: int, mark: str) -> bool:
        return bool(self._db.rows("select 1 from arrivals where schedule = ? and mark = ?", schedule, mark))

    def arrive(self, schedule: ScheduleRow, marks: Sequence[str], run: DueRun | None) -> int | None:
        """Store an event's marks and add its run in one transaction. No run is added if a mark was there already."""
        mark = "insert or ignore into arrivals select id, ? from schedules where id = ? returning 1"
        with self._db.writing():
            is_new = [bool(self._db.rows(mark, one, schedule.id)) for one in marks]
            if not run or not all(is_new):
                return None
            # No two runs of a schedule can be due at the same moment.
            latest = self._db.rows("select max(due) from runs where schedule = ?", schedule.id)[0][0] or 0
            run = run._replace(due=max(run.due, latest + 0.001))
            return int(self._db.rows(_ADD_RUN, schedule.task, now(), schedule.id, *run)[0][0])

    def runs_to_follow(self, schedule: int, task: str, after: int) -> list[int]:
        """Return the ids of the task's later runs that are done, and that the schedule has no mark for."""
        sql = (
            "select id from runs where task = ? and id > ? and status = 'done'"
            " and not exists (select 1 from arrivals where schedule = ? and mark = 'run ' || runs.id) order by id"
        )
        return [run for (run,) in self._db.rows(sql, task, after, schedule)]
