"""A separate home folder for the programs on the assistant's desktop.

With the user's home folder, a program would hand its work to the instance that already runs on the user's screen.
"""

import contextlib
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from deskhand.desktop.atspi import enabling
from deskhand.desktop.documents import SHARED_LINK
from deskhand.task.errors import Stuck

_INHERITED = re.compile(
    r"PATH|LANG|LANGUAGE|LC_\w+|TZ|USER|LOGNAME|SHELL|TMPDIR|XDG_(DATA|CONFIG)_DIRS|SSL_CERT_\w+|(?i:\w+_proxy)"
    r"|PYTHON(PATH|HOME)|LD_LIBRARY_PATH"
)
_ONLY_X11 = {
    "XDG_SESSION_TYPE": "x11",
    "GDK_BACKEND": "x11",
    "QT_QPA_PLATFORM": "xcb",
    "SDL_VIDEODRIVER": "x11",
    "MOZ_ENABLE_WAYLAND": "0",
    "ELECTRON_OZONE_PLATFORM_HINT": "x11",
    "GTK_USE_PORTAL": "0",
}
# These options tie a command that was learnt elsewhere to a profile or a screen. Most can take their value as a
# separate argument.
_ELSEWHERE = re.compile(r"--?(user-data-dir|profile|display|ozone-platform(-hint)?|env:UserInstallation)(=.*)?", re.S)


class Home:
    def __init__(self, folder: Path, shared: Path) -> None:
        self.folder, self.shared = folder, shared

    def furnish(self) -> None:
        self.shared.mkdir(mode=0o700, parents=True, exist_ok=True)
        (config := self.folder / ".config").mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.folder / ".local/share").mkdir(parents=True, exist_ok=True)  # some programs count on it
        with contextlib.suppress(OSError):  # the user may have put a real folder there
            (self.folder / SHARED_LINK).unlink(missing_ok=True)
            (self.folder / SHARED_LINK).symlink_to(self.shared)
        kinds = ("DOWNLOAD", "DOCUMENTS", "PICTURES")
        (config / "user-dirs.dirs").write_text("".join(f'XDG_{kind}_DIR="$HOME/{SHARED_LINK}"\n' for kind in kinds))

    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}
        return {"LANG": "C.UTF-8"} | inherited | _ONLY_X11 | enabling.VARIABLES | {"HOME": str(self.folder)}


def confined(command: Sequence[str]) -> list[str]:
    if not (program := shutil.which(command[0])):
        raise Stuck(f"I could not start {command[0]}, as it is not installed. Install it, and try again.")
    if Path(program).resolve().name == "snap":
        raise Stuck(f"{command[0]} is a snap, which would open on your own screen. Install it in another form.")
    return [command[0], *without_profile(command[1:])]


def without_profile(arguments: Sequence[str]) -> list[str]:
    kept, words = [], iter(arguments)
    for word in words:
        if not (found := _ELSEWHERE.fullmatch(word)):
            kept.append(word)
        elif not found[3]:
            next(words, None)
    return kept
