"""Offers to run a task with a file that was dropped on the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from deskhand.task.text.file_endings import PAPER_ENDINGS, SHEET_ENDINGS
from deskhand.ui import words
from deskhand.ui.dialogs.spreadsheet_dialog import SpreadsheetDialog
from deskhand.ui.dialogs.teach_dialog import TeachDialog
from deskhand.ui.dialogs.values_dialog import RunDialog
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Scroller, column
from deskhand.ui.kit.surfaces import Card
from deskhand.ui.kit.texts import Text, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace


def files_in(event: QDropEvent) -> list[Path]:
    paths = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
    return [path for path in paths if path.suffix.lower() in (*PAPER_ENDINGS, *SHEET_ENDINGS) or path.is_dir()]


def _can_use(task: Data, file: Path) -> bool:
    return bool(task.get("slots") if file.suffix.lower() in SHEET_ENDINGS else task.get("takes"))


def offer(
    host: QWidget, workspace: Workspace, files: list[Path], task: str = "", began: Callable[[], object] = lambda: None
) -> None:
    """Nothing runs before the user has said so. Without a task, the user chooses one."""
    if len(files) > 1:
        workspace.complain(tr("Drop one file, or the folder that has them all."))
    elif not task:
        _ask_which(host, workspace, files[0])
    elif not _can_use(workspace.task(task), files[0]):
        workspace.complain(tr("“{task}” takes no values from a file like {name}.", task=task, name=files[0].name))
    elif files[0].suffix.lower() in SHEET_ENDINGS:
        SpreadsheetDialog(host, workspace, task, began, files[0])
    else:
        values = {workspace.task(task)["takes"]: str(files[0])}
        ask = partial(RunDialog, host, workspace, began=began, trying=False, values=values)
        workspace.link.call(lambda client: client.task(task), ask, host)


def _ask_which(host: QWidget, workspace: Workspace, file: Path) -> None:
    def choose(task: str) -> None:
        dialog.close()
        offer(host, workspace, [file], task)

    def teach() -> None:
        dialog.close()
        TeachDialog(host, workspace, tr("Enter “{file}”", file=file))

    def card(task: Data) -> Card:
        made = Card(task["task"], partial(choose, task["task"]))
        column(Text(lines=2).say(task["sentence"], chips=words.chips(task)), margin=12, on=made)
        return made

    dialog, listing = Dialog(host, tr("What shall I do with {name}?", name=file.name), 540), Scroller(tr("Tasks"))
    fitting = [task for task in workspace.tasks if _can_use(task, file)]
    listing.show_items(map(card, fitting) if fitting else [hint(tr("None of my tasks takes such a file yet."))])
    listing.setFixedHeight(look.px(60) * min(len(fitting) or 1, 5))
    dialog.open(listing, buttons=[Button(tr("Teach me a task for it"), teach, "circle-dot")], focus=dialog)
