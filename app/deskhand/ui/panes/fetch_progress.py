"""Shows how far the installer has got with the parts that it fetches after the first start."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from deskhand.client import fetching
from deskhand.ui.kit.progress_bar import ProgressBar
from deskhand.ui.kit.rows_and_columns import column
from deskhand.ui.kit.texts import hint
from deskhand.ui.language import tr


class FetchProgress(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._words, self._bar = hint("", lines=3), ProgressBar()
        column(self._words, self._bar, 6, on=self)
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
        self._bar.fill_to((done + 0.5) / total)
        said = tr(
            "You can teach me now. I am still fetching the rest of me: part {part} of {total}.",
            part=done + 1,
            total=total,
        )
        self._words.say(said)
