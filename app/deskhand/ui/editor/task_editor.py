"""Holds the task that a page shows, and sends the user's changes to the service."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.texts import Field, Text, hint
from deskhand.ui.language import tr
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace


@dataclass
class TaskEditor:
    workspace: Workspace
    host: QWidget
    page: QWidget
    name: str
    redraw: Callable[[], object]
    leave: Callable[[], object]
    task: Data = field(default_factory=dict)

    def revise(self, dialog: Dialog | None = None, **revision: Any) -> None:
        def failed(message: str) -> None:
            dialog.complain(words.plain(message)) if dialog else self.workspace.complain(message)
            self.redraw()  # a toggle may show a change that was refused

        arguments = {"name": self.name, "version": self.task["version"], "revision": revision}
        self.workspace.link.call(
            lambda client: client.request("POST", "/task/revise", **arguments),
            lambda _: dialog and dialog.close(),
            dialog or self.page,
            failed,
        )

    def show_steps(self, after: int, replace: bool = False) -> None:
        """Runs the task up to this step, and then watches the user."""
        name, workspace = self.name, self.workspace
        workspace.begin(
            lambda client, **options: client.teach(name, "", after=after, replace=replace, **options),
            **workspace.where(),
        )
        step = after + 1
        workspace.lesson_goal = (
            tr("Show me step {step} alone.", step=step)
            if replace
            else tr("Show me only what comes before step {step}.", step=step)
        )
        if not replace and after == len(self.task["steps"]):
            workspace.lesson_goal = tr("Show me only what comes at the end.")
        workspace.say(tr("I do the steps before it first. Then it is your turn."))
        self.leave()

    def ask_for_text(self, title: str, advice: str, text: str, revision: Callable[[str], Data]) -> None:
        def accept() -> None:
            self.revise(dialog, **revision(entry.text()))

        dialog, entry = Dialog(self.host, title, 560), Field(title, text, entered=accept)
        dialog.open(hint(advice, 3), entry, buttons=[Button(tr("Save"), accept, kind="accent")])
        entry.selectAll()

    def ask_for_source(self, step: Data) -> None:
        advice = tr(
            "Say it with the task's values, such as “total minus shipping” or “the last word of name in capitals”."
        )
        now = "".join(source.partition(" is ")[2].partition(", or else ")[0] for source in step["sources"][:1])
        revision = {"change": "source", "id": step["id"], "source": "value"}
        self.ask_for_text(tr("How I work it out"), advice, now, lambda text: revision | {"words": text})

    def rename_value(self, value: str) -> None:
        advice = tr("This is what I call it in the steps, in my questions and in spreadsheets.")
        self.ask_for_text(
            tr("Its new name"),
            advice,
            words.named(value),
            lambda name: {"change": "name", "value": value, "name": name},
        )

    def chipped(self, text: str, role: str = "body", lines: int = 3) -> Text:
        """Returns the text with each of the task's values drawn as a chip."""
        return Text(role=role, lines=lines).say(text, chips=words.chips(self.task, text))
