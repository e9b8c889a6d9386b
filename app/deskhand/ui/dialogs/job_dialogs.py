"""The dialogs for a task's filter or condition, for its table, and for chaining it to another task."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from deskhand.client import Client, transfers
from deskhand.ui import words
from deskhand.ui.dialogs.values_dialog import labelled
from deskhand.ui.kit.buttons import Button, Toggle, pop_up
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import Item, row
from deskhand.ui.kit.texts import Field, Text, hint
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

TABLE_ENDINGS = (".xlsx", ".csv")
MOST_SUBJECTS = 8


class ConditionDialog(Dialog):
    def __init__(self, host: QWidget, block: Data, revise: Callable[..., None]) -> None:
        is_loop = block["kind"] == "each"
        super().__init__(host, "Which rows shall I take?" if is_loop else "When shall I do it?", 600)

        def accept() -> None:
            revise(dialog=self, change="conditions", id=block["id"], text=field.text())

        subject = next(iter(block["subjects"]), "total")
        field = Field("Only if", block["conditions"], f"{subject} is not Closed", accept)
        items: list[Item] = [Text(block["doubt"], "small", "warn", lines=3)] if block["doubt"] else []
        items += [
            labelled(field),
            hint('Use is, is not, contains, under, over, between, before or after. Join tests with "and".', 2),
        ]
        if is_loop:
            items.append(
                hint(f"Leave it empty for all rows. The list has: {', '.join(block['subjects'][:MOST_SUBJECTS])}.", 3)
            )
        self.open(*items, buttons=[Button("Save", accept, kind="accent")])


class WorkbookDialog(Dialog):
    """Asks for a workbook, and for the column that tells a new row from one that is there already."""

    def __init__(
        self, host: QWidget, title: str, columns: list[str], old: Data, chosen: Callable[[Dialog, str, str], None]
    ) -> None:
        super().__init__(host, title, 600)
        self._key = old.get("key", columns[0])

        def accept() -> None:
            chosen(self, field.text().strip(), self._key)

        def choose(key: str) -> None:
            self._key = key
            button.become(words.named(key) or "Add every row", "chevron-down")

        field = Field("Workbook", old.get("file", ""), str(Path.home() / "Debtors.xlsx"), accept)
        browse = Button(
            "Choose…", lambda: choose_file(host, title, lambda file: field.setText(str(file)), TABLE_ENDINGS)
        )
        entries = [(words.named(key) or "Add every row", partial(choose, key)) for key in (*columns, "")]
        button = Button(
            words.named(self._key) or "Add every row", lambda: pop_up(button, list(entries)), "chevron-down"
        )
        self.open(
            row(labelled(field), browse),
            row(hint("Leave out the rows that it has already, going by"), button),
            buttons=[Button("Save", accept, kind="accent")],
        )


def save_from_service(host: QWidget, workspace: Workspace, name: str, path: str, /, **arguments: object) -> None:
    """Asks where to save what a route returns, and saves it there."""

    def save(file: Path) -> None:
        def fetch(client: Client) -> None:
            transfers.write(file, client.request("GET", path, **arguments))

        workspace.link.call(fetch, lambda _: workspace.complain(f"Saved as {file}"))

    choose_file(host, "Save as", save, [Path(name).suffix], name)


class ChainDialog(Dialog):
    def __init__(
        self, host: QWidget, workspace: Workspace, first: Data, then: Data, made: Callable[[str], None]
    ) -> None:
        super().__init__(host, f"Then do “{then['task']}”", 600)
        self._workspace, self._tasks, self._made = workspace, (first["task"], then["task"]), made
        self._name = Field("New task", f"{first['task']}, then {then['task']}"[:100], entered=self._accept)
        self._each_row = Toggle("For each row of the table", bool(first["columns"]))
        self._values = {
            slot: Field(words.capital(words.named(slot)), entered=self._accept) for slot in then["examples"]
        }
        items: list[Item] = [
            labelled(self._name),
            *[self._each_row] * bool(first["columns"]),
            *map(labelled, self._values.values()),
        ]
        if self._values and first["outputs"]:
            found = ", ".join(f"{{{name}}}" for name in first["outputs"])
            items.append(hint(f"To use what the first task finds, write {found}. An empty value goes by its name.", 3))
        self.open(*items, buttons=[Button("Make the task", self._accept, kind="accent")])

    def _accept(self) -> None:
        values = {slot: field.text() for slot, field in self._values.items() if field.text().strip()}
        arguments = {"name": self._name.text().strip(), "first": self._tasks[0], "then": self._tasks[1]}

        def done(task: Data) -> None:
            self.close()
            self._made(task["task"])

        each_row = self._each_row.isChecked()
        self._workspace.link.call(
            lambda client: client.request("POST", "/task/chain", each_row=each_row, values=values, **arguments),
            done,
            self,
            lambda message: self.complain(words.plain(message)),
        )
