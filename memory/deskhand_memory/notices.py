"""What the user was told about runs that nobody was watching."""

from typing import NamedTuple

from deskhand_memory.database import Connection, now

MOST_KEPT = 500


class Notice(NamedTuple):
    id: int
    created: str
    kind: str
    message: str
    run: int  # 0 if it is about Deskhand itself
    task: str
    seen: bool


class Notices:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, kind: str, message: str, run: int) -> Notice | None:
        """Add a notice and return it, or return None if its run was deleted meanwhile."""
        add = (
            "insert into notices (created, kind, message, run) select ?1, ?2, ?3, nullif(?4, 0)"
            " where ?4 = 0 or exists (select 1 from runs where id = ?4) returning id"
        )
        with self._db.writing():
            if not (added := self._db.rows(add, now(), kind, message, run)):
                return None
            self._db.rows("delete from notices where id <= ?", added[0][0] - MOST_KEPT)
            return self.latest(1)[0]

    def latest(self, most: int) -> list[Notice]:
        sql = (
            "select n.id, created, kind, message, coalesce(run, 0), coalesce(task, ''), seen"
            " from notices n left join runs r on r.id = n.run order by n.id desc limit ?"
        )
        return [Notice(*row)._replace(seen=bool(row[-1])) for row in self._db.rows(sql, most)]

    def mark_seen(self, up_to: int) -> None:
        with self._db.writing():
            self._db.rows("update notices set seen = 1 where id <= ? and seen = 0", up_to)

    def delete_about(self, run: int) -> None:
        with self._db.writing():
            self._db.rows("delete from notices where run = ?", run)
