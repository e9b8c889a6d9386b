"""Facts, notes, and what is worth recalling of tasks and runs, with a search by their words."""

import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from deskhand_memory.database import Connection

Kind = Literal["task", "run", "reading", "row", "fact", "note"]
# Ranking skips a word that is in this many memories or more, because it would take long and the word says little.
COMMON = 2000
MOST_WORDS = 12


class Memory(NamedTuple):
    kind: Kind
    subject: str  # what a fact is about, or the name of a value that was read
    value: str
    text: str  # what is shown, and searched by words
    created: str
    task: str | None = None
    run: int | None = None
    meaning: str = ""  # the text to embed, if not `text`; the readings of one series share it


_FIELDS = "m.kind, m.subject, m.value, m.text, m.created, m.task, m.run, g.text"
_SELECT = f"select {_FIELDS} from memories m join meanings g on g.id = m.meaning"


class Memories:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, memories: Iterable[Memory]) -> None:
        with self._db.writing():
            self._insert(memories)

    def replace(self, kind: Kind, subject: str, memories: Iterable[Memory] = ()) -> None:
        """Replace all memories of this kind and subject with the given ones."""
        with self._db.writing():
            self._db.rows("delete from memories where kind = ? and subject = ?", kind, subject)
            self._insert(memories)

    def add_for_runs(self, memories: dict[int, list[Memory]]) -> None:
        """Add each run's memories only once, even if two processes try at the same time."""
        claim = "update runs set remembered = 1 where id = ? and remembered = 0 returning id"
        with self._db.writing():
            self._insert(memory for run, some in memories.items() if self._db.rows(claim, run) for memory in some)

    def _insert(self, memories: Iterable[Memory]) -> None:
        for memory in memories:
            meaning = memory.meaning or memory.text
            self._db.rows("insert or ignore into meanings (text) values (?)", meaning)
            self._db.rows(
                "insert into memories (kind, subject, value, text, created, task, run, meaning)"
                " values (?, ?, ?, ?, ?, ?, ?, (select id from meanings where text = ?))",
                *memory[:-1],
                meaning,
            )

    def of_kind(self, kind: Kind) -> list[Memory]:
        return self._found("where m.kind = ? order by m.id", kind)

    def series(self, meaning: str, first_day: str = "", last_day: str = "9", most: int = 1) -> list[Memory]:
        """Return the memories with this meaning between two ISO dates, inclusive, the newest first."""
        where = "where g.text = ? and m.created >= ? and m.created < ? || 'U' order by m.created desc, m.id desc"
        return self._found(f"{where} limit ?", meaning, first_day, last_day, most)

    def newest_meaning(self, meaning: int) -> Memory | None:
        return next(iter(self._found("where m.meaning = ? order by m.created desc, m.id desc limit 1", meaning)), None)

    def by_words(self, words: Iterable[str], kinds: Collection[Kind], most: int) -> list[list[Memory]]:
        """Return up to two rankings: the newest memories with all the words, and the best matches for a rare word."""
        plain = (" ".join(re.findall(r"[^\W_]+", word)) for word in words)
        terms = [f'"{word}"' for word in dict.fromkeys(plain) if word][:MOST_WORDS]
        count = "select count(*) from (select 1 from words where words match ? limit ?)"
        counts = {term: self._db.rows(count, term, COMMON)[0][0] for term in terms}
        known = [term for term in terms if counts[term]]
        rare = [term for term in known if counts[term] < COMMON]
        sql = (
            f"select {_FIELDS} from words cross join memories m on m.id = words.rowid"
            " cross join meanings g on g.id = m.meaning"
            f" where words match ? and m.kind in ({', '.join('?' * len(kinds))}) order by {{}} limit ?"
        )
        queries = ((" AND ".join(known), "words.rowid desc"), (" OR ".join(rare), "words.rank"))
        return [
            [Memory(*row) for row in self._db.rows(sql.format(order), query, *kinds, most)]
            for query, order in queries
            if query
        ]

    def _found(self, condition: str, *arguments: object) -> list[Memory]:
        return [Memory(*row) for row in self._db.rows(f"{_SELECT} {condition}", *arguments)]
