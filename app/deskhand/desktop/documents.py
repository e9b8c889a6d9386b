"""Finds the file that a window shows, so that a task can open it again."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import ParseError

import platformdirs
import psutil
from defusedxml import ElementTree


def document_of(process: psutil.Process, title: str) -> str:
    """Find the one file named in the title among the program's open files or the recent files, or return ""."""
    for paths in (_held_by(process), _recent()):
        named = {path for path in paths if path.suffix and _names(title, path) and path.is_file()}
        # A title may give the folder as well.
        if len(found := {path for path in named if str(path) in title} or named) == 1:
            return str(found.pop())
    return ""


def _names(title: str, path: Path) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(path.name)}(?![\w.])", title))


def _held_by(process: psutil.Process) -> Iterator[Path]:
    with contextlib.suppress(psutil.Error, OSError, RuntimeError):
        yield from (Path(one.path) for one in process.open_files())


def _recent() -> Iterator[Path]:
    """Yield the recently used files from the list that GTK and KDE keep."""
    with contextlib.suppress(OSError, ParseError, ValueError):
        for bookmark in ElementTree.parse(platformdirs.user_data_path() / "recently-used.xbel").iter("bookmark"):
            if (address := urlsplit(bookmark.get("href", ""))).scheme == "file":
                yield Path(unquote(address.path))
