"""The blue cursor on the user's own screen. Clicks go through it, and it is taken out of a run's frames."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QPainterPath, QPainterPathStroker, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskhand.task.display.cursor_and_hotkeys import OVERLAY_SECONDS, OVERLAY_TITLE
from deskhand.task.events import PointingEvent
from deskhand.ui import words
from deskhand.ui.activity import Activity
from deskhand.ui.cursor import arrow_at, draw_cursor, label_box
from deskhand.ui.kit.painting import painting
from deskhand.ui.look import CURSOR_BLUE
from deskhand.ui.outside.floating import region_of

TALLEST_TARGET, CLEARANCE = 40, 4  # pixels
_W = Qt.WindowType


class Overlay(QWidget):
    """A small window that holds the blue cursor. A mask cuts it to the shape of the cursor and its label."""

    def __init__(self) -> None:
        on_top = _W.ToolTip | _W.FramelessWindowHint | _W.WindowStaysOnTopHint | _W.NoDropShadowWindowHint
        super().__init__(None, on_top | _W.WindowTransparentForInput | _W.WindowDoesNotAcceptFocus)
        self.setWindowTitle(OVERLAY_TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._label, self._room = "", QRectF(self.screen().virtualGeometry())
        self._at = QPointF()
        self._timer = QTimer(
            self, singleShot=True, interval=int(1000 * OVERLAY_SECONDS), timerType=Qt.TimerType.PreciseTimer
        )
        self._timer.timeout.connect(self.hide)

    def point(self, activity: Activity, event: PointingEvent) -> None:
        if activity.is_here:
            screen = QGuiApplication.primaryScreen()
            self._label, self._room = words.doing(event["label"]), QRectF(screen.virtualGeometry())
            # The run goes on at once, so the cursor must not cover the target, and points at it from below.
            x, y = event["point"]
            _, top, _, height = event["box"] or (x, y, 0, 0)
            y = min(top + height, y + TALLEST_TARGET) + CLEARANCE
            self._at = self._room.topLeft() + QPointF(x, y) / screen.devicePixelRatio()
            self._timer.start()
            self._follow()
            self.show()

    def _follow(self) -> None:
        (arrow := QPainterPath()).addPolygon(arrow_at(self._at))
        arrow.closeSubpath()
        (rim := QPainterPathStroker()).setWidth(2)
        box = label_box(self._at, self._label, self._room)
        (shape := arrow.united(rim.createStroke(arrow))).addRoundedRect(box, box.height() / 2, box.height() / 2)
        bounds: QRect = shape.boundingRect().toAlignedRect()
        self.setGeometry(bounds)
        self.setMask(region_of(shape.translated(-QPointF(bounds.topLeft()))))
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.fillRect(self.rect(), CURSOR_BLUE)
            painter.translate(-self.geometry().topLeft())
            draw_cursor(painter, self._at, self._label, self._room)
