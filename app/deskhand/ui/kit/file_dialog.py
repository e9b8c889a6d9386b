"""Chooses a file on this computer, with the system's own dialog where Qt has one."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from deskhand.ui.kit.painting import painting
from deskhand.ui.look import draw_icon, look

_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "plus",
}


def choose_file(
    host: QWidget, title: str, chosen: Callable[[Path], object], endings: Sequence[str] = (), save_as: str = ""
) -> None:
    """Opens a file dialog, returns at once, and calls `chosen` later. A name in `save_as` makes it a save dialog."""
    dialog = QFileDialog(host.window(), title, str(Path.home()), " ".join(f"*{ending}" for ending in endings))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()
    _restyle(dialog)


def _restyle(dialog: QFileDialog) -> None:
    """Qt's own dialog has dark icons, whatever the theme. A system's dialog has no such buttons."""
    for button in dialog.findChildren(QToolButton):
        if icon := _ICONS.get(button.objectName()):
            (picture := QPixmap(48, 48)).fill(Qt.GlobalColor.transparent)
            with painting(picture) as painter:
                draw_icon(painter, icon, QRectF(picture.rect()), look.colour("text"))
            button.setIcon(picture)
            button.setIconSize(QSize(22, 22))
        button.setVisible(bool(icon))
