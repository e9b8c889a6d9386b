"""Drawing and animation helpers that many widgets share."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import QEasingCurve, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QPaintDevice, QPainter, QPen
from PySide6.QtWidgets import QWidget

from deskhand.ui.look import look

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


@contextlib.contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        yield painter


def rounded(
    painter: QPainter,
    box: QRectF,
    radius: float,
    fill: QColor | QBrush | None,
    line: QColor | None = None,
    width: float = 1,
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
    painter.setPen(Qt.PenStyle.NoPen if line is None else QPen(line, width))
    inset = 0 if line is None else width / 2
    radius = min(radius, box.height() / 2 - inset)
    painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), radius, radius)


def write(painter: QPainter, box: QRectF, text: str, role: str, colour: QColor, align: Qt.AlignmentFlag = LEFT) -> None:
    """Draws one line of text, cut off with an ellipsis if it does not fit."""
    painter.setFont(font := look.font(role))
    painter.setPen(colour)
    line = QFontMetrics(font).elidedText(
        re.sub(r"[^\S\N{NO-BREAK SPACE}]+", " ", text[:400]).strip(" "),
        Qt.TextElideMode.ElideRight,
        int(box.width()) + 1,
    )
    painter.drawText(box, align, line)


def width_of(text: str, role: str) -> int:
    return QFontMetrics(look.font(role)).horizontalAdvance(text[:400]) + 2


def line_height(role: str) -> int:
    return QFontMetrics(look.font(role)).height()


class Eased:
    """A value that moves to each new goal, or jumps there with reduced motion."""

    def __init__(self, owner: QWidget, value: Any, milliseconds: int, moved: Callable[[], None] | None = None) -> None:
        self.value, self._milliseconds, self._moved = value, milliseconds, moved or owner.update
        self._animation = QVariantAnimation(owner)
        self._animation.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._animation.valueChanged.connect(self._take)

    def _take(self, value: Any) -> None:
        self.value = value
        self._moved()

    def jump(self, value: Any) -> None:
        self._animation.stop()
        self._take(value)

    def to(self, goal: Any) -> None:
        if look.calm:
            self.jump(goal)
            return
        self._animation.stop()
        self._animation.blockSignals(True)
        self._animation.setStartValue(self.value)
        self._animation.setEndValue(goal)
        self._animation.setDuration(self._milliseconds)
        self._animation.blockSignals(False)
        self._animation.start()
