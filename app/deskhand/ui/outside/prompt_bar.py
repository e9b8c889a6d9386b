"""The quick prompt, which suggests tasks as one types."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout

from deskhand.ui import words
from deskhand.ui.kit.rows_and_columns import column, refill, row
from deskhand.ui.kit.surfaces import Card
from deskhand.ui.kit.texts import Text
from deskhand.ui.look import look
from deskhand.ui.outside.floating import Floating
from deskhand.ui.panes.tasks_pane import Prompt
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace


class PromptBar(Floating):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Ask Deskhand", Qt.WindowType.Dialog)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._prompt, self._list, self._was_active = workspace, Prompt(self._ask), column(gap=6), False
        self._prompt.setFixedWidth(look.px(560))
        column(self._prompt, self._list, gap=8, margin=12, on=self).setSizeConstraint(
            QLayout.SizeConstraint.SetFixedSize
        )
        self._prompt.field.textEdited.connect(self._suggest)
        self._suggest("")
        room = self.screen().availableGeometry()
        self.move(room.center().x() - look.px(292), room.top() + room.height() // 4)

    def come_forward(self, task: Data | None = None) -> None:
        self.show()
        self.activateWindow()
        self._take(task) if task else self._prompt.field.setFocus()

    def _suggest(self, typed: str) -> None:
        cards = []
        for task in words.suggestions(self._workspace.tasks, typed):
            cards.append(card := Card(task["task"], partial(self._take, task)))
            row(Text(lines=1).say(task["sentence"], chips=words.chips(task)), on=card).setContentsMargins(16, 9, 16, 9)
        refill(self._list, cards)

    def _take(self, task: Data) -> None:
        text, start, length = words.suggestion_for(task)
        field = self._prompt.field
        field.setFocus(Qt.FocusReason.OtherFocusReason)
        field.setText(text)
        field.setSelection(start, length)

    def _ask(self, sentence: str) -> None:
        self._workspace.ask(sentence)
        self.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.focusNextPrevChild(down := event.key() == Qt.Key.Key_Down)
            if self.focusWidget().parent() is self._prompt and self.focusWidget() is not self._prompt.field:
                self.focusNextPrevChild(down)  # skip the round Ask button

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            if self._was_active and not self.isActiveWindow():
                self.close()
            self._was_active = self.isActiveWindow()
