"""Runs the installed Chromium or Chrome with a persistent profile."""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from deskhand.desktop import programs
from deskhand.task.display.frame import Window
from deskhand.task.errors import Stuck

PROGRAMS = (
    "chromium",
    "google-chrome",
    "google-chrome-stable",
    "chromium-browser",
    "chrome",
    "microsoft-edge",
    "brave-browser",
)
NO_BROWSER = (
    "I found no Chromium or Chrome, other than a snap, which cannot run on my desktop. "
    "Install one, or name it with `deskhand settings browser`."
)
_FLAGS = (
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--ozone-platform=x11",
    "--disable-gpu",
    "--password-store=basic",  # the desktop's own bus has no keyring
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-breakpad",
    "--disable-sync",
    "--disable-features=Translate",
)
_PREFERENCES = {
    "session": {"restore_on_startup": 1},  # without this, session cookies are lost when the browser closes
    "browser": {"custom_chrome_frame": False},
    # The pop-ups of these features would cover the page in some runs and not in others.
    "credentials_enable_service": False,
    "autofill": {"profile_enabled": False, "credit_card_enabled": False},
    "translate": {"enabled": False},
    "download_bubble": {"partial_view_enabled": False},
}
_WITH_TABS = re.compile(r" [-–] (Chromium|Google Chrome|Microsoft\W+Edge|Brave)$")
# Chromium writes its history this long after a visit, and counts microseconds from the year 1601.
HISTORY_SECONDS = 10.5
MOST_VISITS = 500
_EPOCH = 11_644_473_600


class WindowOrigin(NamedTuple):
    """The command that opened a window, when it ran, and whether it was for a run."""

    command: tuple[str, ...]
    time: float
    for_run: bool = False


class _Visit(NamedTuple):
    id: int
    came_from: int
    time: float
    address: str
    title: str


def for_page(address: str, tabs: bool = False) -> tuple[str, ...]:
    """Build the browser command that a task stores, which has nothing specific to this computer."""
    return (PROGRAMS[0], "--new-window", address) if tabs else (PROGRAMS[0], f"--app={address}")


def page_of(command: Sequence[str]) -> tuple[str, ...] | None:
    """Convert a command that opens a browser to the form of `for_page`. Return None for any other command."""
    address = next((found[1] for word in command[1:] if (found := re.fullmatch(r"(?:--app=)?(\w+://.+)", word))), "")
    if command and Path(command[0]).name in PROGRAMS:
        return for_page(address or "about:blank", tabs=f"--app={address}" not in command)
    is_opened = address and (tuple(command) == programs.opener(address) or programs.address_in(command))
    return for_page(address, tabs=f"--app={address}" not in command) if is_opened else None


def is_snap(program: str) -> bool:
    """A snap is kept away from the assistant's profile and display. On Ubuntu, a script stands in for it."""
    file = Path(shutil.which(program) or program).resolve()
    with contextlib.suppress(OSError), file.open("rb") as opened:
        return file.name == "snap" or b"/snap/bin/" in opened.read(4096)
    return False


def usable_browser() -> str:
    return next((name for name in PROGRAMS if shutil.which(name) and not is_snap(name)), "")


class Browser:
    def __init__(self, home: Path, chosen: Callable[[], Sequence[str]]) -> None:
        """`chosen` gives the user's own command for the browser, if there is one."""
        self._profile, self._chosen = home / ".config/chromium", chosen
        self._openings: deque[float] = deque(maxlen=MOST_VISITS)  # when each page was opened

    def tidy(self) -> None:
        """Prepare the profile while the browser is closed, so it restores no old pages and finds no stale lock."""
        (default := self._profile / "Default").mkdir(parents=True, exist_ok=True)
        if not (default / "Preferences").exists():
            (default / "Preferences").write_text(json.dumps(_PREFERENCES))
        shutil.rmtree(default / "Sessions", ignore_errors=True)
        (self._profile / "SingletonLock").unlink(missing_ok=True)

    def command(self, page: Sequence[str]) -> list[str]:
        program = self._chosen() or [usable_browser()]
        if not shutil.which(program[0]):
            raise Stuck(NO_BROWSER)
        if not self._pid():
            self.tidy()
        self._openings.append(time.time())
        as_root = ["--no-sandbox", "--test-type"] if os.geteuid() == 0 else []  # it needs these to run as root
        return [*program, *_FLAGS, *as_root, f"--user-data-dir={self._profile}", *page[1:]]

    def _pid(self) -> int:
        with contextlib.suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int(str((self._profile / "SingletonLock").readlink()).rpartition("-")[2]))
            return process.pid if str(self._profile) in " ".join(process.cmdline()) else 0
        return 0

    def shows(self, window: Window) -> bool:
        return bool(window.pid) and window.pid == self._pid()

    def page_in(self, window: Window, moment: float, opening: WindowOrigin | None) -> tuple[str, ...]:
        """Return the command that opens the page which the window showed at `moment` (Unix time), or () if in doubt.

        The address comes from the browser's history, since nothing else records it.
        """
        journal = self._profile / "Default/History-journal"
        while time.time() < moment + HISTORY_SECONDS and journal.exists() and journal.stat().st_size:
            time.sleep(0.1)
        title, visits = _WITH_TABS.sub("", window.title), self._visits(moment)
        tabs, openings = title != window.title, self._openings_of(visits)
        # Another window may show another account under the same title.
        own = next((when for when in self._openings if opening and when >= opening.time), None)
        visits = [visit for visit in reversed(visits) if own is None or openings[visit.id] in (own, None)]
        for same in (str, lambda text: re.sub(r"[\W\d]+", "", text)):  # a count in the title may have changed since
            if found := [visit for visit in visits if same(title) and same(visit.title) == same(title)]:
                rivals = (other for other in found if openings[other.id] != openings[found[0].id])
                in_doubt = own is None and any(other.address != found[0].address for other in rivals)
                return () if in_doubt else for_page(found[0].address, tabs)
        return (page_of(opening.command) if opening else None) or (for_page("about:blank", tabs) if tabs else ())

    def _openings_of(self, visits: list[_Visit]) -> dict[int, float | None]:
        """Map each visit to the time when its window was opened, following links back to the window's first page."""
        found: dict[int, float | None] = {}
        before = 0.0
        for visit in visits:
            opened = [when for when in self._openings if before < when <= visit.time]
            found[visit.id] = found.get(visit.came_from) if visit.came_from or not opened else opened[-1]
            before = before if visit.came_from else visit.time
        return found

    def _visits(self, until: float) -> list[_Visit]:
        """Read the latest visits up to `until` from the browser's history, the oldest first."""
        sql = (
            "select visits.id, from_visit, visit_time / 1e6 - ?1, urls.url, urls.title from visits"
            " join urls on urls.id = visits.url where visit_time / 1e6 - ?1 <= ?2 order by 3 desc, 1 desc limit ?3"
        )
        with contextlib.suppress(OSError, sqlite3.Error), tempfile.TemporaryDirectory(dir=self._profile) as folder:
            copy = shutil.copy(self._profile / "Default/History", folder)  # the browser keeps the file locked
            with contextlib.closing(sqlite3.connect(copy)) as history:
                return [_Visit(*row) for row in history.execute(sql, (_EPOCH, until, MOST_VISITS))][::-1]
        return []
