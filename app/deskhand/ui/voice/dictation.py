"""A button to hold while one speaks, and the line that says what the microphone is doing."""

import threading
import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.progress_bar import ProgressBar
from deskhand.ui.kit.rows_and_columns import column
from deskhand.ui.kit.texts import Field, hint
from deskhand.ui.language import tr
from deskhand.ui.voice import microphone
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

SPEAKING_KEY = Qt.Key.Key_F2
SHORTEST_HOLD = 0.5  # after a shorter press, it listens until the next one


class Dictation(QWidget):
    """This widget is the line. Put `button` near it."""

    def __init__(self, workspace: Workspace, heard: Callable[[str], object], name: str = "") -> None:
        super().__init__()
        self._workspace, self._heard, self._name = workspace, heard, name or tr("Speak")
        self.button = Button(
            self._name, None, "mic", "plain" if name else "bare", shows_name=bool(name), size=38 if name else 36
        )
        self.button.setToolTip(tr("Hold this or F2, and speak"))
        self.button.pressed.connect(self._press)
        self.button.released.connect(self._release)
        self.button.installEventFilter(self)
        self._state, self._bar = hint("", 3), ProgressBar()
        column(self._state, self._bar, gap=4, on=self).setContentsMargins(0, 6, 12, 0)
        self._until, self._opened = threading.Event(), threading.Event()
        self._is_busy, self._pressed_at, self._kind = False, 0.0, self.button.kind
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self._follow)
        self._until.set()
        self.hide()

    def _press(self) -> None:
        if self._is_busy:
            self._until.set()
            return

        def record(_: Client) -> bytes:
            return microphone.record(until, opened)

        until, opened = self._until, self._opened = threading.Event(), threading.Event()
        self._is_busy, self._pressed_at = True, time.monotonic()
        self._workspace.spoken.emit("")  # it must not hear itself
        self.button.become(tr("Stop listening"), "mic", "danger")
        self._say(tr("I am opening the microphone…"), "warn")
        self._workspace.request("POST", "/speech/ready")
        self._workspace.link.call(record, self._send, self, self._fail)
        self._timer.start(50)

    def _release(self) -> None:
        if time.monotonic() - self._pressed_at > SHORTEST_HOLD:
            self._until.set()

    def _send(self, sound: bytes) -> None:
        def hear(client: Client) -> str:
            return str(client.request("POST", "/speech", content=sound)["text"])

        self._close()
        self._say(tr("One moment…"))
        self._timer.start(400)
        self._workspace.link.call(hear, self._take, self, self._fail)

    def _close(self) -> None:
        self._until.set()
        self._opened = threading.Event()
        self.button.become(self._name, "mic", self._kind)

    def _follow(self) -> None:
        def show(state: Data) -> None:
            if self._is_busy and state["fetched"] < 1:
                self._say(tr("I am fetching what I need to hear you. That happens only once."))
                self._bar.fill_to(state["fetched"])

        if self._opened.is_set():
            self._say(tr("I am listening."), "warn")
        elif self._until.is_set():
            self._workspace.link.call(
                lambda client: client.request("POST", "/speech/ready"), show, self, lambda _: None
            )

    def _take(self, text: str) -> None:
        self._end(tr("This is what I heard. Correct it if need be."), "muted")
        self._heard(text)

    def _fail(self, why: str) -> None:
        self._close()
        self._end(words.plain(why), "warn")

    def _end(self, text: str, colour: str) -> None:
        self._is_busy = False
        self._timer.stop()
        self._say(text, colour)

    def _say(self, text: str, colour: str = "muted") -> None:
        self._state.say(text, colour)
        self._bar.hide()
        self.show()

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and target is self.button:
            self._until.set()  # the microphone is never open out of sight
        if (
            not isinstance(event, QKeyEvent)
            or event.type() == QEvent.Type.ShortcutOverride
            or event.key() != SPEAKING_KEY
        ):
            return False
        if not event.isAutoRepeat():
            self._press() if event.type() == QEvent.Type.KeyPress else self._release()
        return True


def dictation_into(workspace: Workspace, field: Field) -> Dictation:
    def put_in(text: str) -> None:
        field.setText(text)
        field.setFocus()

    field.installEventFilter(dictation := Dictation(workspace, put_in))
    return dictation
