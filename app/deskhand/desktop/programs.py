"""Starts programs, and finds out how a running one was started."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from urllib.parse import urlsplit

import psutil

from deskhand.desktop.documents import bare_name_in, document_of, last_opened_by, names_file
from deskhand.task.display.frame import Window
from deskhand.task.errors import Stuck
from deskhand.task.model.tasks import Launch
from deskhand_resources import vocabulary

_LIKE_A_KEY = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])\w{20,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-")
_CREDENTIAL = re.compile(r"(?:token|key|secret|pass|pwd|auth|sess|sid|sig|code)\w*=", re.IGNORECASE)
_OFFICE_FILE = re.compile(r"\.(?:xls[xmb]?|doc[xm]?|ppt[xm]?|csv|rtf|od[stp])$", re.IGNORECASE)
# Edge and Chrome start with these at log-in, and Office when another program asks for it.
_WITHOUT_A_WINDOW = ("--no-startup-window", "--win-session-start", "/dde", "-Embedding")


class UsersPrograms:
    """`Launcher` methods for the user's own desktop, where a run uses the existing windows and closes none."""

    def origin(self, window: Window, moment: float) -> Launch:
        return how_started(window.pid, window.title)

    def opened_by_user(self, window: Window) -> Launch:
        return Launch()

    def opens_afresh(self, command: Sequence[str]) -> bool:
        return False

    def why_no_lesson(self) -> str:
        return ""

    def claim(self, window: Window, for_run: bool) -> None:
        return None

    def keep_only(self, windows: set[int]) -> None:
        return None


def start(command: Sequence[str], folder: str, environment: Mapping[str, str]) -> None:
    private = ("DESKHAND_SECRET_", "DESKHAND_MODEL_KEY", "DESKHAND_TOKEN")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(private)}
    if not shutil.which(command[0]) and (address := address_in(command)):  # it was taught with another browser
        command = opener(address)
    try:
        subprocess.Popen(
            command,
            cwd=folder if folder and Path(folder).is_dir() else None,
            env=inherited | dict(environment),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl+C on the run must not close the user's application
        )
    except OSError as error:
        raise Stuck(f"I could not start {command[0]}: {error.strerror}. Open it yourself, and try again.") from error


def how_started(pid: int, title: str = "") -> Launch:
    """Return the command that started the process, or an empty `Launch` if the system does not tell.

    The command includes the document that the title names, even if that was opened later.
    """
    if pid:
        with contextlib.suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            command, folder = tuple(word for word in _launcher_of(process).cmdline() if word), process.cwd()
            command = without_stale_words(command, title)
            is_given = any(Path(word).name in title and Path(folder, word).is_file() for word in command[1:])
            is_browser = command and vocabulary("browsers").search(Path(command[0]).name)
            document = "" if is_given or is_browser else document_of(process, title)
            if not document and len(command) == 1 and not is_browser:
                document = last_opened_by(process)
            if command and document:
                others = [word for word in command[1:] if Path(word).suffix != Path(document).suffix]
                command = (command[0], *others, document)
            return Launch(command, folder)
    return Launch()


def without_stale_words(command: tuple[str, ...], title: str) -> tuple[str, ...]:
    """One process has all of a program's windows, and its command line is that of the first, or of none."""

    def is_stale(word: str) -> bool:
        is_another = _OFFICE_FILE.search(word) and bare_name_in(title) and not names_file(title, Path(word))
        return bool(is_another) or word in _WITHOUT_A_WINDOW

    return (*command[:1], *(word for word in command[1:] if not is_stale(word)))


def with_page(launch: Launch, page: str) -> Launch:
    """Return how to open the page, for a browser that was started without one. A secret in its address is left out."""
    command, address = launch.command, urlsplit(page)
    if not page or not command or address_in(command) or not vocabulary("browsers").search(Path(command[0]).name):
        return launch
    if _LIKE_A_KEY.search(address.path):
        return launch

    def harmless(query: str) -> str:
        return "&".join(pair for pair in query.split("&") if not (_LIKE_A_KEY.search(pair) or _CREDENTIAL.search(pair)))

    host = address.netloc.rpartition("@")[2]
    page = address._replace(netloc=host, query=harmless(address.query), fragment=harmless(address.fragment)).geturl()
    return Launch((*(word for word in command if word != "about:blank"), page), launch.folder)


def _launcher_of(process: psutil.Process) -> psutil.Process:
    """A program may need the launcher from its own folder, which sets it up, or starts it anew when it asks."""
    with contextlib.suppress(psutil.Error, OSError):
        parent = process.parent()
        if parent and Path(parent.exe()).parent == Path(process.exe()).parent:
            is_in_a_shared_folder = Path(process.exe()).parent.name in ("bin", "System32")
            if not is_in_a_shared_folder and parent.cmdline()[1:] == process.cmdline()[1:]:
                return parent
    return process


def split_command(line: str, on_windows: bool = sys.platform == "win32") -> tuple[str, ...]:
    """Split a command as this system's shell would. On Windows a backslash is part of a path, and escapes nothing."""
    if shutil.which(line):  # a path with spaces needs no quotes
        return (line,)
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if on_windows:
        words.escape, words.quotes = "", '"'
    return tuple(words)


def address_in(command: Sequence[str]) -> str:
    """Return the web address that a command opens in any browser on any system, or ""."""
    program = PureWindowsPath(command[0]).stem if command else ""
    if program not in ("xdg-open", "open", "rundll32") and not vocabulary("browsers").search(program):
        return ""
    return next((found[1] for word in command[1:] if (found := re.fullmatch(r"(?:--app=)?(https?://.+)", word))), "")


def opener(address: str) -> tuple[str, ...]:
    """The command that opens a web address in the user's browser."""
    if sys.platform == "win32":
        return "rundll32", "url.dll,FileProtocolHandler", address
    return "open" if sys.platform == "darwin" else "xdg-open", address
