"""Manages the X authority cookie, which a program needs to see the assistant's desktop or to send input to it."""

import contextlib
import os
import socket
import struct
import threading
from pathlib import Path

FILE = "cookie"
_BOTH = "cookies"
# python-xlib accepts only the first address family. The second still works when the machine's name changes.
_LOCAL, _ANY_HOST = 256, 65535


def write(folder: Path, number: str, cookie: bytes) -> None:
    _replace(folder / FILE, _entries(number, cookie))


class Cookies:
    """Merges the user's cookies and ours into one file, because X libraries read a single file for all displays."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self.display = ""
        self.adopt(os.environ.get("XAUTHORITY", ""))

    def adopt(self, users_file: str) -> None:
        self._users = Path(users_file or Path.home() / ".Xauthority")

    def refresh(self) -> None:
        entries = b""
        with contextlib.suppress(OSError):
            entries = self._users.read_bytes()
        with self._lock:
            if self.display:
                own = _entries(self.display.lstrip(":"), (self._folder / FILE).read_bytes()[-16:])
                entries = own + entries + own  # libxcb takes the first that fits, and python-xlib the last
            if entries:
                _replace(self._folder / _BOTH, entries)
                os.environ["XAUTHORITY"] = str(self._folder / _BOTH)


def _entries(number: str, cookie: bytes) -> bytes:
    fields = (socket.gethostname().encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie)
    body = b"".join(struct.pack(">H", len(field)) + field for field in fields)
    return b"".join(struct.pack(">H", family) + body for family in (_LOCAL, _ANY_HOST))


def _replace(file: Path, content: bytes) -> None:
    draft = file.with_suffix(".new")
    draft.touch(0o600)
    draft.write_bytes(content)
    draft.replace(file)
