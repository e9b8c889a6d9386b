"""Chooses a file on this computer, in the window's own look."""

import contextlib
import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import row
from deskhand.ui.kit.texts import Field, hint
from deskhand.ui.look import icon, look

MOST_LISTED = 1000  # any other is chosen by typing its name


class Picker(Dialog):
    """With a `name` it is for saving."""

    _listed = Signal(object, object)

    def __init__(
        self, host: QWidget, title: str, chosen: Callable[[Path], object], endings: Sequence[str] = (), name: str = ""
    ) -> None:
        super().__init__(host, title, 560)
        self._chosen, self._saving, self._endings = chosen, bool(name), tuple(endings) or ("",)
        self._list, self._where, self._entries = QListWidget(), hint("", lines=1), list[tuple[bool, str]]()
        self._list.setAccessibleName("Files")
        self._list.setFixedHeight(260)
        self._list.clicked.connect(self._pick)
        self._list.activated.connect(self._pick)
        self._listed.connect(self._show)
        self._name = Field("File name", name, "Or type a name or a path", self._accept)
        self._enter(Path.home())
        up = icon_button("Folder above", "arrow-up", lambda: self._enter(self._folder.parent), "plain")
        done = Button("Save" if name else "Choose", self._accept, kind="accent")
        self.open(row(up, self._where), self._list, self._name, buttons=[done])

    def _enter(self, folder: Path) -> None:
        self._folder = folder
        self._where.say(str(folder))
        self._show(folder, [])
        threading.Thread(target=self._read, args=[folder], name="folder", daemon=True).start()  # it may be on a network

    def _read(self, folder: Path) -> None:
        with contextlib.suppress(OSError, RuntimeError), os.scandir(folder) as entries:  # or the sheet has closed
            found = [(not entry.is_dir(), entry.name) for entry in entries if not entry.name.startswith(".")]
            wanted = (entry for entry in found if not entry[0] or entry[1].lower().endswith(self._endings))
            self._listed.emit(folder, sorted(wanted, key=lambda entry: (entry[0], entry[1].casefold()))[:MOST_LISTED])

    def _show(self, folder: Path, entries: list[tuple[bool, str]]) -> None:
        if folder == self._folder:
            self._entries = entries
            self._list.clear()
            icons = [QIcon(icon(name, 32, look.colour("glow").name())) for name in ("folder", "file")]
            for is_file, name in entries:
                QListWidgetItem(icons[is_file], name, self._list)

    def _pick(self, index: QModelIndex) -> None:
        for is_file, name in self._entries[index.row() : index.row() + 1]:
            self._name.setText(name) if is_file else self._enter(self._folder / name)

    def _accept(self) -> None:
        try:
            path = self._folder / Path(self._name.text().strip()).expanduser()
            is_folder, exists = path.is_dir(), path.exists()
        except (OSError, RuntimeError):
            self.complain("I cannot use that name. Choose another.")
            return
        if is_folder:
            self._enter(path)
            self._name.clear()
        elif exists == self._saving:
            self.complain("That file is there already. Choose another name." if exists else "There is no such file.")
        else:
            self.close()
            self._chosen(path)
