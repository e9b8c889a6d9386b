"""The page on which the user searches, changes and deletes what the assistant remembers."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.dialog import Dialog, confirm
from deskhand.ui.kit.rows_and_columns import Item, column, row
from deskhand.ui.kit.surfaces import Glass, boxed
from deskhand.ui.kit.texts import Field, Text, caption, hint
from deskhand.ui.language import tr
from deskhand.ui.pages.history_page import TracePage
from deskhand.ui.pages.parts import Page
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

MOST_SHOWN = 60


class MemoryPage(Page):
    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None]) -> None:
        super().__init__(workspace, host, go, tr("Memory"))
        self._new = Field(tr("Something to remember"), example="Such as: my office is in Leeds", entered=self._remember)
        about = hint(tr("Tell me facts about you, and say “my office” in any request. Passwords do not belong here."))
        self.side.show_items(
            [
                boxed(
                    Text(tr("Remember that…"), "strong"),
                    self._new,
                    row(None, Button(tr("Remember"), self._remember, kind="accent")),
                ),
                about,
            ]
        )
        self._search = Field(
            tr("Search"), example=tr("Search facts, notes, tasks and what I have read"), entered=self._find
        )
        self._search.textChanged.connect(lambda text: None if text else self._find())
        self.body.insertLayout(0, row(self._search, Button(tr("Search"), self._find, "search")))
        self._facts: list[Data] | None = None
        workspace.stored.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if self._facts != self.workspace.facts:
            self._facts = self.workspace.facts
            self._find()

    def _find(self) -> None:
        if not (sought := self._search.text().strip()):
            self._show(
                tr("Facts and notes"),
                self.workspace.facts[::-1],
                tr("Nothing yet. Tell me something in the box at the left."),
            )
            return

        def found(result: Data) -> None:
            if sought == self._search.text().strip():
                self._show(tr("Found"), result["memories"], tr("I remember nothing like that."))

        self._show(tr("Found"), [], tr("Searching. The first time takes a little while."))
        self.workspace.link.call(lambda client: client.recall(sought).wait(), found, self)

    def _show(self, title: str, memories: list[Data], if_none: str) -> None:
        def items() -> Iterator[Item]:
            yield from (4, caption(title))
            yield from map(self._card, memories[:MOST_SHOWN]) if memories else [hint(if_none)]
            if len(memories) > MOST_SHOWN:
                yield hint(tr("Search to find the older ones."))

        self.main.show_items(items())

    def _card(self, memory: Data) -> Glass:
        lines = column(
            Text(words.capital(memory["text"]), lines=3),
            hint(f"{memory['kind'].capitalize()} · {words.moment(memory['created'])}"),
            gap=2,
        )
        buttons = []
        if memory["kind"] in ("fact", "note"):
            warning = tr("“{text}” will be gone for good, also from the runs that used it.", text=memory["text"])
            forget = partial(self.workspace.request, "DELETE", "/facts", subject=memory["subject"])
            buttons = [icon_button(tr("Change"), "pencil", partial(self._edit, memory))]
            buttons.append(
                icon_button(
                    tr("Forget"),
                    "trash-2",
                    partial(confirm, self.host, tr("Forget this?"), warning, tr("Forget it"), forget),
                )
            )
        elif memory["run"]:
            buttons = [
                icon_button(
                    tr("See the run"),
                    "eye",
                    lambda: self.go(TracePage(self.workspace, self.host, self.go, memory["run"])),
                )
            ]
        return boxed(row(lines, *buttons, gap=2))

    def _remember(self) -> None:
        if text := self._new.text().strip():
            self.workspace.link.call(
                lambda client: client.request("POST", "/facts", text=text), lambda _: self._new.clear(), self
            )

    def _edit(self, memory: Data) -> None:
        def save() -> None:
            text = field.text()

            def replace(client: Client) -> None:
                client.request("POST", "/facts", text=text, instead_of=memory["subject"])

            self.workspace.link.call(replace, lambda _: dialog.close(), dialog, dialog.complain)

        dialog, field = (
            Dialog(self.host, tr("Remember that…")),
            Field(tr("What to remember"), memory["text"], entered=save),
        )
        dialog.open(field, buttons=[Button(tr("Save"), save, kind="accent")])
