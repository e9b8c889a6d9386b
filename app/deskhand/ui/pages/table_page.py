"""What a run brought back: its table, its downloads, and what became of each row."""

from collections.abc import Callable
from functools import partial
from pathlib import PureWindowsPath

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.dialogs.job_dialogs import WorkbookDialog, save_from_service
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Item, fill, row
from deskhand.ui.kit.surfaces import boxed
from deskhand.ui.kit.texts import Text, caption, hint
from deskhand.ui.language import tr
from deskhand.ui.pages.parts import Page
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

ROWS_AT_ONCE = 50
MOST_COLUMNS, MOST_LISTED = 8, 30
_STATES = {
    "left out": tr("Left out"),
    "unsure": tr("Check this one"),
    "waiting": tr("Not done yet"),
    "begun": tr("Stopped here"),
}


def has_results(run: Data) -> bool:
    return bool(run.get("table") or run.get("files") or run.get("handled"))


class TablePage(Page):
    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None], run: Data) -> None:
        super().__init__(workspace, host, go, tr("Results"))
        self._run, self._most = run, ROWS_AT_ONCE
        self._table: list[dict[str, str]] = run.get("table") or []
        self._columns = list(dict.fromkeys(name for line in self._table for name in line))
        title = Text(words.title(run, workspace.task(run["task"])), "strong", lines=3)
        side: list[Item] = [boxed(title, hint(words.plain(run["message"])))]
        if files := run.get("files", [])[:MOST_LISTED]:
            side += [4, caption(tr("Files")), *(self._file(index, path) for index, path in enumerate(files))]
        if open_rows := [one for one in run.get("handled", ()) if one["status"] != "done"][:MOST_LISTED]:
            lines = (
                row(Text(one["row"], lines=1), Text(_STATES[one["status"]], "small", "warn", lines=1))
                for one in open_rows
            )
            side += [4, caption(tr("Rows that need you")), boxed(*lines, gap=4)]
        self.side.show_items(side)
        if self._table:
            add = [Button(tr("Add to a workbook"), self._ask_for_workbook, "plus").wide()] if workspace.is_local else []
            saves = (
                Button(name, partial(self._save, kind), "download").wide()
                for name, kind in (("Excel", "xlsx"), ("CSV", "csv"))
            )
            fill(self.foot, [row(*saves), *add])
        self._show_rows()

    def _show_rows(self) -> None:
        columns = self._columns[:MOST_COLUMNS]
        cells = [[line.get(name, "") for name in columns] for line in self._table]
        cells = cells or [[one["row"], _STATES.get(one["status"], tr("Done"))] for one in self._run.get("handled", ())]
        heading = [
            Text(words.capital(words.named(name)), "strong", lines=1) for name in columns or (tr("Row"), tr("Result"))
        ]
        lines = [
            row(*heading, gap=16),
            *(row(*(Text(text, lines=1) for text in line), gap=16) for line in cells[: self._most]),
        ]
        for line in lines:
            for index in range(line.count()):
                line.setStretch(index, 1)
        more = [Button(tr("Show more rows"), self._more)] if len(cells) > self._most else []
        self.main.show_items([caption(words.rows(len(cells))), boxed(*lines), *more] if cells else [])

    def _more(self) -> None:
        self._most += ROWS_AT_ONCE
        self._show_rows()

    def _file(self, index: int, path: str) -> Item:
        name = PureWindowsPath(path).name
        save = partial(
            save_from_service, self.host, self.workspace, name, "/run/file", number=self._run["run"], index=index
        )
        folder = QUrl.fromLocalFile(path[: -len(name)])
        # Only the folder is opened, because a download may be a program.
        show = [
            icon_button(tr("Show the folder of {name}", name=name), "folder", lambda: QDesktopServices.openUrl(folder))
        ]
        return boxed(
            row(
                Text(name, lines=1),
                *show * self.workspace.is_local,
                icon_button(tr("Save {name}", name=name), "download", save),
                gap=2,
            )
        )

    def _save(self, kind: str) -> None:
        name = f"{words.file_stem(self._run['task'])}.{kind}"
        save_from_service(self.host, self.workspace, name, "/run/table", number=self._run["run"], kind=kind)

    def _ask_for_workbook(self) -> None:
        def add(dialog: Dialog, file: str, key: str) -> None:
            def done(added: Data) -> None:
                dialog.close()
                self.workspace.complain(added["message"])

            self.workspace.link.call(
                lambda client: client.request("POST", "/run/table", number=self._run["run"], file=file, key=key),
                done,
                dialog,
                dialog.complain,
            )

        WorkbookDialog(self.host, tr("Add the rows to a workbook"), self._columns, {}, add)
