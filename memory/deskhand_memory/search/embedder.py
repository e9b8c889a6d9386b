"""Sentence embeddings from a child process, whose memory is freed when it ends. PyTorch also clashes with FAISS."""

import base64
import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class NoModel(Exception):
    """The embedding model is not available. The message tells the user why."""


class Embedder:
    """Embeds texts in a child process, which starts at the first `embed` and keeps the model loaded until `close`."""

    def __init__(
        self, model: str, tell: Callable[[str], None] = lambda message: None, stop: threading.Event | None = None
    ) -> None:
        self.model, self.tell, self.stop = model, tell, stop or threading.Event()
        self._child: subprocess.Popen[str] | None = None
        self._replies: queue.SimpleQueue[dict[str, str]] = queue.SimpleQueue()
        self._failure = ""

    @property
    def is_warm(self) -> bool:
        return self._child is not None and self._child.poll() is None and not self._failure

    def embed(self, texts: list[str]) -> Vectors:
        """Return one unit vector for each text, as the rows of an array."""
        self._child = self._child or self._start()
        with contextlib.suppress(OSError):  # if the child has ended, its last line says why
            print(json.dumps(texts), file=self._child.stdin, flush=True)
        while not self._failure:
            try:
                reply = self._replies.get(timeout=0.1)
            except queue.Empty:
                reply = {"error": "it was stopped"} if self.stop.is_set() else {}
            if "vectors" in reply:
                return np.frombuffer(base64.b64decode(reply["vectors"]), np.float32).reshape(len(texts), -1)
            if "message" in reply:
                self.tell(reply["message"])
            self._failure = reply.get("error", "")
        raise NoModel(self._failure)

    def _start(self) -> "subprocess.Popen[str]":
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "deskhand_memory.search.embedding_child", self.model],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if not name.startswith("DESKHAND_SECRET_")},
            start_new_session=True,  # Ctrl+C is for the parent, which ends it
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            text=True,
        )

        def listen() -> None:
            assert child.stdout
            with child.stdout, contextlib.suppress(ValueError):
                for line in child.stdout:
                    self._replies.put(json.loads(line))
            self._replies.put({"error": "its process ended"})

        threading.Thread(target=listen, daemon=True).start()
        return child

    def close(self) -> None:
        if self._child and self._child.stdin:
            self._child.kill()
            self._child.wait()
            with contextlib.suppress(OSError):
                self._child.stdin.close()
