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
        advance = "update schedules set due = ? where id = ? and due = ? and paused = '' and body = ? returning task"
        add = (
            "insert or ignore into runs (task, started, owner, schedule, due, version, status, body)"
            " values (?, ?, '', ?, ?, ?, ?, ?) returning id"
        )
        with self._db.writing():
            claimed = self._db.rows(advance, next_due, schedule.id, schedule.due, schedule.body)
            added = [self._db.rows(add, task, now(), schedule.id, *run) for (task,) in claimed for run in runs]
        return [rows[0][0] for rows in added if rows]
