"""Keeps Whisper in a child process, which ends when it is idle. A sound only ever passes through a pipe."""

import base64
import contextlib
import json
import os
import queue
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import platformdirs

from deskhand.task.errors import BadInput, DeskhandError

IDLE_SECONDS, LONGEST_WAIT = 60, 900
_QUIET = {"HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_XET": "1"}


def folder_for(model: str) -> Path:
    return platformdirs.user_cache_path("deskhand") / "speech" / re.sub(r"\W", "_", model)


class _Whisper:
    def __init__(self, model: str) -> None:
        self.model, self.share, self.used = model, float(folder_for(model).exists()), time.monotonic()
        self.replies, self.is_ready = queue.SimpleQueue[dict[str, str]](), False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "deskhand.service.speech.whisper_child", model],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={name: value for name, value in os.environ.items() if not name.startswith("DESKHAND_SECRET_")} | _QUIET,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            text=True,
        )
        threading.Thread(target=self._listen, name="speech", daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout, contextlib.suppress(ValueError):
            for reply in map(json.loads, self.process.stdout):
                self.used, self.share = time.monotonic(), reply.get("share", self.share)
                self.is_ready |= reply.get("share") == 1
                if "share" not in reply:
                    self.replies.put(reply)
        self.replies.put({"error": "The speech model has stopped. Try again."})

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()


class Listener:
    def __init__(self) -> None:
        self._child: _Whisper | None = None
        self._starting, self._hearing = threading.Lock(), threading.Lock()

    def prepare(self, model: str) -> float:
        """Loads the model in the background, and returns how much of it has been fetched, from 0 to 1."""
        return self._child_for(model).share

    def _child_for(self, model: str) -> _Whisper:
        with self._starting:
            if not self._child or self._child.model != model or self._child.process.poll() is not None:
                self.close()
                self._child = _Whisper(model)
            self._child.used = time.monotonic()
            return self._child

    def hear(self, model: str, sound: bytes, hints: str) -> str:
        with self._hearing:
            child = self._child_for(model)
            with contextlib.suppress(OSError, ValueError):  # if the child has ended, its last line says why
                asked = {"sound": base64.b64encode(sound).decode(), "hints": hints}
                print(json.dumps(asked), file=child.process.stdin, flush=True)
            try:
                reply = child.replies.get(timeout=LONGEST_WAIT)
            except queue.Empty:
                reply = {"error": "The speech model does not answer. Try again."}
            if "error" in reply:
                child.close()
                raise DeskhandError(reply["error"])
        if "refusal" in reply:
            raise BadInput(reply["refusal"])
        return reply["text"]

    def close_idle(self) -> None:
        with self._starting:
            child = self._child
            if child and child.is_ready and not self._hearing.locked() and time.monotonic() - child.used > IDLE_SECONDS:
                self.close()

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.close()
