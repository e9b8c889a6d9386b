"""Leads the user to a Deskhand on Linux, which has a desktop of its own: in WSL, a container or another machine."""

import sys
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from deskhand.client import Client, DeskhandError
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, SegmentedControl
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Item, column, refill, row
from deskhand.ui.kit.surfaces import boxed
from deskhand.ui.kit.texts import Field, Text
from deskhand.ui.language import tr
from deskhand.ui.workspace import Workspace

ADDRESS = "http://127.0.0.1:8765"
_START = "installers/install.sh && (~/.local/bin/deskhand serve --port 8765 &)"
_CODE = tr("Show its access code, and copy that into the field below.")
WAYS = {
    tr("In WSL"): [
        (tr("In PowerShell, install Debian."), "wsl --install Debian"),
        (tr("In Debian, in a copy of Deskhand’s files, install and start it."), _START),
        (_CODE, "~/.local/bin/deskhand serve --token"),
    ],
    tr("In a container"): [
        (tr("In a copy of Deskhand’s files, build it."), "docker build -f installers/Containerfile -t deskhand ."),
        (
            tr("Start it."),
            "docker run -d --name deskhand --restart unless-stopped --init --shm-size 1g -v deskhand:/data"
            " -p 127.0.0.1:8765:8765 deskhand",
        ),
        (_CODE, "docker exec deskhand deskhand serve --token"),
    ],
    tr("On another computer"): [
        (tr("On that Linux computer, in a copy of Deskhand’s files, install and start it."), _START),
        (_CODE, "~/.local/bin/deskhand serve --token"),
        (tr("On this computer, open a tunnel to it."), "ssh -N -L 8765:127.0.0.1:8765 NAME@COMPUTER"),
    ],
}


class ServerDialog(Dialog):
    _checked = Signal(str)  # what is wrong, or ""

    def __init__(self, host: QWidget, workspace: Workspace) -> None:
        super().__init__(host, tr("Give me a desktop of my own"), 680)
        self._workspace, self._steps = workspace, column(gap=6)
        ways = list(WAYS)[sys.platform != "win32" :]
        self._address = Field(tr("Address"), workspace.prefs.server or ADDRESS)
        self._code = Field(tr("Access code"), example=tr("Access code"), entered=self._check, secret=True)
        self._checked.connect(self._finish)
        self._show_steps(ways[0])
        about = Text(
            tr("That needs Linux. Its tasks are kept there, apart from those on this computer."), "small", lines=2
        )
        choice, fields = SegmentedControl(ways, ways[0], self._show_steps), row(self._address, self._code)
        self.open(
            about,
            choice,
            self._steps,
            fields,
            buttons=[Button(tr("Connect"), self._check, kind="accent")],
            focus=self._code,
        )

    def _show_steps(self, way: str) -> None:
        refill(self._steps, [_step(number, *step) for number, step in enumerate(WAYS[way], 1)])

    def _check(self) -> None:
        """The window keeps its present service unless the new one answers, and has a desktop."""
        address, code, checked = self._address.text().strip(), self._code.text().strip(), self._checked

        def check() -> None:
            try:
                has_desktop = Client(address, code, self._workspace.folder, start=False).status()["has_desktop"]
                checked.emit("" if has_desktop else tr("That Deskhand is not on Linux, so it has no desktop either."))
            except DeskhandError as error:
                is_code = error.code == "unauthorized" or not code
                checked.emit(tr("That is not its access code. Copy it again.") if is_code else words.plain(str(error)))

        self.complain(tr("Trying it…"))
        (checker := ThreadPoolExecutor(1)).submit(check)
        checker.shutdown(wait=False)

    def _finish(self, problem: str) -> None:
        if problem:
            self.complain(problem)
            return
        self.close()
        self._workspace.connect_to(self._address.text().strip(), self._code.text().strip())


def _step(number: int, what: str, command: str) -> Item:
    copy = Button(
        tr("Copy line {number}", number=number), lambda: QGuiApplication.clipboard().setText(command), size=30
    )
    return boxed(
        row(column(Text(f"{number}. {what}", "small", lines=2), Text(command, "small", "muted", lines=2), gap=2), copy)
    )
