"""The quick prompt, which suggests tasks as one types."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QWidget

from deskhand.ui import words
from deskhand.ui.kit.rows_and_columns import column, refill, row
from deskhand.ui.kit.surfaces import Card
from deskhand.ui.kit.texts import Text, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.outside.floating import Floating
from deskhand.ui.panes.prompt_field import Prompt
from deskhand.ui.panes.question_card import QuestionCard
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

MOST_SUGGESTIONS = 5


class PromptBar(Floating):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("Ask Deskhand"), Qt.WindowType.Dialog)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._prompt, self._list, self._was_active = (
            workspace,
            Prompt(workspace, self._ask),
            column(gap=6),
            False,
        )
        self._prompt.setFixedWidth(look.px(560))
        self._has_asked, self._has_begun, below = False, False, QWidget()
        # Its size never changes, however many suggestions there are.
        below.setFixedSize(look.px(560), MOST_SUGGESTIONS * look.px(50))
        column(self._list, QuestionCard(workspace, None, None), None, gap=0, on=below)
        column(self._prompt, below, gap=8, margin=12, on=self).setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        workspace.stirred.connect(self._follow)
        self._prompt.field.textEdited.connect(self._suggest)
        self._suggest("")
        room = self.screen().availableGeometry()
        self.move(room.center().x() - look.px(292), room.top() + room.height() // 4)

    def come_forward(self, task: Data | None = None) -> None:
        self.show()
        self.activateWindow()
        self._take(task) if task else self._prompt.field.setFocus()

    def _suggest(self, typed: str) -> None:
        cards: list[QWidget] = []
        for task in words.suggestions(self._workspace.tasks, typed, MOST_SUGGESTIONS):
            cards.append(card := Card(task["task"], partial(self._take, task)))
            row(Text(lines=1).say(task["sentence"], chips=words.chips(task)), on=card).setContentsMargins(16, 9, 16, 9)
        refill(self._list, cards or [hint(tr("Type what I should do, and press Enter."))])

    def _take(self, task: Data) -> None:
        text, start, length = words.suggestion_for(task)
        field = self._prompt.field
        field.setFocus(Qt.FocusReason.OtherFocusReason)
        field.setText(text)
        field.setSelection(start, length)

    def _ask(self, sentence: str) -> None:
        self._has_asked = self._workspace.asks_in_prompt = True
        refill(self._list, [])
        self._workspace.ask(sentence)

    def _follow(self) -> None:
        """Stays open for any question that comes before the work begins."""
        ours = [one for one in self._workspace.activities.all.values() if one.is_ours and one.about["do"] == "ask"]
        is_asking = any(one.question or not (one.has_desktop or "run" in one.about) for one in ours[-1:])
        self._has_begun |= self._has_asked and bool(ours)
        if self._has_begun and not is_asking:
            self.close()

    def closeEvent(self, _: object) -> None:
        self._workspace.asks_in_prompt = False
        if self._has_asked and self._workspace.activities.asking:
            self._workspace.wanted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.focusNextPrevChild(down := event.key() == Qt.Key.Key_Down)
            while self.focusWidget().parent() is self._prompt and self.focusWidget() is not self._prompt.field:
                self.focusNextPrevChild(down)  # skip the round buttons

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            if self._was_active and not self.isActiveWindow():
                self.close()
            self._was_active = self.isActiveWindow()
