"""The backdrop, and the glass on it."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from deskhand.ui.kit.buttons import Action, Pressable
from deskhand.ui.kit.painting import Eased, painting, rounded
from deskhand.ui.kit.rows_and_columns import Item, column
from deskhand.ui.look import look

SHEEN = 0.05


class Backdrop(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._warmth = Eased(self, float(look.teaching), 350)
        self._pixmaps: dict[bool, QPixmap] = {}
        self._made_for: object = None

    def follow_mode(self) -> None:
        self._warmth.to(float(look.teaching))

    def _pixmap(self, teaching: bool) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if self._made_for != (wanted := (self.size(), ratio, look.theme)):
            self._made_for, self._pixmaps = wanted, {}
        if teaching not in self._pixmaps:
            image = look.backdrop(teaching).scaled(self.size() * ratio, mode=Qt.TransformationMode.SmoothTransformation)
            self._pixmaps[teaching] = pixmap = QPixmap.fromImage(image)
            pixmap.setDevicePixelRatio(ratio)
        return self._pixmaps[teaching]

    def paintEvent(self, _: QPaintEvent) -> None:
        warmth = self._warmth.value
        with QPainter(self) as painter:
            if warmth < 1:
                painter.drawPixmap(0, 0, self._pixmap(False))
            if warmth > 0:
                painter.setOpacity(warmth)
                painter.drawPixmap(0, 0, self._pixmap(True))


class Glass(QWidget):
    """A glass panel. Use the fill "glass" on the backdrop, "card" on glass, and "solid" over anything bright."""

    def __init__(
        self, fill: str = "glass", radius: int = 22, line: str = "line", parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._fill, self._radius, self.line = fill, radius, line

    def paintEvent(self, _: QPaintEvent) -> None:
        box = QRectF(self.rect())
        with painting(self) as painter:
            rounded(painter, box, self._radius, look.colour(self._fill), look.colour(self.line))
            if self._fill != "card":
                sheen = QLinearGradient(0, 0, 0, 160)
                sheen.setColorAt(0, QColor.fromRgbF(1, 1, 1, SHEEN))
                sheen.setColorAt(1, QColor.fromRgbF(1, 1, 1, 0))
                painter.setClipRect(0, 0, self.width(), 160)
                rounded(painter, box, self._radius, QBrush(sheen))


class Card(Pressable):
    """A card that is pressed as a whole. Give it a layout."""

    def __init__(self, name: str, action: Action) -> None:
        super().__init__(name, action)
        self.line = "line"
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        layout = self.layout()
        return layout.sizeHint() if layout else QSize()

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            self.surface(painter, QRectF(self.rect()), 14, "card", self.line)


def boxed(*items: Item, gap: int = 8) -> Glass:
    column(*items, gap=gap, margin=14, on=(card := Glass("card", 14)))
    return card
