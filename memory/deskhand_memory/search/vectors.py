"""The FAISS index. It is derived from the vectors in the database, and rebuilt when it is missing, stale or damaged."""

import contextlib
import os
import struct
import zlib
from collections.abc import Callable
from typing import BinaryIO

import faiss
import numpy as np

from deskhand_memory.database import INDEX_FILE, Connection
from deskhand_memory.search.embedder import Embedder, Vectors

EMBEDDED_AT_ONCE = 256
READ_AT_ONCE = 5000
# With fewer new vectors than this, reading them from the database again is quicker than writing the index file.
WORTH_SAVING = 500
_HEADER = struct.Struct("<qqI")  # the epoch, the last meaning in it, and a checksum of these and the rest


class VectorIndex:
    def __init__(self, db: Connection, embedder: Embedder, progress: Callable[[int, int], None]) -> None:
        self._db, self._embedder, self._progress = db, embedder, progress
        self._file = db.folder / INDEX_FILE
        self._index: faiss.Index | None = None
        self._epoch: int | None = None
        self._last = 0

    def nearest(self, vector: Vectors, most: int) -> list[tuple[int, float]]:
        """Return the ids of the nearest meanings with their cosines, the nearest first."""
        self.embed_new()
        self._catch_up()
        if self._index is None:
            return []
        scores, ids = self._index.search(vector[None], most)
        return [(found, score) for found, score in zip(ids[0].tolist(), scores[0].tolist(), strict=True) if found >= 0]

    def embed_new(self) -> None:
        """Embed the meanings that have no vector, in order of id, so that an index only ever lacks the last ones."""
        db = self._db
        if db.rows("select model from embedding")[0][0] != self._embedder.model:
            with db.writing():
                db.rows("update meanings set vector = null where vector is not null")
                db.rows("update embedding set model = ?, epoch = random()", self._embedder.model)
        done, total = 0, db.rows("select count(*) from meanings where vector is null")[0][0]
        while new := db.rows(
            "select id, text from meanings where vector is null order by id limit ?", EMBEDDED_AT_ONCE
        ):
            vectors = self._embedder.embed([text for _, text in new])
            with db.writing():
                for (meaning, _), vector in zip(new, vectors, strict=True):
                    db.rows("update meanings set vector = ? where id = ?", vector.tobytes(), meaning)
            if total > EMBEDDED_AT_ONCE:
                self._progress(done := done + len(new), total)

    def _current_epoch(self) -> int:
        return int(self._db.rows("select epoch from embedding")[0][0])

    def _catch_up(self) -> None:
        rebuilt = False
        if (epoch := self._current_epoch()) != self._epoch:
            self._index, self._epoch, self._last = None, epoch, 0
            rebuilt = not self._load()
        added = 0
        sql = "select id, vector from meanings where id > ? and vector is not null order by id limit ?"
        while rows := self._db.rows(sql, self._last, READ_AT_ONCE):
            vectors = np.frombuffer(b"".join(vector for _, vector in rows), np.float32).reshape(len(rows), -1)
            if self._index is None:
                self._index = faiss.index_factory(vectors.shape[1], "IDMap,Flat", faiss.METRIC_INNER_PRODUCT)
            self._index.add_with_ids(vectors, np.array([meaning for meaning, _ in rows], np.int64))
            self._last, added = rows[-1][0], added + len(rows)
        if added >= (1 if rebuilt else WORTH_SAVING):
            with contextlib.suppress(OSError):  # the index can be rebuilt
                self._save()

    def _load(self) -> bool:
        """Load the saved index if it is current. FAISS does not validate its input, so the checksum comes first."""
        try:
            with self._file.open("rb") as file:
                epoch, last, checksum = _HEADER.unpack(file.read(_HEADER.size))
                newest = self._db.rows("select coalesce(max(id), 0) from meanings")[0][0]
                if epoch != self._epoch or last > newest or _checksum(epoch, last, file) != checksum:
                    return False
                file.seek(_HEADER.size)
                self._index, self._last = faiss.read_index(faiss.PyCallbackIOReader(file.read)), last
        except (OSError, struct.error, RuntimeError):
            return False
        return True

    def _save(self) -> None:
        assert self._epoch is not None
        draft = self._file.with_suffix(".index-new")
        with self._db.index_lock():
            if self._current_epoch() != self._epoch:  # saving now would bring back what was just deleted
                return
            with open(draft, "w+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.seek(_HEADER.size)
                faiss.write_index(self._index, faiss.PyCallbackIOWriter(file.write))
                file.seek(_HEADER.size)
                checksum = _checksum(self._epoch, self._last, file)
                file.seek(0)
                file.write(_HEADER.pack(self._epoch, self._last, checksum))
            draft.replace(self._file)


def _checksum(epoch: int, last: int, file: BinaryIO) -> int:
    checksum = zlib.crc32(_HEADER.pack(epoch, last, 0))
    while block := file.read(2**20):
        checksum = zlib.crc32(block, checksum)
    return checksum
