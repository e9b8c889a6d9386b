"""The card of the settings page that makes a backup, and goes back to one."""

import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.dialog import confirm
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import row
from deskhand.ui.kit.surfaces import boxed
from deskhand.ui.kit.texts import Text
from deskhand.ui.language import tr
from deskhand.ui.workspace import Workspace


def backup_card(workspace: Workspace, host: QWidget) -> QWidget:
    said = Text(tr("One file with your tasks, history, memory and settings. Passwords are left out."), "small", lines=4)

    def send(route: str, file: Path) -> None:
        said.say(tr("Working on it…"), "muted")
        workspace.link.call(
            lambda client: client.request("POST", route, file=str(file))["message"],
            lambda message: said.say(message, "text"),
            said,
            lambda why: said.say(words.plain(why), "warn"),
        )

    def ask_first(file: Path) -> None:
        warning = tr(
            "Everything goes back to how it is in {file}. I keep a backup of what is here now.", file=file.name
        )
        confirm(host, tr("Go back to this backup?"), warning, tr("Go back"), partial(send, "/restore", file))

    name = f"Deskhand {datetime.date.today()}.zip"
    save = Button(tr("Back up…"), lambda: choose_file(host, tr("Back up"), partial(send, "/backup"), (".zip",), name))
    load = Button(tr("Restore…"), lambda: choose_file(host, tr("Choose a backup"), ask_first, (".zip", ".db")))
    card = boxed(row(said, save, load))
    card.setEnabled(workspace.is_local)
    return card
