"""Finds the folders that an application downloads into, and the files in them."""

import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import platformdirs
import psutil

# Browsers give a file one of these endings until it is whole.
UNFINISHED = (".crdownload", ".part", ".partial", ".download", ".tmp", ".opdownload")


class FileState(NamedTuple):
    size: int
    changed: float  # when it was last written or renamed


def folders_of(pid: int) -> list[Path]:
    """Return the folders that the process may download into. It may have another home folder than we do."""
    folders = [Path(platformdirs.user_downloads_dir())]
    with contextlib.suppress(psutil.Error, OSError, ValueError):
        process = psutil.Process(pid)
        # Chromium overwrites its own environment, but some of its helpers keep theirs.
        homes = filter(None, map(_home_of, (process, *process.children())))
        home = next(homes, Path.home())
        folders += [_downloads_in(home), *_chosen_in_browser(" ".join(process.cmdline()), home)]
    return list(dict.fromkeys(folder.resolve() for folder in folders))


def _home_of(process: psutil.Process) -> Path | None:
    with contextlib.suppress(psutil.Error, KeyError):
        return Path(process.environ()["HOME"])
    return None


def _downloads_in(home: Path) -> Path:
    with contextlib.suppress(OSError):
        if found := re.search(r'^XDG_DOWNLOAD_DIR="(.+)"', (home / ".config/user-dirs.dirs").read_text("utf-8"), re.M):
            return Path(found[1].replace("$HOME", str(home)))
    return home / "Downloads"


def _chosen_in_browser(command: str, home: Path) -> Iterator[Path]:
    """Yield the folders that the user chose in the settings of Chromium or Chrome."""
    named = re.search(r"--user-data-dir=(.+?)(?: --|$)", command)
    for profiles in [Path(named[1])] if named else [home / ".config/chromium", home / ".config/google-chrome"]:
        for preferences in profiles.glob("*/Preferences"):
            with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
                yield Path(json.loads(preferences.read_bytes())["download"]["default_directory"])


def files_in(folders: Iterable[Path]) -> dict[Path, FileState]:
    found = {}
    for folder in folders:
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(folder)):
                with contextlib.suppress(OSError):
                    if entry.is_file() and (status := entry.stat()):
                        found[Path(entry.path)] = FileState(status.st_size, max(status.st_mtime, status.st_ctime))
    return found


def is_unfinished(file: Path) -> bool:
    """Return whether the file is still being written under this name, or is a program's own lock or draft."""
    return file.suffix.lower() in UNFINISHED or file.name.startswith((".", "~$"))
