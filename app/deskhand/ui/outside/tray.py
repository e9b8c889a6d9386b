"""The tray icon with its menu, and notifications."""

import sys
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QLayout, QMenu, QSystemTrayIcon

from deskhand.ui.kit.buttons import Entry, fill_menu
from deskhand.ui.kit.orb import Orb, draw_orb
from deskhand.ui.kit.painting import painting
from deskhand.ui.kit.rows_and_columns import column, row
from deskhand.ui.kit.texts import Text
from deskhand.ui.look import WHITE, draw_icon, look
from deskhand.ui.outside.floating import Floating

TOAST_SECONDS = 8
# Each state has an icon, so that the states differ by more than their colour.
_SIGNS = {"working": "play", "teaching": "circle-dot", "needs you": "hand"}


def icon_for(mood: str) -> QIcon:
    (pixmap := QPixmap(64, 64)).fill(Qt.GlobalColor.transparent)
    with painting(pixmap) as painter:
        draw_orb(painter, QRectF(3, 3, 58, 58), mood)
        if mood in _SIGNS:
            draw_icon(painter, _SIGNS[mood], QRectF(16, 16, 34, 34), WHITE)
    return QIcon(pixmap)


class Toast(Floating):
    """A notification for Linux, where Qt's balloon has a stock look and a daemon would read the text as markup."""

    def __init__(self, message: str, mood: str, chosen: Callable[[], None]) -> None:
        super().__init__("Deskhand's message", Qt.WindowType.ToolTip)
        self._chosen, orb, text = chosen, Orb(32), Text(lines=5)
        orb.feel(mood)
        text.setFixedWidth(look.px(320))
        text.resize(look.px(320), 0)
        lines = column(Text("Deskhand", "strong", lines=1), text.say(message), gap=2)
        row(orb, lines, gap=14, margin=16, on=self).setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        room, size = self.screen().availableGeometry(), self.sizeHint()
        self.move(room.right() - size.width() - 16, room.bottom() - size.height() - 16)
        QTimer.singleShot(1000 * TOAST_SECONDS, self, self.hide)
        self.show()

    def mousePressEvent(self, _: object) -> None:
        self.hide()
        self._chosen()


class Tray(QSystemTrayIcon):
    def __init__(self, entries: Callable[[], list[Entry]], chosen: Callable[[], None]) -> None:
        super().__init__()
        self._entries, self._chosen, self._menu = entries, chosen, QMenu()
        self._mood, self._listed = "", list[object]()
        self._toast: Toast | None = None
        self.setContextMenu(self._menu)
        self.activated.connect(lambda reason: chosen() if reason == QSystemTrayIcon.ActivationReason.Trigger else None)
        self.messageClicked.connect(chosen)
        self.follow("idle")
        self.show()

    def follow(self, mood: str, tasks: Sequence[str] = ()) -> None:
        if mood != self._mood:
            self._mood = mood
            self.setIcon(icon_for(mood))
            self.setToolTip(f"Deskhand: {mood}")
        entries = self._entries()
        if self._listed != (listed := [*tasks, *(entry and (entry[0], bool(entry[1])) for entry in entries)]):
            self._listed = list(listed)
            fill_menu(self._menu, entries)

    def tell(self, message: str) -> None:
        if self.isSystemTrayAvailable() and not sys.platform.startswith("linux"):
            self.showMessage("Deskhand", message, self.icon())
            return
        self.put_away()
        self._toast = Toast(message, self._mood, self._chosen)

    def put_away(self) -> None:
        if self._toast:
            self._toast.hide()
            self._toast.deleteLater()
        self._toast = None
