"""The bar above the assistant's desktop: a web application's Back, Reload and address, and the ways in and out."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from deskhand.ui.assistant.files_dialog import FilesDialog
from deskhand.ui.kit.buttons import Button, Entry, icon_button, pop_up
from deskhand.ui.kit.rows_and_columns import row
from deskhand.ui.kit.texts import Field
from deskhand.ui.language import tr
from deskhand.ui.workspace import Workspace

_KEYS = {"back": ("alt", "left"), "reload": ("f5",)}


class DesktopBar(QWidget):
    def __init__(self, workspace: Workspace, host: QWidget, enlarge: Callable[[str], None]) -> None:
        """`enlarge` turns the "large" or the "full" view on or off."""
        super().__init__()
        self._workspace, self._address = (
            workspace,
            Field(tr("Web address"), example=tr("Type a web address"), entered=self._open),
        )
        self._page_buttons = [
            icon_button(tr("Back to the last page"), "arrow-left", partial(self._turn, "back"), "plain", 34),
            icon_button(tr("Reload the page"), "rotate-cw", partial(self._turn, "reload"), "plain", 34),
        ]
        entries: list[Entry] = [(tr("Give it what I copied"), self._paste), (tr("Take what it copied"), self._copy)]
        clipboard: Button = Button(tr("Clipboard"), lambda: pop_up(clipboard, entries), "clipboard", size=34)
        row(
            *self._page_buttons,
            self._address,
            Button(tr("Files"), partial(FilesDialog, host, workspace), "folder", size=34),
            clipboard,
            icon_button(tr("Larger or smaller"), "maximize-2", partial(enlarge, "large"), "plain", 34),
            icon_button(tr("Full screen"), "maximize", partial(enlarge, "full"), "plain", 34),
            gap=6,
            on=self,
        )
        workspace.stirred.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        workspace = self._workspace
        self.setVisible(bool(workspace.desktop) and workspace.link.is_up)
        address = workspace.front_window.get("address", "")
        for button in self._page_buttons:
            button.setEnabled(bool(address))
        if not self._address.hasFocus() and self._address.text() != (shown := address * address.startswith("http")):
            self._address.setText(shown)
            self._address.setCursorPosition(0)

    def _open(self) -> None:
        if address := self._address.text().strip():
            self._address.clearFocus()
            self._workspace.request("POST", "/desktop/open", what=address)

    def _turn(self, action: str) -> None:
        workspace = self._workspace
        if not ((lesson := workspace.activities.lesson) and lesson.is_on_own):
            workspace.request("POST", "/desktop/page", action=action)
            return
        for down, names in ((True, _KEYS[action]), (False, _KEYS[action][::-1])):  # a lesson must hear it as a step
            for name in names:
                workspace.link.send(input="key", name=name, down=down)

    def _paste(self) -> None:
        text, said = QGuiApplication.clipboard().text(), tr("It is on my clipboard. Paste it with Ctrl+V.")
        self._workspace.link.call(
            lambda client: client.request("POST", "/desktop/clipboard", text=text), lambda _: self._workspace.say(said)
        )

    def _copy(self) -> None:
        def take(held: dict[str, str]) -> None:
            if held["text"]:
                QGuiApplication.clipboard().setText(held["text"])
            self._workspace.say(tr("It is on your clipboard.") if held["text"] else tr("My clipboard holds no text."))

        self._workspace.link.call(lambda client: client.request("GET", "/desktop/clipboard"), take)
