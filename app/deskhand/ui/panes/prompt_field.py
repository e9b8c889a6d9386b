"""The field in which the user writes or says a request."""

from collections.abc import Callable

from deskhand.ui.kit.buttons import icon_button
from deskhand.ui.kit.rows_and_columns import column, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Field
from deskhand.ui.language import tr
from deskhand.ui.voice.dictation import dictation_into
from deskhand.ui.workspace import Workspace


class Prompt(Glass):
    def __init__(self, workspace: Workspace, submit: Callable[[str], object]) -> None:
        super().__init__("card", 27)
        self._submit = submit
        self.field = Field(tr("What should I do?"), example=tr("What should I do?"), entered=self._send)
        self.field.setProperty("bare", True)
        self._dictation = dictation_into(workspace, self.field)
        ask = icon_button(tr("Ask"), "arrow-up", self._send, "accent", 42)
        line = row(self.field, self._dictation.button, ask, gap=4)
        column(self._dictation, line, gap=0, on=self).setContentsMargins(18, 6, 6, 6)

    def _send(self) -> None:
        if sentence := self.field.text().strip():
            self.field.clear()
            self._dictation.hide()
            self._submit(sentence)
