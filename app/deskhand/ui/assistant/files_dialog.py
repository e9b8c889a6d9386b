"""Lists the folder that the user shares with the assistant's desktop, and passes files in and out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from deskhand.client import Client, transfers
from deskhand.ui.dialogs.job_dialogs import save_from_service
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import Item, Scroller, row
from deskhand.ui.kit.texts import Text, hint
from deskhand.ui.language import tr
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

MOST_LISTED = 50


def send_file(
    workspace: Workspace, file: Path, then: Callable[[], object] = lambda: None, owner: QWidget | None = None
) -> None:
    def send(client: Client) -> None:
        client.request("POST", "/file", name=file.name, content=transfers.read(file, transfers.LARGEST_FILE))

    def sent(_: object) -> None:
        workspace.say(tr("{name} is in the shared folder.", name=file.name))
        then()

    workspace.link.call(send, sent, owner)


class FilesDialog(Dialog):
    def __init__(self, host: QWidget, workspace: Workspace) -> None:
        super().__init__(host, tr("Files that we share"), 560)
        self._workspace, self._list = workspace, Scroller(tr("Files"), gap=6)
        self._list.setFixedHeight(240)
        send = partial(
            choose_file, host, tr("Give me a file"), lambda file: send_file(workspace, file, self._fetch, self)
        )
        buttons = [Button(tr("Give me a file"), send, "upload", "accent")]
        if workspace.is_local and workspace.desktop:
            folder = QUrl.fromLocalFile(workspace.desktop["shared"])
            buttons.insert(0, Button(tr("Open the folder"), lambda: QDesktopServices.openUrl(folder), "folder"))
        about = hint(tr("My applications open and save their files here. You can also drop a file on my desktop."), 2)
        self.open(about, self._list, buttons=buttons)
        self._fetch()

    def _fetch(self) -> None:
        self._workspace.link.call(lambda client: client.request("GET", "/files"), self._show, self, self.complain)

    def _open(self, name: str) -> None:
        def request(client: Client) -> None:
            client.request("POST", "/file/open", name=name)

        self._workspace.link.call(request, lambda _: self.close(), self, self.complain)

    def _show(self, files: list[Data]) -> None:
        def line(name: str) -> Item:
            save = partial(save_from_service, self._host, self._workspace, Path(name).name, "/file", name=name)
            show = Button(tr("Open"), partial(self._open, name), "app-window", size=32)
            show.setAccessibleName(tr("Open {name}", name=name))
            return row(Text(name, lines=1), show, Button(tr("Save a copy"), save, "download", size=32))

        latest = sorted(files, key=lambda file: file["changed"], reverse=True)[:MOST_LISTED]
        self._list.show_items([line(file["file"]) for file in latest] or [hint(tr("There are none yet."))])
