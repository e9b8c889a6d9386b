"""What waits for the user: runs, batches that broke off, and what a lesson had to say."""

from typing import NamedTuple

from deskhand_memory.database import Connection, now


class NeedRow(NamedTuple):
    id: int
    created: str
    task: str
    run: int | None
    batch: int | None
    owner: str  # the process that is still working on the batch, or was when it died
    message: str


class Needs:
    """Runs come and go by themselves, through the database's triggers."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    def latest(self, most: int) -> list[NeedRow]:
        sql = "select id, created, task, run, batch, owner, message from needs order by id desc limit ?"
        return [NeedRow(*row) for row in self._db.rows(sql, most)]

    def keep_lesson(self, task: str, message: str) -> None:
        with self._db.writing():
            self._db.rows("delete from needs where task = ? and run is null and batch is null", task)
            self._db.rows("insert into needs (created, task, message) values (?, ?, ?)", now(), task, message)

    def keep_batch(self, batch: int, message: str, owner: str = "") -> None:
        """It takes the place of any earlier batch of the same file. Without a message, none is left."""
        same = "select id from batches where (task, file) = (select task, file from batches where id = ?)"
        add = "insert into needs (created, task, batch, owner, message) select ?, task, id, ?, ? from batches"
        with self._db.writing():
            self._db.rows(f"delete from needs where batch in ({same})", batch)
            if message:
                self._db.rows(f"{add} where id = ?", now(), owner, message, batch)

    def remove(self, need: int) -> None:
        """The rows of a batch go with it."""
        rows = "select runs.id from needs join runs on runs.batch = needs.batch where needs.id = ?1"
        with self._db.writing():
            self._db.rows(f"delete from needs where id = ?1 or run in ({rows})", need)
