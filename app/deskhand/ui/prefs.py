"""Stores how the window looks and where it connects. These belong to this device, so the service does not keep them."""

import contextlib
import re
from pathlib import Path
from typing import Annotated

import msgspec

from deskhand.task.display.cursor_and_hotkeys import HOTKEY
from deskhand.ui.language import tr

FILE = "window.json"
LARGEST_FILE = 2**16


class Prefs(msgspec.Struct, omit_defaults=True):
    theme: str = "Aurora"
    text_size: Annotated[int, msgspec.Meta(ge=100, le=130)] = 100
    reduced_motion: bool = False
    read_aloud: bool = False
    prompt_hotkey: Annotated[str, msgspec.Meta(pattern=rf"\A(?:{HOTKEY})\Z")] = "ctrl+alt+space"
    on_my_screen: bool = False  # carry out requests on the user's screen, not the assistant's desktop
    server: str = ""
    token: str = ""

    def save(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (draft := folder / f"{FILE}.new").touch(0o600)
        draft.write_bytes(msgspec.json.encode(self))
        draft.replace(folder / FILE)


def load(folder: Path) -> tuple[Prefs, str]:
    """Returns the preferences, and a message or "". A damaged file is put aside, so that the window still opens."""
    try:
        with (folder / FILE).open("rb") as file:
            return msgspec.json.decode(file.read(LARGEST_FILE).decode("utf-8-sig"), type=Prefs), ""
    except OSError:
        return Prefs(), ""
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        with contextlib.suppress(OSError):
            (folder / FILE).replace(folder / f"{FILE}.damaged")
        return (
            Prefs(),
            tr(
                "{file} was damaged ({error}), so I put it aside. Choose your theme and server again in Settings.",
                file=FILE,
                error=error,
            ),
        )


def is_hotkey(chord: str) -> bool:
    return bool(re.fullmatch(HOTKEY, chord))
