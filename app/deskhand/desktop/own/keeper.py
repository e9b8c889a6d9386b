"""The parent of every process on the assistant's desktop. It ends them all when the service ends, even if it is killed.

Its arguments are the desktop's folder and size. It prints one JSON line when the desktop is up or has failed, and then
starts a program for each JSON line that it reads, until its input closes or the X server dies.
"""

import contextlib
import ctypes
import fcntl
import json
import os
import random
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil

from deskhand.desktop.atspi import enabling
from deskhand.desktop.own import authority
from deskhand_resources import path_of

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
# This gives a browser time to write its cookies, and an editor its recovery file.
GRACE_SECONDS = 6.0
DISPLAYS = 1000, 59_000  # far above those of log-ins and of SSH; clients add 6000 for a port
_prctl = ctypes.CDLL(None).prctl


class Keeper:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._started: dict[int, subprocess.Popen[bytes]] = {}
        self._programs: dict[int, int] = {}  # maps each process id to the signal that ends it cleanly
        self._server = self._manager = self._bus = 0

    def open(self, size: str, runtime: str) -> str:
        os.environ.update(XDG_RUNTIME_DIR=runtime, XAUTHORITY=str(self._folder / authority.FILE))
        cookie = os.urandom(16)
        authority.write(self._folder, "0", cookie)  # the server ignores the display number, which is not known yet
        options = ["-auth", os.environ["XAUTHORITY"], "-noreset", "-nolisten", "tcp", "-s", "0", "-dpi", "96"]
        self._server, number = self._announcing(
            ["Xvfb", f":{free_display()}", *options, "-screen", "0", f"{size}x24", "-displayfd", "{}"]
        )
        authority.write(self._folder, number, cookie)
        os.environ["DISPLAY"] = f":{number}"
        bus = ["dbus-daemon", "--session", "--nofork", f"--address=unix:path={runtime}/bus", "--print-address={}"]
        self._bus, os.environ["DBUS_SESSION_BUS_ADDRESS"] = self._announcing(bus)
        enabling.start_bus()  # without at-spi2-core there is no bus, and only pixels are used
        self._start_manager()
        return os.environ["DISPLAY"]

    def _announcing(self, command: Sequence[str]) -> tuple[int, str]:
        """Start a server that writes its address to a file descriptor when ready. Return its pid and that address."""
        reading, writing = os.pipe()
        words = [*command[:-1], command[-1].format(writing)]
        pid = self._start(words, pass_fds=[writing], preexec_fn=_end_with_parent)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            if not (address := pipe.readline().strip()):
                raise OSError(0, f"{command[0]} ended at once")
        return pid, address

    def _start_manager(self) -> None:
        rules = path_of("openbox.xml")
        self._manager = self._start(["openbox", "--sm-disable", "--config-file", str(rules)])

    def _start(self, command: Sequence[str], **options: Any) -> int:
        nothing = subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, **options)
        self._started[process.pid] = process
        return process.pid

    def keep(self) -> None:
        woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wake)
        for number in (signal.SIGCHLD, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        unread = b""
        while not {self._server, self._bus} & (ended := self._reap()):
            if self._manager in ended:
                time.sleep(0.2)
                self._start_manager()
            ready = select.select([0, woken], [], [])[0]
            if woken in ready and signal.SIGTERM in os.read(woken, 512):
                return
            if 0 in ready:
                if not (chunk := os.read(0, 65536)):
                    return
                *lines, unread = (unread + chunk).split(b"\n")
                for command, folder, ends_by in map(json.loads, lines):
                    with contextlib.suppress(OSError, ValueError):  # the caller notices that no window appears
                        self._programs[self._start(command, cwd=folder, start_new_session=True)] = ends_by

    def _reap(self) -> set[int]:
        ended = set()
        with contextlib.suppress(ChildProcessError):
            while pid := os.waitpid(-1, os.WNOHANG)[0]:
                ended.add(pid)
                self._programs.pop(pid, None)
                if process := self._started.pop(pid, None):
                    process.returncode = 0
        return ended

    def close(self) -> None:
        """End all processes. Applications go first, because they need the X server to exit cleanly."""
        self._end([child for child in psutil.Process().children() if child.pid in self._programs], GRACE_SECONDS)
        self._end(psutil.Process().children(), 2, signal.SIGTERM)
        while left := psutil.Process().children(recursive=True):
            self._end(left, 1, signal.SIGKILL)

    def _end(self, processes: list[psutil.Process], patience: float, number: int = 0) -> None:
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.send_signal(number or self._programs[process.pid])
        deadline = time.monotonic() + patience
        while any(process.is_running() for process in processes) and time.monotonic() < deadline:
            time.sleep(0.02)
            self._reap()


def free_display() -> int:
    """Left to itself, Xvfb takes the lowest number that nobody listens on just now, which may be the user's."""
    while True:
        number = random.randrange(*DISPLAYS)
        if not any(map(os.path.lexists, (f"/tmp/.X{number}-lock", f"/tmp/.X11-unix/X{number}"))):
            return number


def _end_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _say(**reply: str) -> None:
    with contextlib.suppress(BrokenPipeError):
        os.write(1, json.dumps(reply).encode() + b"\n")


def main(folder: Path, size: str) -> None:
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # so that a program which detaches itself is still ours to end
    keeper = Keeper(folder)
    with (folder / "keeper.lock").open("w") as lock, contextlib.ExitStack() as afterwards:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the previous keeper's programs may still hold their profiles
        afterwards.callback(shutil.rmtree, runtime := tempfile.mkdtemp(prefix="deskhand-"), ignore_errors=True)
        afterwards.callback(keeper.close)
        try:
            _say(display=keeper.open(size, runtime))
        except OSError as error:
            _say(error=f"{error.filename} is missing" if error.filename else str(error.strerror))
        else:
            keeper.keep()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
