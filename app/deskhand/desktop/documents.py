"""Finds the file that a window shows, so that a task can open it again."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import ParseError

import psutil
from defusedxml import ElementTree

from deskhand.task.display.frame import Window
from deskhand_resources import vocabulary

SHARED_LINK = "Shared"
MOST_SHARED = 5000


def document_in(window: Window) -> Path | None:
    """Return the file that the window's title names, if its program was given that file or has it open."""
    if not window.pid or vocabulary("browsers").search(window.app):
        return None
    with contextlib.suppress(psutil.Error, OSError):
        process = psutil.Process(window.pid)
        given = (Path(process.cwd(), word) for word in process.cmdline()[1:])
        found = document_of(process, window.title, given)
        return Path(found) if found else None
    return None


def written_at(file: Path) -> float:
    """Return 0 while the file is not there, as happens for a moment during a save."""
    with contextlib.suppress(OSError):
        return file.stat().st_mtime
    return 0


def document_of(process: psutil.Process, title: str, given: Iterable[Path] = ()) -> str:
    """Find the one file named in the title among the open, given, recent or shared files, or return ""."""
    own = [list(_held_by(process)), list(given)]
    for paths in (*own, (path for path, _ in _bookmarks(process)), _shared_with(process)):
        # A name without its extension says too little about a file that the program has nothing to do with.
        fits = names_file if isinstance(paths, list) else _has_whole_name
        named = {path for path in paths if path.suffix and fits(title, path) and path.is_file()}
        # A title may give the folder as well.
        if len(found := {path for path in named if str(path) in title} or named) == 1:
            return str(found.pop())
    return ""


def names_file(title: str, path: Path) -> bool:
    return _has_whole_name(title, path) or path.stem == bare_name_in(title)


def bare_name_in(title: str) -> str:
    """Return the "February" of "February [Read-Only] - Excel". Windows hides extensions, and so do its programs."""
    found = re.match(r"[*•\s]*(.+?)(?:\s+\[[^\]]*\])*\*?\s+[-–—] ", title)
    return found[1] if found else ""


def _has_whole_name(title: str, path: Path) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(path.name)}(?![\w.])", title))


def _held_by(process: psutil.Process) -> Iterator[Path]:
    with contextlib.suppress(psutil.Error, OSError, RuntimeError):
        yield from (Path(one.path) for one in process.open_files())


def _shared_with(process: psutil.Process) -> Iterator[Path]:
    """Yield the files of the one folder in which programs on the assistant's desktop find the user's documents."""
    with contextlib.suppress(psutil.Error, OSError):
        if (link := Path(process.environ().get("HOME", ""), SHARED_LINK)).is_symlink():
            yield from itertools.islice(link.resolve().rglob("*"), MOST_SHARED)


def last_opened_by(process: psutil.Process) -> str:
    """Return the file that a program has opened since it started, if that is just one. Its title may not name it."""
    with contextlib.suppress(psutil.Error):
        name, started = Path(process.exe()).name, datetime.fromtimestamp(process.create_time(), UTC).isoformat()
        used = {
            path
            for path, program in _bookmarks(process)
            if program.get("modified", "") >= started and name in program.get("exec", "") and path.is_file()
        }
        return str(used.pop()) if len(used) == 1 else ""
    return ""


def _bookmarks(process: psutil.Process) -> Iterator[tuple[Path, dict[str, str]]]:
    """Yield the recent files that GTK and KDE list, each with a program that used it. Its home may not be ours."""
    with contextlib.suppress(psutil.Error, OSError, ParseError, ValueError):
        variables = process.environ()
        folder = variables.get("XDG_DATA_HOME") or Path(variables.get("HOME", Path.home()), ".local/share")
        for bookmark in ElementTree.parse(Path(folder, "recently-used.xbel")).iter("bookmark"):
            if (address := urlsplit(bookmark.get("href", ""))).scheme == "file":
                programs = [one.attrib for one in bookmark.iterfind(".//{*}application")]
                yield from ((Path(unquote(address.path)), program) for program in programs or [{}])
