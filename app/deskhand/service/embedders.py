"""Lends the embedding model to requests."""

import threading
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskhand_memory.search.embedder import Embedder


IDLE_SECONDS = 5.0


class Embedders:
    """Lends out embedders. With `keep`, one stays loaded between requests until `close_idle` finds it unused."""

    def __init__(self, keep: bool = False) -> None:
        self._keep, self._lock = keep, threading.Lock()
        self._spare: Embedder | None = None
        self._used_at = 0.0

    def borrow(self, model: str) -> "Embedder":
        from deskhand_memory.search.embedder import Embedder

        with self._lock:
            spare, self._spare = self._spare, None
        if spare and spare.model == model and spare.is_warm:
            return spare
        if spare:
            spare.close()
        return Embedder(model)

    def give_back(self, embedder: "Embedder") -> None:
        with self._lock:
            if self._keep and embedder.is_warm and not self._spare:
                self._spare, self._used_at = embedder, time.monotonic()
                return
        embedder.close()

    def close_idle(self) -> None:
        with self._lock:
            if self._spare and time.monotonic() - self._used_at > IDLE_SECONDS:
                self._spare.close()
                self._spare = None

    def close(self) -> None:
        self._keep = False
        if self._spare:
            self._spare.close()
