"""Has a child process open a file, within limits on its size, and on the child's time and memory."""

import contextlib
import functools
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO

import msgspec
import psutil

from deskhand.papers import reading_child
from deskhand.papers.document import LARGEST_FILE, Document, Unreadable
from deskhand.papers.reading_child import ChildReply, Request

LONGEST_SILENCE = 60.0  # seconds for the text of a file, and for each scanned page
MOST_MEMORY = 1500 * 2**20
IDLE_SECONDS = 10.0  # the child ends after this, so that an idle service stays small
LOOK_EVERY = 0.05


class _Child:
    def __init__(self) -> None:
        command, pipe = [sys.executable, "-P", "-m", reading_child.__name__], subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True
        )
        self.used, self._replies = time.monotonic(), queue.SimpleQueue[bytes]()
        threading.Thread(target=self._listen, args=(self.process.stdout,), daemon=True).start()

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            while data := reading_child.receive(stream):
                self._replies.put(data)
        self._replies.put(msgspec.msgpack.encode(ChildReply(refusal="is damaged, as opening it crashed. Get it again")))

    def ask(self, request: Request) -> ChildReply:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # the listener says that it has ended
            reading_child.send(self.process.stdin, request)
        self.used = time.monotonic()
        while not (excess := self._excess()):
            with contextlib.suppress(queue.Empty):
                reply = msgspec.msgpack.decode(self._replies.get(timeout=LOOK_EVERY), type=ChildReply)
                self.used = time.monotonic()
                if reply.content or reply.refusal:
                    return reply
        self.close()
        return ChildReply(refusal=f"takes {excess} to open. Print it to a new PDF, or split it")

    def _excess(self) -> str:
        with contextlib.suppress(psutil.Error):
            if psutil.Process(self.process.pid).memory_info().rss > MOST_MEMORY:
                return f"more than {MOST_MEMORY >> 20} MB of memory"
        return f"more than {LONGEST_SILENCE:.0f} seconds" * (time.monotonic() - self.used > LONGEST_SILENCE)

    def close(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self.process.stdin.close()


class _Opener:
    """Keeps one child for all threads, as starting it takes longer than reading a file."""

    def __init__(self) -> None:
        self._lock, self._child = threading.Lock(), list[_Child]()

    def content_of(self, file: Path, page: tuple[int, float, int] | None = None) -> bytes:
        with self._lock:
            if not self._child or self._child[0].process.poll() is not None:
                self._child = [_Child()]
                threading.Thread(target=self._close_when_idle, args=self._child, daemon=True).start()
            reply = self._child[0].ask(Request(os.fsencode(file), page))
        if reply.refusal:
            raise Unreadable(f"{file.name} {reply.refusal}.")
        return reply.content

    def _close_when_idle(self, child: _Child) -> None:
        while child.process.poll() is None:
            time.sleep(1)
            with self._lock:
                if time.monotonic() - child.used > IDLE_SECONDS:
                    child.close()
        child.close()


_OPENER = _Opener()


def state_of(file: Path) -> tuple[int, int]:
    """Return what changes when the file is written. Raise Unreadable if it cannot be opened at all."""
    try:
        status = file.stat()
    except (OSError, ValueError) as error:
        raise Unreadable(f"There is no file {file}. Check its name, or give its full path.") from error
    if not file.is_file() or not os.access(file, os.R_OK):
        raise Unreadable(f"{file} is no file that I may read. Check its name and its permissions.")
    if not status.st_size:
        raise Unreadable(f"{file.name} is empty. Get it again.")
    if status.st_size > LARGEST_FILE:
        raise Unreadable(f"{file.name} is larger than {LARGEST_FILE >> 20} MB. Split it into smaller files.")
    return status.st_mtime_ns, status.st_size


def document_of(file: Path) -> Document:
    return _document_of(file.absolute(), state_of(file))


@functools.lru_cache(4)
def _document_of(file: Path, state: tuple[int, int]) -> Document:
    return msgspec.msgpack.decode(_OPENER.content_of(file), type=Document)


def picture_of(file: Path, page: int, size: int) -> bytes:
    """Return the page as a JPEG, with about this many pixels along its longer side."""
    return _OPENER.content_of(file.absolute(), (page, document_of(file).pages[page].turn, size))
