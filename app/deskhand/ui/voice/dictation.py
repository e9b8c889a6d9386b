"""A button to hold while one speaks, and the line that says what the microphone is doing."""

import sys
import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QProcess, QSignalBlocker, Qt, QTimer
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
        self._recorder, self._recorded = QProcess(self), b""
        self._recorder.readyReadStandardOutput.connect(self._gather)
        self._recorder.finished.connect(self._send)
        self._is_busy, self._pressed_at, self._kind = False, 0.0, self.button.kind
        self._key_up = QTimer(self, singleShot=True, interval=100)
        self._key_up.timeout.connect(self._release)
        self._timer = QTimer(self, interval=400)
        self._timer.timeout.connect(self._follow_the_fetching)
        self.hide()

    def _press(self) -> None:
        if self._is_busy:
            self._recorder.closeWriteChannel()
            return
        self._is_busy, self._pressed_at, self._recorded = True, time.monotonic(), b""
        self._workspace.spoken.emit("")  # it must not hear itself
        self.button.become(tr("Stop listening"), "mic", "danger")
        self._say(tr("I am opening the microphone…"), "warn")
        self._recorder.start(sys.executable, ["-P", "-m", microphone.__name__])

    def _release(self) -> None:
        if time.monotonic() - self._pressed_at > SHORTEST_HOLD:
            self._recorder.closeWriteChannel()

    def _gather(self) -> None:
        if not self._recorded:
            self._say(tr("I am listening."), "warn")
            self._workspace.request("POST", "/speech/ready")
        self._recorded += bytes(self._recorder.readAllStandardOutput().data())

    def _send(self) -> None:
        def hear(client: Client) -> str:
            return str(client.request("POST", "/speech", content=sound)["text"])

        sound, self._recorded = self._recorded.partition(b"\n")[2], b""
        self.button.become(self._name, "mic", self._kind)
        if not sound:
            self._fail(tr("I find no microphone. Plug one in, or allow me to use it."))
            return
        self._say(tr("One moment…"))
        self._timer.start()
        self._workspace.link.call(hear, self._take, self, self._fail)

    def _follow_the_fetching(self) -> None:
        def show(state: Data) -> None:
            if self._timer.isActive() and state["fetched"] < 1:
                self._say(tr("I am fetching what I need to hear you. That happens only once."))
                self._bar.fill_to(state["fetched"])

        self._workspace.link.call(lambda client: client.request("POST", "/speech/ready"), show, self, lambda _: None)

    def _drop(self) -> None:
        """The microphone is never open out of sight."""
        if self._recorder.state() != QProcess.ProcessState.NotRunning:
            with QSignalBlocker(self._recorder):
                self._recorder.kill()
                self._recorder.waitForFinished(500)
            self._is_busy, self._recorded = False, b""
            self.button.become(self._name, "mic", self._kind)
            self.hide()

    def _take(self, text: str) -> None:
        self._end(tr("This is what I heard. Correct it if need be."), "muted")
        self._heard(text)

    def _fail(self, why: str) -> None:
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
            self._drop()
        if (
            not isinstance(event, QKeyEvent)
            or event.type() == QEvent.Type.ShortcutOverride
            or event.key() != SPEAKING_KEY
        ):
            return False
        # A held key repeats, and Qt does not always tell that from a release. So a release counts only if it lasts.
        if event.type() == QEvent.Type.KeyRelease:
            self._key_up.start()
        elif self._key_up.isActive():
            self._key_up.stop()
        elif not event.isAutoRepeat():
            self._press()
        return True


def dictation_into(workspace: Workspace, field: Field) -> Dictation:
    def put_in(text: str) -> None:
        field.setText(text)
        field.setFocus()

    field.installEventFilter(dictation := Dictation(workspace, put_in))
    return dictation
