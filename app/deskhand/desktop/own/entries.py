"""Lists the installed programs from their .desktop files."""

import configparser
import os
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

LARGEST_ENTRY = 2**18
_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}


class DesktopEntry(NamedTuple):
    name: str
    command: tuple[str, ...]
    window_class: str
    opens: tuple[str, ...] = ()  # the media types of the files that it opens


def installed() -> list[DesktopEntry]:
    own = os.environ.get("XDG_DATA_HOME") or str(Path.home() / ".local/share")
    files: dict[str, Path] = {}
    for root in filter(None, [own, *(os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")]):
        for file in Path(root, "applications").rglob("*.desktop"):
            files.setdefault("-".join(file.relative_to(root).parts), file)  # the user's entry overrides the system's
    entries = {entry.name: entry for entry in map(read, files.values()) if entry}
    return sorted(entries.values(), key=lambda entry: entry.name.casefold())


def read(file: Path) -> DesktopEntry | None:
    """Parse a .desktop file. Return None if it is damaged or hidden, needs a terminal, or its program is missing."""
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters="=", comment_prefixes="#")
    try:
        if not file.is_file() or file.stat().st_size > LARGEST_ENTRY:
            return None
        parser.read_string("\n".join(map(str.strip, file.read_text("utf-8-sig").split("\n"))))
        entry = parser["Desktop Entry"]
        words = shlex.split(re.sub(r"\\([`$])", r"\1", _unescaped(entry["Exec"])))
        name = " ".join(_unescaped(entry["Name"]).split())
    except (OSError, ValueError, KeyError, configparser.Error):
        return None
    # Field codes stand for files to open, and Flatpak wraps them in "@@".
    command = tuple(word.replace("%%", "%") for word in words if not re.fullmatch(r"@@u?|[^%]*%[a-zA-Z]", word))
    hidden = any(entry.get(key) == "true" for key in ("NoDisplay", "Hidden", "Terminal"))
    if hidden or entry.get("Type") != "Application" or not (name and name.isprintable() and command):
        return None
    if "\0" in "".join(command) or not (shutil.which(command[0]) and shutil.which(entry.get("TryExec") or command[0])):
        return None
    opens = tuple(filter(None, entry.get("MimeType", "").split(";")))
    return DesktopEntry(name, command, entry.get("StartupWMClass") or Path(command[0]).name, opens)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)
