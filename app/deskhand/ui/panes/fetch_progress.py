"""Shows how far the installer has got with the parts that it fetches after the first start."""

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from deskhand.client import fetching
from deskhand.ui.kit.painting import painting, rounded
from deskhand.ui.kit.rows_and_columns import column
from deskhand.ui.kit.texts import hint
from deskhand.ui.language import tr
from deskhand.ui.look import look

BAR_HEIGHT = 6


class FetchProgress(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._words, self._share = hint("", lines=3), 0.0
        column(self._words, 3 * BAR_HEIGHT, on=self)
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._follow)
        self._timer.start()
        self._follow()

    def _follow(self) -> None:
        if not (progress := fetching.progress()):
            self._timer.stop()
            self.hide()
            return
        done, total = progress
        self._share = (done + 0.5) / total
        said = tr(
            "You can teach me now. I am still fetching the rest of me: part {part} of {total}.",
            part=done + 1,
            total=total,
        )
        self._words.say(said)
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            for share, colour in ((1, "line"), (self._share, "glow")):
                bar = QRectF(0, self.height() - 2 * BAR_HEIGHT, self.width() * share, BAR_HEIGHT)
                rounded(painter, bar, BAR_HEIGHT / 2, look.colour(colour))
