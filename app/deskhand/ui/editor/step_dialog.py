"""The dialogs that change one step of a task."""

from functools import partial

from deskhand.ui import words
from deskhand.ui.editor.task_editor import TaskEditor
from deskhand.ui.kit.buttons import Button, DropDown, Toggle
from deskhand.ui.kit.dialog import Dialog, confirm
from deskhand.ui.kit.rows_and_columns import Item, row
from deskhand.ui.kit.texts import Field, hint
from deskhand.ui.kit.value_field import labelled
from deskhand.ui.language import tr
from deskhand.ui.words import Data


class StepDialog(Dialog):
    def __init__(self, editor: TaskEditor, step: Data, number: int) -> None:
        super().__init__(editor.host, tr("Step {number}", number=number), 540)
        self._editor, self._step, self._number = editor, step, number
        self._fields = {"label": Field(tr("Name"), step["label"], tr("Your own name for this step"), self._accept)}
        can_be_secret = "text" in step and not step["secret"]
        if can_be_secret:
            self._fields = {"text": Field(tr("Text to type"), step["text"], entered=self._accept)} | self._fields
        if "move_to" in step:
            self._fields["move_to"] = Field(tr("Move the file to"), step["move_to"], "~/Statements/", self._accept)
        self._fields["note"] = Field(tr("Note"), step["note"], entered=self._accept)
        self._first = {name: field.text() for name, field in self._fields.items()}
        self._commits = Toggle(tr("Ask me first, as this cannot be undone"), step["commits"])
        items: list[Item] = [
            editor.chipped(words.step_text(step)),
            *map(labelled, self._fields.values()),
            self._commits,
        ]
        if can_be_secret:
            items.append(
                row(
                    hint(tr("Is it a password? Then I should keep it locked away.")),
                    Button(tr("Make it secret"), self._hide),
                )
            )
        self.open(*items, buttons=[Button(tr("Save"), self._accept, kind="accent")])
        next(iter(self._fields.values())).selectAll()

    def _accept(self) -> None:
        texts = {name: field.text() for name, field in self._fields.items() if field.text() != self._first[name]}
        self._editor.revise(self, change="step", id=self._step["id"], commits=self._commits.isChecked(), **texts)

    def _hide(self) -> None:
        self.close()
        hide = partial(
            self._editor.workspace.request, "POST", "/task/secret", name=self._editor.name, step=self._number
        )
        warning = tr(
            "I will delete the lessons, earlier versions and pictures that show the text. That cannot be undone."
        )
        confirm(self._host, tr("Make this step secret?"), warning, tr("Make it secret"), hide)


class SuccessDialog(Dialog):
    def __init__(self, editor: TaskEditor, step: Data) -> None:
        super().__init__(editor.host, tr("How do I know that it worked?"), 560)

        def accept() -> None:
            if choice.chosen == "words" and not field.text().strip():
                self.complain(tr("Type the words that appear when it has worked."))
            else:
                wanted = {"words": field.text(), "change": "", "nothing": None}[choice.chosen]
                editor.revise(self, change="success", id=step["id"], words=wanted)

        field = Field(tr("The words"), step["success"] or "", tr("Such as: was saved"), accept)
        options = {
            "words": tr("These words appear"),
            "change": tr("Anything changes"),
            "nothing": tr("Nothing shows it"),
        }
        now = "nothing" if step["success"] is None else "words" if step["success"] else "change"
        choice: DropDown = DropDown(tr("What shows it"), options, now, lambda _: None)
        field.textEdited.connect(lambda _: choice.show_choice("words"))
        advice = hint(tr("A part of the message is enough. If it does not come, I stop and ask you."), 2)
        self.open(row(choice, field), advice, buttons=[Button(tr("Save"), accept, kind="accent")])
        field.selectAll()
