"""Checks a spreadsheet, and runs a task for each of its rows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from deskhand.client import BadInput, Client, Job
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.texts import Text
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

ENDINGS = (".csv", ".tsv", ".xlsx")


class SpreadsheetDialog(Dialog):
    """Runs a task for each row of a file. A file that has run before is resumed, unless the user says otherwise."""

    def __init__(self, host: QWidget, workspace: Workspace, task: str, began: Callable[[], object], file: Path) -> None:
        super().__init__(host, file.name)
        self._workspace, self._task, self._began, self._file = workspace, task, began, file
        self._said = Text("Reading it…")
        self._all, self._rest = (
            Button("Do all rows", partial(self._run, False)),
            Button("Do the rest", partial(self._run, True), "play", "accent"),
        )
        self.open(self._said, buttons=[self._all, self._rest], focus=self)
        for button in (self._all, self._rest):
            button.hide()
        workspace.link.call(self._check, self._checked, self, lambda why: self._said.say(words.plain(why), "warn"))

    def _submit(self, client: Client, **options: Any) -> Job:
        return client.run_each(self._task, self._file, **options)

    def _check(self, client: Client) -> tuple[Data, Data | str]:
        whole = self._submit(client, dry_run=True).wait()
        try:
            return whole, self._submit(client, dry_run=True, resume=True).wait()
        except BadInput as error:
            return whole, "" if error.code == "nothing_to_resume" else str(error)

    def _checked(self, found: tuple[Data, Data | str]) -> None:
        count, rest = found[0]["rows"].get("planned", 0), found[1]
        if isinstance(rest, dict):
            left = rest["rows"].get("planned", 0)
            self._said.say(f"I have run this file before, and {left} of its {count} rows are left.")
            self._rest.setVisible(bool(left))
        elif rest:
            self._said.say(f"I have run this file before. {words.plain(rest)}", "warn")
        else:
            self._said.say(
                f"I will do this for {count} row{'s' * (count != 1)}, and write the results beside the file."
            )
        self._all.become(*(("Do all rows again", "", "plain") if rest else ("Do all rows", "play", "accent")))
        self._all.show()

    def _run(self, resume: bool) -> None:
        self._workspace.begin(self._submit, resume=resume, **self._workspace.where())
        self.close()
        self._began()
