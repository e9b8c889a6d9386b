"""How the window looks and where it connects. It is this device's own, so it is not kept by the service."""

import re
from pathlib import Path
from typing import Annotated

import msgspec

from deskhand.task.showing import HOTKEY

FILE = "window.json"
LARGEST_FILE = 2**16


class Prefs(msgspec.Struct, omit_defaults=True):
    theme: str = "Aurora"
    text_size: Annotated[int, msgspec.Meta(ge=100, le=130)] = 100
    reduced_motion: bool = False
    prompt_hotkey: Annotated[str, msgspec.Meta(pattern=rf"\A(?:{HOTKEY})\Z")] = "ctrl+alt+space"
    on_my_screen: bool = False  # where requests are carried out
    server: str = ""
    token: str = ""

    def save(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (draft := folder / f"{FILE}.new").touch(0o600)
        draft.write_bytes(msgspec.json.encode(self))
        draft.replace(folder / FILE)


def load(folder: Path) -> Prefs:
    """A damaged file is no reason to stay shut."""
    try:
        with (folder / FILE).open("rb") as file:
            return msgspec.json.decode(file.read(LARGEST_FILE).removeprefix(b"\xef\xbb\xbf"), type=Prefs)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return Prefs()


def is_hotkey(chord: str) -> bool:
    return bool(re.fullmatch(HOTKEY, chord))
