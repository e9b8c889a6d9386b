"""Lends the embedding model to requests."""

import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskhand_memory.embedder import Embedder


class Embedders:
    """Lends out embedders. With `keep`, one stays loaded between requests, because loading takes seconds."""

    def __init__(self, keep: bool = False) -> None:
        self._keep, self._lock = keep, threading.Lock()
        self._spare: Embedder | None = None

    def borrow(self, model: str) -> "Embedder":
        from deskhand_memory.embedder import Embedder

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
                self._spare = embedder
                return
        embedder.close()

    def close(self) -> None:
        self._keep = False
        if self._spare:
            self._spare.close()
