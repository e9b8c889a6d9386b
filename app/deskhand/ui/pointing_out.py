"""Shows a stuck run its target with one click, and ends that lesson by itself."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from deskhand.task.events import Event
from deskhand.ui.connection import ServiceConnection

# The lesson needs a look at the screen before the click, and at its result afterwards.
BEFORE_THE_CLICK, AFTER_THE_CLICK = 700, 1500  # ms


class PointingOut:
    def __init__(
        self, owner: QObject, link: ServiceConnection, point: tuple[int, int] | None, finish: Callable[[], None]
    ) -> None:
        """Without a `point`, the user makes the click."""
        self._owner, self._link, self.point, self._finish, self._has_clicked = owner, link, point, finish, False

    def hear(self, event: Event) -> None:
        if event["event"] == "recording" and self.point:
            self._link.send(input="move", x=self.point[0], y=self.point[1])
            QTimer.singleShot(BEFORE_THE_CLICK, self._owner, self._click)
        elif event["event"] == "gesture" and event["description"] != "Scroll" and not self._has_clicked:
            self._has_clicked = True
            QTimer.singleShot(AFTER_THE_CLICK, self._owner, self._finish)

    def _click(self) -> None:
        for down in (True, False):
            self._link.send(input="mouse", button="left", down=down)
