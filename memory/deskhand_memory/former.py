"""Gives access to rows whose JSON an earlier release wrote, so that the caller can upgrade them in one transaction."""

from deskhand_memory.database import Connection


class Former:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def exist(self) -> bool:
        return bool(self._db.rows("select 1 from tasks where body = '' and former_body != '' limit 1"))

    def tasks(self) -> list[tuple[str, int, str, int]]:
        """Return the name, version, old body and format of each task version that has not been upgraded yet."""
        waiting = "body = '' and former_body != ''"
        return self._db.rows(
            f"select name, version, former_body, former_format from tasks where {waiting} order by version"
        )

    def replace_task(self, name: str, version: int, body: str) -> None:
        self._db.rows("update tasks set body = ? where name = ? and version = ?", body, name, version)

    def stuck_runs(self, name: str, version: int) -> list[tuple[int, str]]:
        return self._db.rows(
            "select id, body from runs where task = ? and version = ? and status = 'stuck'", name, version
        )

    def replace_run(self, number: int, body: str) -> None:
        self._db.rows("update runs set body = ? where id = ?", body, number)

    def replace_digest(self, old: str, new: str) -> None:
        """A schedule's approval is a task's digest, and so is a run's note of the tasks that it called."""
        self._db.rows("update schedules set body = replace(body, ?, ?)", f'"approved":"{old}"', f'"approved":"{new}"')
        called = f'"called":"{old}"', f'"called":"{new}"'
        self._db.rows("update runs set body = replace(body, ?1, ?2) where instr(body, ?1)", *called)
