"""Shows the assistant's desktop live, and forwards the user's mouse and keys to it."""

from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QCursor,
    QImage,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from deskhand.task.events import PointingEvent
from deskhand.task.run import OWN
from deskhand.ui import words
from deskhand.ui.activity import Activity
from deskhand.ui.assistant.forwarding import KeyForwarder
from deskhand.ui.cursor import GLIDE, draw_cursor
from deskhand.ui.kit.painting import Eased, painting, rounded
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.workspace import Workspace

RADIUS = 14
_BUTTONS = {
    Qt.MouseButton.LeftButton: "left",
    Qt.MouseButton.MiddleButton: "middle",
    Qt.MouseButton.RightButton: "right",
}


class Viewer(QWidget):
    picking_changed = Signal()

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._link = workspace, workspace.link
        self.setAccessibleName(tr("The assistant's desktop"))
        self.setAccessibleDescription(tr("Press Enter to use it, and F6 to leave it."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self._picture, self._keys = QImage(), KeyForwarder(self._send)
        self._cursor = Eased(self, QPointF(640, 400), GLIDE)
        self._target: QRectF | None = None
        self._label, self.picking = "", False
        self._pointer, self._wheel, self._mode = QPointF(), [0, 0], ""
        self._link.pictured.connect(self._show_picture)
        workspace.pointed.connect(self._point)
        workspace.stirred.connect(self._follow)

    @property
    def _is_ours(self) -> bool:
        lesson = self._workspace.activities.lesson
        return self._workspace.taken_over or bool(lesson and lesson.is_on_own)

    def _send(self, **message: Any) -> None:
        self._link.send(**message)

    def _show_picture(self) -> None:
        self._picture = self._link.take_picture()
        self._picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.update()

    def _point(self, activity: Activity, event: PointingEvent) -> None:
        if activity.is_on_own:
            self._label, self._target = event["label"], QRectF(*event["box"]) if event["box"] else None
            self._cursor.to(QPointF(*event["point"]))

    def pick(self, on: bool) -> None:
        """Turns picking on or off. While it is on, the next click chooses a value to read and is not forwarded."""
        self.picking = on
        self._follow()
        self.picking_changed.emit()

    def _follow(self) -> None:
        activities = self._workspace.activities
        if not (activity := activities.current) or activity.recording or not activity.step:
            self._label = ""
        elif self._label and (step := "".join(activity.plan[activity.step - 1 : activity.step])).startswith(
            ("Type", "Press")
        ):
            self._label = step  # keys have no target, so the cursor stays where it is
        if self.picking and not activities.lesson:
            self.pick(False)
        mode = "picking" if self.picking else "teaching" if activities.lesson else "using" if self._is_ours else ""
        if mode != self._mode:
            self.setCursor(_ring(self.picking) if activities.lesson else QCursor())
            if mode == "teaching" and self.isVisible():
                self.setFocus()
        self._mode = mode
        self.update()

    def showEvent(self, _: object) -> None:
        self._link.watch(self.size() * self.devicePixelRatioF())

    def resizeEvent(self, _: object) -> None:
        if self.isVisible():
            self.showEvent(_)

    def hideEvent(self, _: object) -> None:
        self._link.watch(None)

    def paintEvent(self, _: QPaintEvent) -> None:
        box, activity = QRectF(self.rect()), self._workspace.activities.current
        with painting(self) as painter:
            (outline := QPainterPath()).addRoundedRect(box.adjusted(1, 1, -1, -1), RADIUS - 1, RADIUS - 1)
            painter.setClipPath(outline)
            painter.drawImage(box, self._picture)
            painter.setClipping(False)
            tone = "amber" if look.teaching else "glow" if activity or self._is_ours or self.hasFocus() else "solid"
            rounded(painter, box, RADIUS, None, look.colour(tone), 3 if self.hasFocus() else 2.5)
            zoom, stuck = self.width() / self._link.desktop_size.width(), self._workspace.stuck
            if stuck and stuck["desktop"] == OWN and (self._workspace.needs_help or self._workspace.pointing_out):
                for other in (
                    QRectF(*(side * zoom for side in one)) for step in stuck["steps"][-1:] for one in step["others"]
                ):
                    rounded(painter, other.adjusted(-5, -4, 5, 4), 6, None, look.colour("amber"), 3)
            if self._label and activity and not self._is_ours:
                target = self._target
                target = target and QRectF(target.topLeft() * zoom, target.size() * zoom)
                label = tr("Waiting for your OK") if activity.question else words.doing(self._label)
                draw_cursor(painter, self._cursor.value * zoom, label, box, target)

    def _on_desktop(self, at: QPointF) -> dict[str, int]:
        size = self._link.desktop_size
        x, y = at.x() * size.width() / self.width(), at.y() * size.height() / self.height()
        return {"x": min(max(int(x), 0), size.width() - 1), "y": min(max(int(y), 0), size.height() - 1)}

    def _reach_for_it(self) -> bool:
        """Takes over an idle desktop, and returns whether the user has it. A stray click never interrupts a run."""
        workspace = self._workspace
        if self._is_ours:
            return True
        busy = [activity for activity in workspace.activities.all.values() if activity.is_on_own]
        if any(activity.about["do"] == "teach" and not activity.saving for activity in busy):
            workspace.complain(tr("The lesson has not begun yet, so that did not count. Do it again in a moment."))
        elif busy:
            workspace.complain(tr("I am working there just now. Press Take over first."))
        elif workspace.desktop:
            workspace.take_over(True)
            # Input is queued behind the take-over request, so it can be sent at once.
            workspace.desktop["taken_over"] = True
        return self._is_ours

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._is_ours:
            self._send(input="move", **self._on_desktop(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picking:
            self._workspace.steer("read", point=list(self._on_desktop(event.position()).values()))
            self.pick(False)
        elif event.button() in _BUTTONS and self._reach_for_it():
            self.mouseMoveEvent(event)
            self._keys.hold(event.modifiers())
            self._send(input="mouse", button=_BUTTONS[event.button()], down=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() in _BUTTONS and self._is_ours:
            self._send(input="mouse", button=_BUTTONS[event.button()], down=False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Adds up the fractions of a notch that a touchpad sends, and forwards whole notches."""
        turned = self._wheel[0] - event.angleDelta().x(), self._wheel[1] - event.angleDelta().y()
        right, down = (max(min(int(part / 120), 50), -50) for part in turned)
        self._wheel = [turned[0] - 120 * right, turned[1] - 120 * down]
        if (right or down) and self._reach_for_it():
            self._send(input="move", **self._on_desktop(event.position()))
            self._keys.hold(event.modifiers())
            self._send(input="wheel", right=right, down=down)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.isVisible() and self._is_ours and event.key() != Qt.Key.Key_F6:
            if event.type() == QEvent.Type.KeyPress:
                self.pick(False) if self.picking and event.key() == Qt.Key.Key_Escape else self._keys.press(event)
            elif event.type() == QEvent.Type.KeyRelease:
                self._keys.release(event)
            event.accept()  # this also keeps the key from the window's own shortcuts
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F6:
            self.window().focusNextPrevChild(True)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._reach_for_it()
        else:
            event.ignore()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if event.commitString() and self.isVisible() and self._is_ours:
            self._keys.type(event.commitString())

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> Any:
        if query == Qt.InputMethodQuery.ImCursorRectangle:  # the input method shows its candidates here
            return QRectF(self._pointer.x(), self._pointer.y(), 1, 16)
        return super().inputMethodQuery(query)

    def focusOutEvent(self, _: object) -> None:
        if self._is_ours:
            self._keys.let_go()
        self.update()


def _ring(picking: bool) -> QCursor:
    (pixmap := QPixmap(48, 48)).fill(Qt.GlobalColor.transparent)
    with painting(pixmap) as painter:
        rounded(
            painter, QRectF(4, 4, 40, 40), 8 if picking else 20, look.colour("amber", 0.18), look.colour("amber"), 3
        )
        painter.setPen(QPen(look.colour("amber"), 2))
        painter.setBrush(look.colour("on_amber"))
        painter.drawEllipse(QPointF(24, 24), 3, 3)
    return QCursor(pixmap, 24, 24)
