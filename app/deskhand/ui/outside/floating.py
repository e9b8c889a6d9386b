"""A small window of glass without a frame."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.dialog import move_focus
from deskhand.ui.kit.painting import painting, rounded
from deskhand.ui.look import look

RADIUS = 20


def region_of(path: QPainterPath) -> QRegion:
    return QRegion(path.toFillPolygon().toPolygon(), Qt.FillRule.WindingFill)


class Floating(QWidget):
    """A frameless window that stays on top. A mask rounds its corners, because there may be no compositor."""

    def __init__(self, title: str, kind: Qt.WindowType, line: str = "glow") -> None:
        super().__init__(None, kind | Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self._line = line

    def resizeEvent(self, _: object) -> None:
        (outline := QPainterPath()).addRoundedRect(QRectF(self.rect()), RADIUS, RADIUS)
        self.setMask(region_of(outline))

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward)

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.drawImage(self.rect(), look.backdrop(self._line == "amber"))
            painter.fillRect(self.rect(), look.colour("glass"))
            rounded(painter, QRectF(self.rect()), RADIUS, None, look.colour(self._line), 2)
