"""The dialogs for a task's filter or condition, for its table, and for chaining it to another task."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from deskhand.client import Client, transfers
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, DropDown, Toggle
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import Item, row
from deskhand.ui.kit.texts import Field, Text, hint
from deskhand.ui.kit.value_field import labelled
from deskhand.ui.language import tr
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

TABLE_ENDINGS = (".xlsx", ".csv")
MOST_SUBJECTS = 8


class ConditionDialog(Dialog):
    def __init__(self, host: QWidget, block: Data, revise: Callable[..., None]) -> None:
        is_loop = block["kind"] == "each"
        super().__init__(host, tr("Which rows shall I take?") if is_loop else tr("When shall I do it?"), 600)

        def accept() -> None:
            revise(dialog=self, change="conditions", id=block["id"], text=field.text())

        subject = next(iter(block["subjects"]), "total")
        field = Field(tr("Only if"), block["conditions"], f"{subject} is not Closed", accept)
        items: list[Item] = [Text(block["doubt"], "small", "warn", lines=3)] if block["doubt"] else []
        items += [
            labelled(field),
            hint(tr('Use is, is not, contains, under, over, between, before or after. Join tests with "and".'), 2),
        ]
        if is_loop:
            items.append(
                hint(
                    tr(
                        "Leave it empty for all rows. The list has: {subjects}.",
                        subjects=", ".join(block["subjects"][:MOST_SUBJECTS]),
                    ),
                    3,
                )
            )
        self.open(*items, buttons=[Button(tr("Save"), accept, kind="accent")])


class WorkbookDialog(Dialog):
    """Asks for a workbook, and for the column that tells a new row from one that is there already."""

    def __init__(
        self, host: QWidget, title: str, columns: list[str], old: Data, chosen: Callable[[Dialog, str, str], None]
    ) -> None:
        super().__init__(host, title, 600)

        def accept() -> None:
            chosen(self, field.text().strip(), key.chosen)

        field = Field(tr("Workbook"), old.get("file", ""), str(Path.home() / "Debtors.xlsx"), accept)
        browse = Button(
            tr("Choose…"), lambda: choose_file(host, title, lambda file: field.setText(str(file)), TABLE_ENDINGS)
        )
        options = {name: words.named(name) for name in columns} | {"": tr("Add every row")}
        key = DropDown(tr("The column that tells new rows"), options, old.get("key", columns[0]), lambda _: None)
        self.open(
            row(labelled(field), browse),
            row(hint(tr("Leave out the rows that it has already, going by")), key),
            buttons=[Button(tr("Save"), accept, kind="accent")],
        )


def save_from_service(host: QWidget, workspace: Workspace, name: str, path: str, /, **arguments: object) -> None:
    """Asks where to save what a route returns, and saves it there."""

    def save(file: Path) -> None:
        def fetch(client: Client) -> None:
            transfers.write(file, client.request("GET", path, **arguments))

        workspace.link.call(fetch, lambda _: workspace.complain(tr("Saved as {file}", file=file)))

    choose_file(host, tr("Save as"), save, [Path(name).suffix], name)


class ChainDialog(Dialog):
    def __init__(
        self, host: QWidget, workspace: Workspace, first: Data, then: Data, made: Callable[[str], None]
    ) -> None:
        super().__init__(host, tr("Then do “{task}”", task=then["task"]), 600)
        self._workspace, self._tasks, self._made = workspace, (first["task"], then["task"]), made
        self._name = Field(
            tr("New task"), tr("{task}, then {last}", task=first["task"], last=then["task"])[:100], entered=self._accept
        )
        self._each_row = Toggle(tr("For each row of the table"), bool(first["columns"]))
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
            items.append(
                hint(
                    tr(
                        "To use what the first task finds, write {found}. An empty value goes by its name.", found=found
                    ),
                    3,
                )
            )
        self.open(*items, buttons=[Button(tr("Make the task"), self._accept, kind="accent")])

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
