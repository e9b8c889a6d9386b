"""A thin bar that shows a share."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.painting import painting, rounded
from deskhand.ui.language import tr
from deskhand.ui.look import look

HEIGHT = 6


class ProgressBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._share = 0.0
        self.setFixedHeight(HEIGHT)

    def fill_to(self, share: float) -> None:
        self._share = share
        self.setAccessibleName(tr("{percent} percent", percent=round(100 * share)))
        self.show()
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            for share, colour in ((1, "line"), (self._share, "glow")):
                rounded(painter, QRectF(0, 0, self.width() * share, HEIGHT), HEIGHT / 2, look.colour(colour))
