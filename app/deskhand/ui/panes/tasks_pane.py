"""The user's pane: what needs the user, and the tasks."""

import contextlib
import datetime
import functools
import os
import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.dialogs.teach_dialog import TeachDialog
from deskhand.ui.dialogs.values_dialog import import_task, run_task
from deskhand.ui.kit.buttons import Button, icon_button
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import Scroller, column, row
from deskhand.ui.kit.surfaces import boxed
from deskhand.ui.kit.texts import Field, Text, caption, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.panes.fetch_progress import FetchProgress
from deskhand.ui.panes.need_list import NeedList
from deskhand.ui.panes.task_card import TaskCard
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

# Further cards are made when the user asks for them, so that a long list never slows the window down.
CARDS_AT_ONCE = 12
ROOMY_HEIGHT = 850  # in a lower window, the greeting makes way for a need or an answer


class TasksPane(QWidget):
    def __init__(
        self, workspace: Workspace, host: QWidget, show_task: Callable[[str], None], show_need: Callable[[Data], object]
    ) -> None:
        super().__init__()
        self._workspace, self._host, self._show_task = workspace, host, show_task
        self._greeting, self._news = Text("", "title", lines=1), hint("", lines=2)
        self._list, self._cards = Scroller(tr("Your tasks")), dict[str, TaskCard]()
        self._list.show_items([empty := hint("")])
        self._empty = empty
        bring_in = icon_button(
            tr("Import a task"),
            "upload",
            lambda: choose_file(host, tr("Import a task"), partial(import_task, workspace), [".zip"]),
        )
        teach = Button(tr("Teach me a task"), lambda: TeachDialog(host, workspace), "circle-dot", size=44).wide()
        self._search = Field(tr("Find a task"), example=tr("Find a task"))
        self._search.textChanged.connect(lambda _: self._follow())
        self._most, self._more = CARDS_AT_ONCE, Button(tr("Show more tasks"), self._show_more, kind="bare").wide()
        self._list.items.insertWidget(1, self._more)
        start = partial(workspace.request, "POST", "/settings", name="start-at-login", value="yes")
        warning = Text(tr("After a restart, your schedules wait until you open me."), "small", "warn", lines=3)
        self._warning = boxed(warning, row(None, Button(tr("Start when I log in"), start, size=30)), gap=4)
        heading = row(caption(tr("Your tasks")), bring_in)
        column(
            self._greeting,
            self._news,
            FetchProgress(),
            4,
            self._warning,
            4,
            NeedList(workspace, show_need),
            heading,
            self._search,
            self._list,
            6,
            teach,
            gap=4,
            on=self,
        )
        workspace.stirred.connect(self._follow)
        self._follow()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._follow()

    def _show_more(self) -> None:
        self._most += CARDS_AT_ONCE
        self._follow()

    def _follow(self) -> None:
        workspace = self._workspace
        self._greeting.say(words.greeting(datetime.datetime.now().hour, _full_name()))
        count = len(workspace.news)
        came = (
            tr("A message came while you were away.")
            if count == 1
            else tr("{count} messages came while you were away.", count=count)
        )
        self._news.say(came if count else tr("Ask me, or choose a task."))
        has_schedules = any(not one["paused"] for task in workspace.tasks for one in task.get("schedules", ()))
        is_crowded = bool(workspace.needs or workspace.reply) and self.window().height() < look.px(ROOMY_HEIGHT)
        self._greeting.setVisible(not is_crowded)
        self._news.setVisible(bool(count) or not is_crowded)
        self._warning.setVisible(
            not is_crowded and has_schedules and workspace.is_local and workspace.settings.get("start-at-login") == "no"
        )
        self._search.setVisible(len(workspace.tasks) > CARDS_AT_ONCE or bool(self._search.text()))
        found = words.matching(workspace.tasks, self._search.text())
        self._empty.setVisible(workspace.is_loaded and not found)
        self._empty.say(
            tr("No task has those words.")
            if workspace.tasks
            else tr("None yet. Teach me one, or begin with the practice page.")
        )
        self._more.setVisible(len(found) > self._most)
        self._show_cards(found[: self._most])

    def _show_cards(self, tasks: list[Data]) -> None:
        for name in self._cards.keys() - {task["task"] for task in tasks}:
            self._list.items.removeWidget(card := self._cards.pop(name))
            card.deleteLater()
        doing = {
            one.about["task"]: tr("Running now") if one.has_desktop else tr("Waiting its turn")
            for one in reversed(self._workspace.activities.all.values())
        }
        for index, task in enumerate(tasks):
            if (name := task["task"]) not in self._cards:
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
