"""Notices the files that arrive in watched folders, and waits until each is whole."""

import contextlib
import hashlib
import logging
import platform
import subprocess
import threading
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import psutil

from deskhand.desktop.downloads import is_unfinished

# A file is taken once it has not changed for this long, and no program has it open for writing.
STEADY_SECONDS = 2.0
# A folder on a network share sends no events, so every folder is also looked at this often.
LOOK_EVERY = 30.0
_LITTER = ("thumbs.db", "desktop.ini")


def files_in(folder: Path) -> Iterator[tuple[Path, str]]:
    """Yields each file with a mark that stays the same if it is renamed, and changes if it is written."""
    with contextlib.suppress(OSError):
        for file in sorted(folder.iterdir()):
            with contextlib.suppress(OSError):
                if (
                    file.is_file()
                    and not is_unfinished(file)
                    and file.name.lower() not in _LITTER
                    and (status := file.stat()).st_size
                ):
                    yield file, f"file {status.st_ino} {status.st_mtime_ns} {status.st_size}"


def content_mark(file: Path) -> str:
    """Returns a mark that stays the same if the file is only saved or copied there again."""
    with file.open("rb") as opened:
        named = hashlib.file_digest(opened, lambda: hashlib.sha256(file.name.encode(errors="replace")))
    return f"content {named.hexdigest()}"


def _is_being_written(file: Path) -> bool:
    """psutil tells how a file was opened only on Linux."""
    if platform.system() == "Windows":
        from deskhand.desktop.win32.win32_session import has_a_writer

        return has_a_writer(str(file))
    if platform.system() == "Darwin":
        listed = subprocess.run(["lsof", "-Fa", "--", str(file)], capture_output=True, text=True, check=False)
        return not {"aw", "au"}.isdisjoint(listed.stdout.split())
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if any(one.path == str(file) and one.mode != "r" for one in process.open_files()):
                return True
    return False


class FolderWatch:
    def __init__(self) -> None:
        self._folders: frozenset[Path] = frozenset()
        self._stop, self._stirred = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None
        self._looked_at = 0.0
        self._seen: dict[Path, tuple[str, float]] = {}  # the mark of each file that is waited for, and since when

    def needs_a_look(self, folders: frozenset[Path]) -> bool:
        """Watches these folders from now on, and returns whether one of them may hold a new file."""
        if folders != self._folders:
            self.close()
            self._folders, self._stop = folders, threading.Event()
            self._stirred.set()
            if folders:
                self._thread = threading.Thread(target=self._watch, args=(folders, self._stop), name="folders")
                self._thread.start()
        self._seen = {file: seen for file, seen in self._seen.items() if file.parent in folders and file.exists()}
        if not (self._stirred.is_set() or self._seen or time.monotonic() - self._looked_at > LOOK_EVERY):
            return False
        self._stirred.clear()
        self._looked_at = time.monotonic()
        return True

    def _watch(self, folders: frozenset[Path], stop: threading.Event) -> None:
        import watchfiles

        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        with contextlib.suppress(OSError, RuntimeError):  # the regular looks remain
            for _ in watchfiles.watch(*folders, watch_filter=None, debounce=200, stop_event=stop, recursive=False):
                self._stirred.set()

    def is_whole(self, file: Path, mark: str) -> bool:
        if self._seen.get(file, ("", 0))[0] != mark:
            self._seen[file] = mark, time.monotonic()
        quiet = time.monotonic() - self._seen[file][1]
        if quiet < STEADY_SECONDS or file.with_name(f"{file.name}.part").exists():
            return False
        # A workbook's table of contents comes last. If it never does, the run will say that the file is damaged.
        is_cut_short = file.suffix.lower() == ".xlsx" and not zipfile.is_zipfile(file) and quiet < 2 * LOOK_EVERY
        if is_cut_short or _is_being_written(file):
            self._seen[file] = (mark, self._seen[file][1] if is_cut_short else time.monotonic())
            return False
        return True

    def forget(self, file: Path) -> None:
        self._seen.pop(file, None)

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()
        self._thread = None
