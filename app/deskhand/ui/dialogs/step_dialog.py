"""Changes one step of a task."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from deskhand.ui.dialogs.values_dialog import labelled
from deskhand.ui.kit.buttons import Button, Toggle
from deskhand.ui.kit.dialog import Dialog, confirm
from deskhand.ui.kit.rows_and_columns import Item, row
from deskhand.ui.kit.texts import Field, hint
from deskhand.ui.words import Data


class StepDialog(Dialog):
    def __init__(
        self,
        host: QWidget,
        step: Data,
        revise: Callable[..., None],
        make_secret: Callable[[], None],
        show_more: Callable[[], None],
    ) -> None:
        super().__init__(host, step["description"], 540)
        self._step, self._revise, self._make_secret = step, revise, make_secret
        self._fields = {"label": Field("Name", step["label"], "Your own name for this step", self._accept)}
        if can_be_secret := "text" in step and not step["secret"]:
            self._fields["text"] = Field("Text to type", step["text"], entered=self._accept)
        if "move_to" in step:
            self._fields["move_to"] = Field(
                "Move the file to", step["move_to"], "~/Statements/{number}.pdf", self._accept
            )
        self._fields["note"] = Field("Note", step["note"], entered=self._accept)
        self._first = {name: field.text() for name, field in self._fields.items()}
        self._commits = Toggle("Ask me first, as this cannot be undone", step["commits"])
        items: list[Item] = [*map(labelled, self._fields.values()), self._commits]
        if can_be_secret:
            items.append(
                row(hint("Is it a password? Then it belongs in your keyring."), Button("Make it secret", self._hide))
            )
        more = Button("Show more steps after this", self.close, "graduation-cap")
        more.clicked.connect(lambda: show_more())
        self.open(*items, buttons=[more, Button("Save", self._accept, kind="accent")])

    def _accept(self) -> None:
        texts = {name: field.text() for name, field in self._fields.items() if field.text() != self._first[name]}
        self._revise(dialog=self, change="step", id=self._step["id"], commits=self._commits.isChecked(), **texts)

    def _hide(self) -> None:
        self.close()
        words = "I will delete the lessons, earlier versions and pictures that show the text. That cannot be undone."
        confirm(self._host, "Make this step secret?", words, "Make it secret", self._make_secret)
