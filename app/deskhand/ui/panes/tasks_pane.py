"""The user's pane: the tasks, and the prompt."""

import contextlib
import datetime
import functools
import os
import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.dialogs.teach_dialog import TeachDialog
from deskhand.ui.dialogs.values_dialog import import_task, run_task
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import Scroller, column, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Field, Text, caption, hint
from deskhand.ui.panes.task_card import TaskCard
from deskhand.ui.workspace import Workspace

# Further cards are made a moment later, so that a long list never blocks the window.
CARDS_AT_ONCE = 12


class Prompt(Glass):
    def __init__(self, submit: Callable[[str], object]) -> None:
        super().__init__("card", 30)
        self._submit, self.field = submit, Field("What should I do?", example="What should I do?", entered=self._send)
        self.field.setProperty("bare", True)
        row(self.field, icon_button("Ask", "arrow-up", self._send, "accent", 42), on=self).setContentsMargins(
            18, 6, 6, 6
        )

    def _send(self) -> None:
        if sentence := self.field.text().strip():
            self.field.clear()
            self._submit(sentence)


class TasksPane(QWidget):
    def __init__(self, workspace: Workspace, host: QWidget, show_task: Callable[[str], None]) -> None:
        super().__init__()
        self._workspace, self._host, self._show_task = workspace, host, show_task
        self._greeting, self._news = Text("", "title", lines=1), hint("", lines=2)
        self._list, self._cards = Scroller("Your tasks"), dict[str, TaskCard]()
        self._list.show_items([empty := hint("None yet. Teach me one, or begin with the practice page.")])
        self._empty = empty
        bring_in = icon_button(
            "Import a task",
            "upload",
            lambda: choose_file(host, "Import a task", partial(import_task, workspace), [".zip"]),
        )
        teach = Button("Teach me a task", lambda: TeachDialog(host, workspace), "circle-dot", size=44).wide()
        column(
            self._greeting, self._news, 8, row(caption("Your tasks"), bring_in), self._list, 6, teach, gap=4, on=self
        )
        workspace.stirred.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        workspace = self._workspace
        self._greeting.say(words.greeting(datetime.datetime.now().hour, _full_name()))
        count = len(workspace.news)
        self._news.say(
            f"{count} message{'s' * (count > 1)} came while you were away." if count else "Ask me, or choose a task."
        )
        self._empty.setVisible(workspace.is_loaded and not workspace.tasks)
        for name in self._cards.keys() - {task["task"] for task in workspace.tasks}:
            self._cards.pop(name).deleteLater()
        doing = {
            one.about["task"]: "Running now" if one.has_desktop else "Waiting its turn"
            for one in reversed(workspace.activities.all.values())
        }
        made = 0
        for index, task in enumerate(workspace.tasks):
            if (name := task["task"]) not in self._cards:
                if (made := made + 1) > CARDS_AT_ONCE:
                    QTimer.singleShot(10, self, self._follow)
                    return
                self._cards[name] = TaskCard(name, partial(self._choose, name), partial(self._run, name))
            if self._list.items.indexOf(card := self._cards[name]) != index:
                self._list.items.insertWidget(index, card)
            card.follow(task, doing.get(name, ""))

    def _run(self, name: str) -> None:
        run_task(self._host, self._workspace, name)

    def _choose(self, name: str) -> None:
        workspace, task = self._workspace, self._workspace.task(name)
        if "sentence" not in task:
            TeachDialog(self._host, workspace, broken=task)
        elif task["last"] and task["last"]["status"] == "stuck" and (workspace.stuck or {}).get("task") != name:
            workspace.offer_help(task["last"]["run"], otherwise=partial(self._show_task, name))
        else:
            self._show_task(name)


@functools.cache
def _full_name() -> str:
    if sys.platform != "win32":
        import pwd

        with contextlib.suppress(KeyError):
            user = pwd.getpwuid(os.getuid())
            return name if (name := user.pw_gecos.partition(",")[0]) != user.pw_name else ""
    return ""
