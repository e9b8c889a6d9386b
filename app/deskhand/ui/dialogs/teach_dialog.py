"""Begins a lesson."""

import itertools
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from deskhand.client import Client, Job
from deskhand.ui.kit.buttons import Button, SegmentedControl
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Item, row
from deskhand.ui.kit.texts import Field, Text, hint
from deskhand.ui.language import tr
from deskhand.ui.voice.dictation import dictation_into
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace
from deskhand_resources import path_of

PLACES = (tr("The assistant’s desktop"), tr("My own screen"))
PRACTICE_NAME, PRACTICE = "Make a card", "Make a card for Anna"


def place_choice(workspace: Workspace) -> SegmentedControl | None:
    """Makes the choice of desktop. It also applies to later requests, as a task mostly runs where it was taught."""

    def choose(place: str) -> None:
        workspace.work_on_my_screen(place == PLACES[1])

    return (
        SegmentedControl(PLACES, PLACES[workspace.on_my_screen], choose)
        if workspace.desktop and workspace.is_local
        else None
    )


class TeachDialog(Dialog):
    """Asks for a lesson's sentence. `broken` is a task to teach again, as it is damaged or its lesson was cut short."""

    def __init__(self, host: QWidget, workspace: Workspace, sentence: str = "", broken: Data | None = None) -> None:
        super().__init__(host, tr("What will you show me?"), 520)
        self._workspace, self._broken = workspace, broken or {}
        self._sentence = Field(
            tr("The task in a sentence"), sentence, "Such as: Add tea to the shopping list", self._start
        )
        items: list[Item] = [
            Text(tr("Say it in one sentence, with the names and numbers that you will use.")),
            row(self._sentence, (dictation := dictation_into(workspace, self._sentence)).button),
            dictation,
        ]
        if choice := place_choice(workspace):
            items += [hint(tr("Where will you show it?")), choice]
        buttons = [
            Button(
                tr("Go on with it") if self._broken.get("unfinished") else tr("Start"),
                self._start,
                "circle-dot",
                "teach",
            )
        ]
        if broken:
            buttons.insert(0, Button(tr("Delete it"), self._delete, "trash-2"))
        self.open(*items, buttons=buttons)

    def _delete(self) -> None:
        self._workspace.request("DELETE", "/task", name=self._broken["task"])
        self.close()

    def _start(self) -> None:
        workspace, sentence, name = self._workspace, self._sentence.text().strip(), self._broken.get("task")
        if not sentence:
            self.complain(tr("First say what the task does."))
            return
        options = workspace.where() | {"resume": bool(self._broken.get("unfinished"))}
        workspace.begin(lambda client, **more: client.teach(name, sentence, **more), **options)
        workspace.say(tr("Do it now. I am watching."))
        self.close()


def practise(workspace: Workspace) -> None:
    def submit(client: Client, **options: Any) -> Job:
        if "desktop" not in options:
            client.request("POST", "/applications", what="Practice")
            client.request("POST", "/desktop/open", what="Practice")
        taken = {task["task"] for task in client.request("GET", "/overview")}
        names = itertools.chain([PRACTICE_NAME], (f"{PRACTICE_NAME} {number}" for number in itertools.count(2)))
        return client.teach(next(name for name in names if name not in taken), PRACTICE, **options)

    workspace.work_on_my_screen(False)
    if not workspace.desktop:
        QDesktopServices.openUrl(QUrl.fromLocalFile(path_of("practice.html")))
    workspace.practise(submit)
    workspace.say(tr("Make a card for anyone you like, then press Finish and review."))
