"""The bar that replaces the window during a lesson on the user's own screen. Clicks on it are not recorded."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QCursor, QMouseEvent

from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.orb import Orb
from deskhand.ui.kit.rows_and_columns import column, row
from deskhand.ui.kit.texts import Field, Text, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.outside.floating import Floating
from deskhand.ui.workspace import Workspace

POINTING_SECONDS = 3


class LessonBar(Floating):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("Deskhand is watching"), Qt.WindowType.Tool, "amber")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._workspace, self._left, self._grip, self._doubting = workspace, 0, QPoint(), False
        self._title, self._latest, orb = Text("", "strong", lines=1), hint("", lines=1), Orb(28)
        orb.feel("teaching")
        self._note = Field(tr("Note"), example=tr("A note on the last step"), entered=self._keep_note)
        self._pause = icon_button(tr("Pause"), "pause", workspace.toggle_pause, "plain", 36)
        self._finish = Button(tr("Finish"), partial(workspace.steer, "finish"), kind="teach")
        tools = [
            icon_button(name, icon, action, "plain", 36)
            for name, icon, action in (
                (tr("Read a value"), "scan-text", partial(self._count_down, POINTING_SECONDS)),
                (tr("Add a note"), "sticky-note", self._toggle_note),
                (tr("Undo the last step"), "undo-2", self._undo),
                (tr("Discard"), "trash-2", self._discard),
            )
        ]
        row(
            orb,
            2,
            column(self._title, self._latest, gap=0),
            self._note,
            *tools,
            self._pause,
            self._finish,
            gap=6,
            margin=12,
            on=self,
        )
        self._note.hide()
        self.setFixedSize(look.px(640), look.px(66))
        room = self.screen().availableGeometry()
        self.move(room.center().x() - self.width() // 2, room.bottom() - self.height() - 16)
        self._timer = QTimer(self, singleShot=True, interval=1000)
        self._timer.timeout.connect(lambda: self._count_down(self._left - 1))
        workspace.stirred.connect(self._follow)
        self._follow()

    def _last(self) -> int:
        return max(lesson.kept, default=0) if (lesson := self._workspace.activities.lesson) else 0

    def _follow(self) -> None:
        if lesson := self._workspace.activities.lesson:
            title = tr("Paused") if lesson.paused else tr("Show me how")
            title = words.ending_of(lesson.discarded) if lesson.saving else title
            self._title.say(tr("Point at the value… {left}", left=self._left) if self._left else title)
            latest = f"{len(lesson.kept)}. {lesson.kept[self._last()].description}" if lesson.kept else lesson.title
            self._latest.say(
                *((tr("Press Discard again to forget it all."), "warn") if self._doubting else (latest, "muted"))
            )
            self._pause.become(*((tr("Go on"), "play") if lesson.paused else (tr("Pause"), "pause")))
            self._finish.setEnabled(not lesson.saving)

    def _count_down(self, left: int) -> None:
        """Counts down, then reads the value under the pointer. A click would reach the application, so none is used."""
        self._left = left
        if left:
            self._timer.start()
        else:
            at = (QCursor.pos() - self.screen().virtualGeometry().topLeft()) * self.devicePixelRatioF()
            self._workspace.steer("read", point=[at.x(), at.y()])
        self._follow()

    def _toggle_note(self) -> None:
        writing = self._note.isHidden() and bool(self._last())
        self._note.setVisible(writing)
        for text in (self._title, self._latest):
            text.setVisible(not writing)
        self._note.setFocus()

    def _keep_note(self) -> None:
        self._workspace.steer("note", gesture=self._last(), text=self._note.text())
        self._note.clear()
        self._toggle_note()

    def _undo(self) -> None:
        self._workspace.steer("drop", gesture=self._last())

    def _discard(self) -> None:
        if self._doubting:
            self._workspace.steer("discard")
        QTimer.singleShot(4000, self, partial(self._doubt, False))
        self._doubt(True)

    def _doubt(self, doubting: bool) -> None:
        self._doubting = doubting
        self._follow()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.move(event.globalPosition().toPoint() - self._grip)
