"""The dock, with the assistant's applications and a menu for its windows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from deskhand.ui.kit.buttons import Button, Entry, icon_button, pop_up
from deskhand.ui.kit.rows_and_columns import refill, row
from deskhand.ui.language import tr
from deskhand.ui.workspace import Workspace


class Dock(QWidget):
    def __init__(self, workspace: Workspace, add_application: Callable[[], None]) -> None:
        super().__init__()
        self._workspace, self._room = workspace, 0
        self._shown: object = None
        self._buttons, self._icons = row(), dict[str, QPixmap]()
        self._more = icon_button(
            tr("More windows"), "ellipsis", lambda: pop_up(self._more, self._entries()), "plain", 38
        )
        row(self._buttons, Button(tr("Add app"), add_application, "plus"), self._more, on=self)
        workspace.stirred.connect(self._follow)

    def fit(self, room: int) -> None:
        self._room = room
        self._follow()

    def _follow(self) -> None:
        desktop, front = self._workspace.desktop, self._workspace.front_window.get("application")
        self.setVisible(bool(desktop) and self._workspace.link.is_up)
        if not desktop or self._shown == (wanted := (desktop["applications"], desktop["windows"], self._room)):
            return
        self._shown, buttons, room = wanted, [], self._room - 170
        for application in desktop["applications"]:
            name = application["application"]
            button = Button(name, partial(self._open, name), "globe" if application["address"] else "app-window")
            button.marked = name == front
            self._fetch_icon(button, name)
            if (room := room - button.sizeHint().width() - 8) >= 0:  # the rest are in the menu
                buttons.append(button)
        refill(self._buttons, buttons)

    def _fetch_icon(self, button: Button, name: str) -> None:
        def show(image: QImage) -> None:
            button.picture = self._icons[name] = QPixmap.fromImage(image)
            button.update()

        button.picture = self._icons.get(name, QPixmap())
        self._workspace.link.call(
            lambda client: QImage.fromData(client.request("GET", "/desktop/icon", name=name)),
            show,
            button,
            lambda _: None,
        )

    def _open(self, name: str) -> None:
        self._workspace.request("POST", "/desktop/open", what=name)

    def _entries(self) -> list[Entry]:
        workspace, desktop, front = self._workspace, self._workspace.desktop or {}, self._workspace.front_window
        entries: list[Entry] = [
            (tr("Open {application}", application=a["application"]), partial(self._open, a["application"]))
            for a in desktop["applications"]
        ]
        for window in (window for window in desktop["windows"] if not window["active"]):
            entries.append(
                (
                    tr("Switch to {title}", title=window["title"]),
                    partial(workspace.request, "POST", "/desktop/window", window=window["window"]),
                )
            )
        close = partial(workspace.request, "DELETE", "/desktop/window", window=front.get("window"))
        return [*entries, (tr("Close this window"), close if front else None)]
