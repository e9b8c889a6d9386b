"""The assistant's face, whose colour is its mood."""

from PySide6.QtCore import QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRadialGradient
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.painting import painting
from deskhand.ui.look import look

MOODS = {
    "idle": ("#9db8ee", "#6a64d8"),
    "working": ("#62a4ff", "#2f4fe8"),
    "teaching": ("#ffc25c", "#e0642c"),
    "needs you": ("#ff8a8f", "#d42a3a"),
}


def draw_orb(painter: QPainter, box: QRectF, mood: str) -> None:
    shine = QRadialGradient(box.topLeft() + QPointF(0.34, 0.3) * box.width(), box.width() * 0.75)
    for share, colour in zip((0, 0.5, 1), ("#ffffff", *MOODS[mood]), strict=True):
        shine.setColorAt(share, QColor(colour))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(shine)
    painter.drawEllipse(box)


class Orb(QWidget):
    """Shows the orb. Given a `halo` margin in pixels, it sends out rings while it is visible."""

    def __init__(self, size: int, halo: int = 0) -> None:
        super().__init__()
        self.setFixedSize(size + 2 * halo, size + 2 * halo)
        self._halo, self._mood = halo, "working" if halo else "idle"
        self._pulse = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=2600)
        self._pulse.setLoopCount(-1)
        self._pulse.valueChanged.connect(lambda _: self.update())

    def feel(self, mood: str) -> None:
        self._mood = mood
        self.update()

    def showEvent(self, _: object) -> None:
        if self._halo and not look.calm:
            self._pulse.start()

    def hideEvent(self, _: object) -> None:
        self._pulse.stop()

    def paintEvent(self, _: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(self._halo, self._halo, -self._halo, -self._halo)
        with painting(self) as painter:
            for ring in range(3 if self._halo else 0):
                share = (float(self._pulse.currentValue() or 0.1) + ring / 3) % 1
                painter.setPen(QPen(look.colour("glow", 0.7 * (1 - share)), 2))
                painter.drawEllipse(box.center(), *[box.width() / 2 + (self._halo - 2) * share] * 2)
            draw_orb(painter, box, self._mood)
