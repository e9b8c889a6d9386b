"""Chooses a file on this computer, in the window's own look."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QDir, QFileInfo, QModelIndex
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFileSystemModel, QListView, QWidget

from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.layout import row
from deskhand.ui.kit.sheet import Sheet
from deskhand.ui.kit.texts import Field, hint
from deskhand.ui.look import icon, look


class _Files(QFileSystemModel):
    def data(self, index: QModelIndex, role: int = 0) -> object:  # type: ignore[override]
        if role == 1:  # the decoration
            return QIcon(icon("folder" if self.isDir(index) else "file", 32, look.colour("glow").name()))
        return super().data(index, role)


class Picker(Sheet):
    """With a `name` it is for saving. The folders are read on a thread of Qt's."""

    def __init__(
        self, host: QWidget, title: str, chosen: Callable[[Path], object], endings: Sequence[str] = (), name: str = ""
    ) -> None:
        super().__init__(host, title, 560)
        self._chosen, self._saving = chosen, bool(name)
        self._model, self._list, self._where = _Files(self), QListView(), hint("", lines=1)
        self._model.setFilter(QDir.Filter.AllDirs | QDir.Filter.Files | QDir.Filter.NoDotAndDotDot)
        self._model.setNameFilters([f"*{ending}" for ending in endings])
        self._model.setNameFilterDisables(False)
        self._list.setModel(self._model)
        self._list.setAccessibleName("Files")
        self._list.setFixedHeight(260)
        self._list.clicked.connect(self._pick)
        self._list.activated.connect(self._pick)
        self._name = Field("File name", name, "Or type a name or a path", self._accept)
        self._enter(Path.home())
        up = icon_button("Folder above", "arrow-up", lambda: self._enter(self._folder.parent), "plain")
        done = Button("Save" if name else "Choose", self._accept, kind="accent")
        self.open(row(up, self._where), self._list, self._name, buttons=[done])

    def _enter(self, folder: Path) -> None:
        self._folder = folder
        self._where.say(str(folder))
        self._list.setRootIndex(self._model.setRootPath(str(folder)))

    def _pick(self, index: QModelIndex) -> None:
        path = Path(self._model.filePath(index))
        self._enter(path) if self._model.isDir(index) else self._name.setText(path.name)

    def _accept(self) -> None:
        path = self._folder / self._name.text().strip().replace(
            "~/", f"{Path.home()}/", self._name.text().startswith("~/")
        )
        if (info := QFileInfo(str(path))).isDir():
            self._enter(path)
            self._name.clear() if not self._saving else None
        elif info.exists() == self._saving:
            self.complain(
                "That file is there already. Choose another name." if self._saving else "There is no such file."
            )
        else:
            self.close()
            self._chosen(path)
