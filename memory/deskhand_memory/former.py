"""Gives access to rows whose JSON an earlier release wrote, so that the caller can upgrade them in one transaction."""

from deskhand_memory.database import Connection


class Former:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def exist(self) -> bool:
        return bool(self._db.rows("select 1 from tasks where body = '' and former_body != '' limit 1"))

    def tasks(self) -> list[tuple[str, int, str]]:
        """Return the name, version and old body of each task version that has not been upgraded yet."""
        return self._db.rows("select name, version, former_body from tasks where body = '' and former_body != ''")

    def replace_task(self, name: str, version: int, body: str) -> None:
        self._db.rows("update tasks set body = ? where name = ? and version = ?", body, name, version)

    def stuck_runs(self, name: str, version: int) -> list[tuple[int, str]]:
        return self._db.rows(
            "select id, body from runs where task = ? and version = ? and status = 'stuck'", name, version
        )

    def replace_run(self, number: int, body: str) -> None:
        self._db.rows("update runs set body = ? where id = ?", body, number)

    def replace_approval(self, old: str, new: str) -> None:
        self._db.rows("update schedules set body = replace(body, ?, ?)", f'"approved":"{old}"', f'"approved":"{new}"')
