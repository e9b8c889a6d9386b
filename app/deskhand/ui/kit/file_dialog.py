"""Chooses a file on this computer, with the system's own dialog where Qt has one."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget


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
