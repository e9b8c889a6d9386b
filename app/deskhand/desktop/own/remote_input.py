"""Passes a person's mouse and keys on to the assistant's desktop."""

import contextlib
import queue
import re
import threading
import time
from typing import Annotated

from msgspec import Meta, Struct

from deskhand.desktop.own.own_desktop import TIME_SLACK, OwnDesktop
from deskhand.desktop.own.session import Session, Typed
from deskhand.task.display.input_events import Button
from deskhand.task.errors import DesktopError

Pixel = Annotated[int, Meta(ge=0, le=32_767)]
Notches = Annotated[int, Meta(ge=-50, le=50)]
LONGEST_TEXT = 10_000
MOST_WAITING = 2000


class _Input(Struct, frozen=True, tag_field="input", forbid_unknown_fields=True):
    pass


class MoveInput(_Input, frozen=True, tag="move"):
    x: Pixel
    y: Pixel


class ButtonInput(_Input, frozen=True, tag="mouse"):
    down: bool
    button: Button = "left"


class WheelInput(_Input, frozen=True, tag="wheel"):
    down: Notches = 0
    right: Notches = 0


class KeyInput(_Input, frozen=True, tag="key"):
    name: Annotated[str, Meta(pattern=r"\A(?:[^\x00-\x20]|[a-z0-9_]{2,30})\Z")]
    down: bool


class TextInput(_Input, frozen=True, tag="text"):
    text: Annotated[str, Meta(max_length=LONGEST_TEXT)]


class ReleaseInput(_Input, frozen=True, tag="release"):
    """Releases all keys and buttons."""


ViewerInput = MoveInput | ButtonInput | WheelInput | KeyInput | TextInput | ReleaseInput


class RemoteInput:
    """Sends a viewer's input in order on a separate thread, because typing takes time."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._waiting: queue.Queue[ViewerInput | None] = queue.Queue()
        self._desktop: OwnDesktop | None = None
        self._closing = False
        self.last_input = time.monotonic()
        self._thread = threading.Thread(target=self._work, name="hands", daemon=True)
        self._thread.start()

    def send(self, what: ViewerInput) -> None:
        self.last_input = time.monotonic()
        if self._waiting.qsize() < MOST_WAITING or isinstance(what, ReleaseInput):
            self._waiting.put(what)

    def close(self) -> None:
        """Stop the thread. Input that is already queued gets up to 3 seconds to be delivered."""
        self._waiting.put(None)
        self._thread.join(3)
        self._closing = True
        self._thread.join()

    def _work(self) -> None:
        with contextlib.suppress(DesktopError):
            self._desktop = OwnDesktop(self._session)
        while (what := self._waiting.get()) and not self._closing:
            try:
                self._desktop = self._desktop or OwnDesktop(self._session)
                self._do(self._desktop, what)
            except DesktopError:  # no such key, or the desktop is starting again
                self._let_go()
        self._let_go()

    def _let_go(self) -> None:
        if self._desktop:
            self._desktop.close()
        self._desktop = None

    def _do(self, desktop: OwnDesktop, what: ViewerInput) -> None:
        match what:
            case MoveInput():
                desktop.move((what.x, what.y))
            case ButtonInput():
                desktop.button(what.button, what.down)
            case WheelInput():
                desktop.wheel((what.right, what.down))
            case KeyInput():
                desktop.key(what.name, what.down)
            case TextInput():
                self._type(desktop, re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", what.text))
            case ReleaseInput():
                desktop.release_all()

    def _type(self, desktop: OwnDesktop, text: str) -> None:
        time.sleep(2 * TIME_SLACK)  # otherwise the previous key would count as part of this text
        self._session.typed.append(typed := Typed("" if re.search(r"[\n\t]", text) else text))
        try:
            with contextlib.closing(desktop.write(text)) as typing:
                for _ in typing:
                    if self._closing:
                        return
        finally:
            typed.end = time.monotonic() - TIME_SLACK
