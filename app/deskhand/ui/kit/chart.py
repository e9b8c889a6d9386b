"""Draws a series of numbers as a line chart: small on a card, or large with a scale."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QLinearGradient, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.painting import line_height, painting, width_of, write
from deskhand.ui.language import tr
from deskhand.ui.look import look

# A point holds its position in time from 0 to 1, its number, and the labels for both.
Point = tuple[float, float, str, str]


class Chart(QWidget):
    def __init__(self, labelled: bool) -> None:
        super().__init__()
        self._labelled, self._points = labelled, list[Point]()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def plot(self, points: Sequence[Point]) -> None:
        self._points = list(points)
        self.setAccessibleName(
            tr("Chart from {points} to {last}", points=points[0][3], last=points[-1][3]) if points else tr("Chart")
        )
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        if len(points := self._points) < 2:
            return
        low, high = (pick(points, key=lambda point: point[1]) for pick in (min, max))
        box, muted, tall = QRectF(self.rect()).adjusted(3, 4, -4, -4), look.colour("muted"), line_height("small")
        with painting(self) as painter:
            if self._labelled:
                margin = min(max(width_of(low[3], "small"), width_of(high[3], "small")), 120) + 10
                box.adjust(margin, tall / 2, 0, -tall - 6)
                for y, point in ((box.top(), high), (box.bottom(), low)):
                    write(painter, QRectF(0, y - tall / 2, margin, tall), point[3], "small", muted)
                    painter.setPen(QPen(look.colour("line"), 1, Qt.PenStyle.DashLine))
                    painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))
                foot = QRectF(box.left(), box.bottom() + 8, box.width(), tall)
                write(painter, foot, points[0][2], "small", muted)
                write(painter, foot, points[-1][2], "small", muted, Qt.AlignmentFlag.AlignRight)
            span = high[1] - low[1]
            line = [
                QPointF(
                    box.left() + x * box.width(), box.bottom() - box.height() * ((y - low[1]) / span if span else 0.5)
                )
                for x, y, *_ in points
            ]
            shade = QLinearGradient(0, box.top(), 0, box.bottom())
            shade.setColorAt(0, look.colour("good", 0.25))
            shade.setColorAt(1, look.colour("good", 0))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shade)
            painter.drawPolygon(QPolygonF([box.bottomLeft(), *line, box.bottomRight()]))
            painter.setPen(QPen(look.colour("good"), 2, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(QPolygonF(line))
            painter.setBrush(look.colour("good"))
            painter.drawEllipse(line[-1], 2, 2)
