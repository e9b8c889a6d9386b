"""Runs a function in a process of its own, and exchanges objects with it.

Reading a tree takes thousands of foreign calls, and an input hook must answer at once. Beside a busy Python thread,
each of those would wait for the interpreter's lock.
"""

import contextlib
import ctypes
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

PER_MONITOR = 2


class HelperLine:
    """Both ends are Deskhand's own, and no other process can write to the pipes."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing, self._sending = incoming, outgoing, threading.Lock()

    def send(self, message: object) -> None:
        with self._sending:
            self._outgoing.write(pickle.dumps(message))
            self._outgoing.flush()

    def receive(self) -> Any:
        """Raises EOFError once the other end has gone."""
        try:
            return pickle.load(self._incoming)
        except (OSError, ValueError, pickle.UnpicklingError) as error:
            raise EOFError from error


class HelperProcess(HelperLine):
    def __init__(self, work: Callable[..., object], *arguments: object) -> None:
        """`work` gets its end of the line, and the arguments. It runs on the helper's main thread."""
        others = {name: value for name, value in os.environ.items() if not name.startswith("DESKHAND_")}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=others,
            start_new_session=True,  # Ctrl+C ends a lesson, whose last input must still be heard
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdout and self._process.stdin
        super().__init__(self._process.stdout, self._process.stdin)
        self.send(sys.path)
        self.send((work, arguments))

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._outgoing.close()


def _main() -> None:
    line, sys.stdout = HelperLine(sys.stdin.buffer, sys.stdout.buffer), sys.stderr
    sys.path[:] = line.receive()
    if sys.platform == "win32":
        # Otherwise Windows scales each place that it tells this process by the monitor's zoom.
        ctypes.WinDLL("shcore").SetProcessDpiAwareness(PER_MONITOR)
    work, arguments = line.receive()
    work(line, *arguments)


if __name__ == "__main__":
    _main()
