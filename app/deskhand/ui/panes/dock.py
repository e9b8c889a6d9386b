"""The dock, with the assistant's applications and a menu for its windows, clipboard and files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QWidget

from deskhand.client import Client, transfers
from deskhand.ui.kit.buttons import Button, Entry, icon_button, pop_up
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import refill, row
from deskhand.ui.workspace import Workspace


class Dock(QWidget):
    def __init__(self, workspace: Workspace, host: QWidget, add_application: Callable[[], None]) -> None:
        super().__init__()
        self._workspace, self._host, self._room = workspace, host, 0
        self._shown: object = None
        self._buttons = row()
        self._more = icon_button("More", "ellipsis", lambda: pop_up(self._more, self._entries()), "plain", 38)
        row(self._buttons, Button("Add app", add_application, "plus"), self._more, on=self)
        workspace.stirred.connect(self._follow)

    def fit(self, room: int) -> None:
        self._room = room
        self._follow()

    def _front(self) -> dict[str, object]:
        return next((window for window in (self._workspace.desktop or {}).get("windows", ()) if window["active"]), {})

    def _follow(self) -> None:
        desktop, front = self._workspace.desktop, self._front().get("application")
        self.setVisible(bool(desktop) and self._workspace.link.is_up)
        if not desktop or self._shown == (wanted := (desktop["applications"], front, self._room)):
            return
        self._shown, buttons, room = wanted, [], self._room - 170
        for application in desktop["applications"]:
            name = application["application"]
            button = Button(name, partial(self._open, name), "globe" if application["address"] else "app-window")
            button.marked = name == front
            if (room := room - button.sizeHint().width() - 8) >= 0:  # the rest are in the menu
                buttons.append(button)
        refill(self._buttons, buttons)

    def _open(self, name: str) -> None:
        self._workspace.request("POST", "/desktop/open", what=name)

    def _entries(self) -> list[Entry]:
        workspace, desktop, front = self._workspace, self._workspace.desktop or {}, self._front()
        entries: list[Entry] = [
            (f"Open {a['application']}", partial(self._open, a["application"])) for a in desktop["applications"]
        ]
        for window in (window for window in desktop["windows"] if not window["active"]):
            entries.append(
                (
                    f"Switch to {window['title']}",
                    partial(workspace.request, "POST", "/desktop/window", window=window["window"]),
                )
            )
        close = partial(workspace.request, "DELETE", "/desktop/window", window=front.get("window"))
        entries += [("Close this window", close if front else None), None]
        entries += [("Send it my clipboard", self._paste), ("Fetch its clipboard", self._copy)]
        entries.append(
            ("Send it a file…", lambda: choose_file(self._host, "Send a file to the shared folder", self._send))
        )
        if workspace.is_local:
            entries.append(
                ("Open the shared folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(desktop["shared"])))
            )
        return entries

    def _paste(self) -> None:
        text, said = QGuiApplication.clipboard().text(), "It is on my clipboard. Paste it with Ctrl+V."
        self._workspace.link.call(
            lambda client: client.request("POST", "/desktop/clipboard", text=text), lambda _: self._workspace.say(said)
        )

    def _copy(self) -> None:
        def take(held: dict[str, str]) -> None:
            if held["text"]:
                QGuiApplication.clipboard().setText(held["text"])
            self._workspace.say("It is on your clipboard." if held["text"] else "My clipboard holds no text.")

        self._workspace.link.call(lambda client: client.request("GET", "/desktop/clipboard"), take)

    def _send(self, file: Path) -> None:
        def send(client: Client) -> None:
            client.request("POST", "/file", name=file.name, content=transfers.read(file, transfers.LARGEST_FILE))

        self._workspace.link.call(send, lambda _: self._workspace.say(f"{file.name} is in the shared folder."))
