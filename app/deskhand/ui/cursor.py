"""The blue cursor, with a label that says what it is doing."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from deskhand.ui.kit.painting import CENTRE, line_height, rounded, width_of, write
from deskhand.ui.look import CURSOR_BLUE, WHITE

GLIDE = 260  # ms
_ARROW = [(0, 0), (20, 8.5), (11.5, 11.5), (8, 20)]


def arrow_at(point: QPointF) -> QPolygonF:
    return QPolygonF([point + QPointF(x, y) for x, y in _ARROW])


def label_box(point: QPointF, label: str, room: QRectF) -> QRectF:
    box = QRectF(point.x() + 8, point.y() + 24, min(width_of(label, "button") + 26, 340), line_height("button") + 12)
    box.moveRight(min(box.right(), room.right() - 6))
    box.moveLeft(max(box.left(), room.left() + 6))
    if box.bottom() > room.bottom() - 6:
        box.moveBottom(point.y() - 16)
    return box


def draw_cursor(painter: QPainter, point: QPointF, label: str, room: QRectF, target: QRectF | None = None) -> None:
    if target:
        (tint := QColor(CURSOR_BLUE)).setAlphaF(0.14)
        rounded(painter, target.adjusted(-6, -5, 6, 5), 7, tint, CURSOR_BLUE, 2)
    painter.setBrush(CURSOR_BLUE)
    painter.setPen(QPen(WHITE, 2, j=Qt.PenJoinStyle.RoundJoin))
    painter.drawPolygon(arrow_at(point))
    rounded(painter, box := label_box(point, label, room), 20, CURSOR_BLUE)
    write(painter, box.adjusted(12, 0, -12, 0), label, "button", WHITE, CENTRE)
