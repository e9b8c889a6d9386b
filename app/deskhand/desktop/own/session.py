"""Keeps the assistant's desktop running for as long as the service does."""

import contextlib
import json
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import Xlib.display
import Xlib.error

from deskhand.desktop.own import authority, browser
from deskhand.desktop.own.home import Home, confined
from deskhand.task.errors import BadInput, DesktopError

RESTARTING = "The assistant's desktop has closed, and is starting again. Try again."
START_SECONDS = 30.0
LONGEST_REST = 30.0  # between two tries to start it
BACKGROUND = 0x171B34
LONGEST_CLIPBOARD = 100_000


class Typed:
    """Text that a person forwarded, and when its keys were pressed."""

    def __init__(self, text: str) -> None:
        self.unheard, self.start, self.end = deque(text), time.monotonic(), float("inf")


class Session:
    def __init__(
        self,
        folder: Path,
        home: Home,
        size: str,
        chosen_browser: Callable[[], Sequence[str]],
        changed: Callable[[], None],
    ) -> None:
        self.folder, self.home, self.size, self._changed = folder, home, size, changed
        self.cookies = authority.Cookies(folder)
        self.browser = browser.Browser(home.folder, chosen_browser)
        self.problem = ""
        self.typed: deque[Typed] = deque(maxlen=256)
        self._keeper: subprocess.Popen[str] | None = None
        self._state, self._closed = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="desktop", daemon=True)

    def open(self) -> None:
        self._thread.start()

    @property
    def display(self) -> str:
        """The display's name, or "" while the desktop is not running."""
        return self.cookies.display

    def ready(self) -> str:
        """Wait until this process can connect to the display, and return its name."""
        deadline = time.monotonic() + START_SECONDS
        while not self._closed.is_set() and time.monotonic() < deadline:
            with self._state:
                self._state.wait_for(lambda: self.display or self.problem, 0.5)
                if self.problem:
                    raise DesktopError(self.problem)
                display = self.display
            # A server that has just died is not known to be gone until its keeper has tidied up.
            if display and self._is_managed(display):
                return display
            time.sleep(0.05)
        raise DesktopError("The assistant's desktop does not answer. Restart it with `deskhand serve --stop`.")

    def _is_managed(self, display: str) -> bool:
        with contextlib.suppress(Xlib.error.DisplayError, Xlib.error.ConnectionClosedError, OSError):
            self.cookies.refresh()
            with contextlib.closing(Xlib.display.Display(f"unix/{display}")) as server:
                root, mark = server.screen().root, server.get_atom("_DESKHAND_DESKTOP")
                # Another X server may have been given the number since.
                ours = getattr(root.get_full_property(mark, 0), "value", b"") == bytes(self.folder)
                return ours and bool(root.get_full_property(server.get_atom("_NET_SUPPORTING_WM_CHECK"), 0))
        return False

    def _supervise(self) -> None:
        rest = 0.0
        while not self._closed.wait(rest):
            started, problem = time.monotonic(), ""
            try:
                self._keep()
            except (OSError, ValueError, Xlib.error.DisplayError, Xlib.error.ConnectionClosedError) as error:
                problem = (
                    f"The assistant's desktop does not start ({error}). It needs the system packages xvfb, openbox and "
                    "dbus. Install them, or work on your own screen with --here."
                )
            self._announce("", problem)
            rest = min(2 * rest + 0.1, LONGEST_REST) if time.monotonic() - started < 5 else 0.0

    def _keep(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.home.furnish()
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "deskhand.desktop.own.keeper", str(self.folder), self.size],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self.home.environment(),
            cwd=self.home.folder,
            start_new_session=True,
            text=True,
        ) as keeper:
            assert keeper.stdout
            self._keeper = keeper
            reply = json.loads(keeper.stdout.readline() or '{"error": "its process ended"}')
            if "error" in reply:
                raise OSError(reply["error"])
            self.browser.tidy()
            self._announce(reply["display"], "")
            self._mark(reply["display"])
            if not self._closed.is_set():
                keeper.stdout.read()

    def _mark(self, display: str) -> None:
        self.cookies.refresh()
        with contextlib.closing(Xlib.display.Display(f"unix/{display}")) as server:
            root = server.screen().root
            root.change_attributes(background_pixel=BACKGROUND)
            root.clear_area()
            root.change_property(server.get_atom("_DESKHAND_DESKTOP"), server.get_atom("STRING"), 8, bytes(self.folder))
            server.sync()

    def _announce(self, display: str, problem: str) -> None:
        with self._state:
            self.cookies.display, self.problem = display, problem
            self._state.notify_all()
        self._changed()

    def start(self, command: Sequence[str], folder: str = "") -> None:
        if (page := browser.page_of(command)) and self._is_our_firefox(command):
            words, page = [*confined(command[:1]), "--new-window", page[-1]], None
        else:
            words = self.browser.command(page) if page else confined(command)
        ends_by = signal.SIGHUP if page else signal.SIGTERM  # at SIGTERM Chromium drops its newest cookies
        line = json.dumps([words, folder if folder and Path(folder).is_dir() else str(self.home.shared), ends_by])
        try:
            assert self._keeper
            with self._state:
                print(line, file=self._keeper.stdin, flush=True)
        except (OSError, ValueError) as error:
            raise DesktopError(RESTARTING) from error

    def _is_our_firefox(self, command: Sequence[str]) -> bool:
        """Once Firefox has been used on this desktop, its profile has the sign-ins for its pages."""
        profiles = (self.home.folder / place for place in (".mozilla", ".config/mozilla"))
        return Path(command[0]).name.startswith("firefox") and any(map(Path.is_dir, profiles))

    def clipboard(self) -> str:
        text = self._xclip("-out", stdout=subprocess.PIPE).decode(errors="replace")
        return _checked(text)

    def set_clipboard(self, text: str) -> None:
        self._xclip("-in", _checked(text).encode(errors="replace"))  # xclip stays running until the X server ends

    def _xclip(self, way: str, content: bytes = b"", stdout: int = subprocess.DEVNULL) -> bytes:
        env = self.home.environment() | {"DISPLAY": self.ready(), "XAUTHORITY": str(self.folder / authority.FILE)}
        command = ["xclip", "-selection", "clipboard", way]
        try:
            done = subprocess.run(command, input=content, stdout=stdout, stderr=subprocess.DEVNULL, env=env, timeout=5)
        except FileNotFoundError as error:
            raise DesktopError("The clipboard needs the system package xclip. Install it.") from error
        except subprocess.TimeoutExpired as error:
            raise DesktopError("The program that holds the clipboard does not answer. Try again.") from error
        return done.stdout or b""

    def close(self) -> None:
        self._closed.set()
        if self._keeper and self._keeper.stdin:
            with contextlib.suppress(OSError):
                self._keeper.stdin.close()
        if self._thread.ident:
            self._thread.join(START_SECONDS)


def _checked(text: str) -> str:
    if len(text) > LONGEST_CLIPBOARD:
        raise BadInput(f"That is more than {LONGEST_CLIPBOARD} characters. Pass it as a file in the shared folder.")
    return text
