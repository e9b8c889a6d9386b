"""A task's page. Straight after a lesson, it serves as the review."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.task.text.file_endings import SHEET_ENDINGS
from deskhand.ui import words
from deskhand.ui.dialogs.job_dialogs import ChainDialog, WorkbookDialog, save_from_service
from deskhand.ui.dialogs.spreadsheet_dialog import SpreadsheetDialog
from deskhand.ui.dialogs.values_dialog import ScheduleDialog, run_task
from deskhand.ui.editor import task_cards
from deskhand.ui.editor.step_list import StepList
from deskhand.ui.editor.task_editor import TaskEditor
from deskhand.ui.kit.buttons import Button, Entry, icon_button, pop_up
from deskhand.ui.kit.chart import Chart
from deskhand.ui.kit.dialog import Dialog, confirm
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import Item, fill, row
from deskhand.ui.kit.surfaces import Glass, boxed
from deskhand.ui.kit.texts import Field, Text, caption, hint
from deskhand.ui.language import tr
from deskhand.ui.pages.history_page import TracePage
from deskhand.ui.pages.parts import Page, run_card
from deskhand.ui.papers import dropping, file_cards
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

MOST_LOOSE = 12
LAYOUT_PAUSE = 100  # ms, after which the new cards have their places


class _TaskRecords(NamedTuple):
    task: Data
    schedules: list[Data]
    runs: list[Data]
    readings: list[Data]
    questions: list[Data]
    remarks: list[Data]  # what its lesson had to say


class TaskPage(Page):
    def __init__(
        self,
        workspace: Workspace,
        host: QWidget,
        go: Callable[[Page | None], None],
        name: str,
        review: bool = False,
        step: int = 0,
    ) -> None:
        """`step` is the id of a step to open at once."""
        super().__init__(workspace, host, go, tr("Review") if review else tr("Task"))
        self._review, self._shown, self._wanted = review, object(), step
        self._editor = TaskEditor(workspace, host, self, name, self._redraw, partial(go, None))
        self._steps = StepList(self._editor)
        self.setAcceptDrops(True)
        trying = Button(tr("Try it"), partial(self._run, True), "footprints", "accent" if review else "plain", size=44)
        run = Button(tr("Run"), partial(self._run, False), "play", "plain" if review else "accent", size=44)
        regularly = Button(tr("Do this regularly"), self._schedule, "calendar-clock", size=44)
        self._more = icon_button(
            tr("More about this task"), "ellipsis", lambda: pop_up(self._more, self._entries()), "plain", 44
        )
        fill(self.foot, [row(trying.wide(), run.wide()), row(regularly.wide(), self._more)])
        workspace.stored.connect(self._fetch)
        self._fetch()

    @property
    def _name(self) -> str:
        return self._editor.name

    @property
    def _task(self) -> Data:
        return self._editor.task

    def _run(self, trying: bool) -> None:
        run_task(self.host, self.workspace, self._name, partial(self.go, None), trying)

    def _redraw(self) -> None:
        self._shown = None
        self._fetch()

    def _fetch(self) -> None:
        name = self._name

        def fetch(client: Client) -> _TaskRecords:
            schedules = [one for one in client.schedules() if one["task"] == name and "when" in one]
            readings = client.request("GET", "/readings", task=name, most=1000)
            questions = client.request("GET", "/task/questions", name=name)
            own = (one for one in client.request("GET", "/needs") if one["task"] == name)
            remarks = [one for one in own if one["kind"] == "lesson" and one["message"]]
            return _TaskRecords(client.task(name), schedules, client.runs(name, 5), readings, questions, remarks)

        self.workspace.link.call(fetch, self._show, self, lambda _: None)

    def _show(self, found: _TaskRecords) -> None:
        if found == self._shown:
            return
        editor, task, focused = self._editor, found.task, self.focusWidget()
        self._shown, editor.task = found, task
        name = focused.accessibleName() if focused and focused.hasFocus() else ""
        side: list[Item] = [task_cards.sentence_card(editor)]
        if task["slots"] or task["loose"]:
            side += [
                4,
                caption(tr("Can change each time")),
                *(task_cards.value_card(editor, one) for one in task["slots"]),
            ]
            side += (task_cards.loose_card(editor, text) for text in task["loose"][:MOST_LOOSE])
        side += [4, caption(tr("Schedules")), *map(self._schedule_card, found.schedules)] if found.schedules else []
        self.side.show_items(side)
        self.main.show_items(itertools.chain(self._about_steps(found), self._about_runs(found.runs)))
        for widget in (w for w in self.findChildren(QWidget) if name and w.accessibleName() == name):
            widget.setFocus()  # the last match is the new widget, so it keeps the focus
        if numbers := [number for number, step in enumerate(task["steps"], 1) if step["id"] == self._wanted]:
            self._wanted = 0
            self.main.finish()
            QTimer.singleShot(LAYOUT_PAUSE, self, partial(self._show_step, numbers[0]))

    def _about_steps(self, found: _TaskRecords) -> Iterator[Item]:
        for remark in found.remarks:
            seen = Button(tr("Got it"), partial(self.workspace.dismiss, remark), size=32)
            yield from (caption(tr("About your lesson")), boxed(row(Text(words.plain(remark["message"])), seen)), 6)
        if found.questions:
            yield caption(tr("Please tell me"))
            yield from (task_cards.question_card(self._editor, one, self._show_step) for one in found.questions)
            yield 6
        layouts = itertools.accumulate(len(paper["layouts"]) for paper in self._task["papers"])
        for paper, count in zip(self._task["papers"], layouts, strict=True):
            yield from (caption(tr("From the file")), file_cards.paper_card(self._editor, paper, count - 1), 6)
        if self._task["sheet"]:
            yield from (caption(tr("Its spreadsheet")), file_cards.columns_card(self._editor), 6)
        yield caption(tr("Is this what you showed me?") if self._review else tr("Steps"))
        if (start := self._task["start"])["command"]:
            yield from (hint(tr("First I open {command}.", command=words.start_of(start))), 2)
        yield hint(tr("Click on a step to see it and to change it."))
        yield from self._steps.items()
        if doubtful := [str(n) for n, step in enumerate(self._task["steps"], 1) if step["risk"] == "unknown"]:
            yield hint(
                tr(
                    "My first run asks once, as I cannot tell what is changed in step {steps}.",
                    steps=", ".join(doubtful),
                )
            )
        yield from (6, *self._chart(found.readings))

    def _about_runs(self, runs: list[Data]) -> Iterator[Item]:
        if self._task["columns"] and self.workspace.is_local:
            yield from (6, caption(tr("Its table")), self._table_card())
        if runs and not self._review:
            yield from (6, caption(tr("Latest runs")))
            yield from (run_card(self.workspace, run, partial(self._trace, run["run"])) for run in runs)
        if self._task["slots"] and not self._task["papers"]:
            choose = Button(tr("Choose a spreadsheet"), self._choose_sheet, "file-spreadsheet")
            yield from (
                6,
                caption(tr("Many at once")),
                boxed(row(hint(tr("Drop a spreadsheet here, and I do this for each row.")), choose)),
            )
            yield from [] if self._task["sheet"] else [file_cards.columns_card(self._editor)]
        if len(self._task["history"]) > 1:
            yield from (6, caption(tr("Versions")), task_cards.versions_card(self._editor))

    def _show_step(self, number: int) -> None:
        self.main.finish()
        if self._steps.chosen != (step := self._task["steps"][number - 1]["id"]):
            self._steps.toggle(step)
        bar, top = self.main.verticalScrollBar(), self._steps.card_of(number).mapTo(self.main, QPoint()).y()
        bar.setValue(bar.value() + top)

    def _chart(self, readings: list[Data]) -> list[Item]:
        if len(points := words.series(readings)) < 2:
            return []
        (chart := Chart(labelled=True)).plot(points)
        chart.setFixedHeight(170)
        save = Button(
            tr("Save as CSV"),
            partial(self._save, "readings.csv", "/readings.csv", task=self._name),
            "download",
            size=32,
        )
        return [caption(tr("Readings")), boxed(row(Text(points[-1][3], "title", lines=1), save), chart), 6]

    def _table_card(self) -> Glass:
        def keep(dialog: Dialog, file: str, key: str) -> None:
            self._editor.revise(dialog, change="table", file=file, key=key)

        old, columns = self._task["table_file"] or {}, self._task["columns"]
        said = (
            tr("Each run adds its rows to {file}.", file=old["file"])
            if old
            else tr("Each run can add its rows to a workbook.")
        )
        choose = partial(WorkbookDialog, self.host, tr("Add each run's rows to a workbook"), columns, old, keep)
        return boxed(row(hint(said, 2), Button(tr("Choose the workbook"), choose, "file-spreadsheet")))

    def _schedule(self, old: Data | None = None) -> None:
        if self._task:
            ScheduleDialog(self.host, self.workspace, self._task, old)

    def _schedule_card(self, schedule: Data) -> Glass:
        request, number, paused = self.workspace.request, schedule["schedule"], bool(schedule["paused"])
        toggle = partial(request, "POST", "/schedule", number=number, change={"paused": not paused})
        buttons = [
            icon_button(
                tr("Resume the schedule") if paused else tr("Pause the schedule"), "play" if paused else "pause", toggle
            ),
            icon_button(tr("Change the schedule"), "pencil", partial(self._schedule, schedule)),
            icon_button(tr("Remove the schedule"), "trash-2", partial(request, "DELETE", "/schedule", number=number)),
        ]
        coming = (
            tr("Next: {next}", next=words.moment(schedule["next"][0])) if schedule["next"] else schedule.get("url", "")
        )
        state = Text(words.plain(schedule["paused"]), "small", "warn") if paused else hint(coming)
        values = [hint(", ".join(schedule["values"].values()), 1)] * bool(schedule["values"])
        return boxed(Text(words.capital(schedule["when"]), lines=3), *values, row(state, *buttons, gap=0), gap=2)

    def _trace(self, run: int) -> None:
        self.go(TracePage(self.workspace, self.host, self.go, run))

    def _entries(self) -> list[Entry]:
        export = partial(self._save, "task.zip", "/task/export", name=self._name)
        warning = tr("Its lessons, runs, schedules and secrets go with it. That cannot be undone.")
        delete = partial(confirm, self.host, tr("Delete this task?"), warning, tr("Delete it"), self._delete)
        return [
            (tr("Then do another task…"), self._chain),
            (tr("Rename…"), self._rename),
            (tr("Export…"), export),
            None,
            (tr("Delete…"), delete),
        ]

    def _save(self, ending: str, path: str, /, **arguments: str) -> None:
        save_from_service(self.host, self.workspace, f"{words.file_stem(self._name)}-{ending}", path, **arguments)

    def _chain(self) -> None:
        def choose(name: str) -> None:
            self.workspace.link.call(lambda client: client.task(name), ask, self)

        def ask(then: Data) -> None:
            show = partial(TaskPage, self.workspace, self.host, self.go)
            ChainDialog(self.host, self.workspace, self._task, then, lambda name: self.go(show(name)))

        others = [one["task"] for one in self.workspace.tasks if "sentence" in one and one["task"] != self._name]
        entries: list[Entry] = [(name, partial(choose, name)) for name in others]
        pop_up(self._more, entries or [(tr("Teach me another task first"), None)])

    def _rename(self) -> None:
        def rename() -> None:
            old, new = self._name, field.text().strip()
            self.workspace.link.call(
                lambda client: client.request("POST", "/task/rename", name=old, new_name=new),
                lambda _: renamed(new),
                dialog,
                dialog.complain,
            )

        def renamed(name: str) -> None:
            self._editor.name = name
            dialog.close()
            self._fetch()

        dialog, field = Dialog(self.host, tr("Rename the task")), Field(tr("Name"), self._name, entered=rename)
        dialog.open(
            hint(tr("My messages call it by this name.")),
            field,
            buttons=[Button(tr("Rename"), rename, kind="accent")],
        )

    def _delete(self) -> None:
        self.workspace.request("DELETE", "/task", name=self._name)
        self.go(None)

    def _choose_sheet(self) -> None:
        choose_file(self.host, tr("Choose a spreadsheet"), self._check_sheet, SHEET_ENDINGS)

    def _check_sheet(self, file: Path) -> None:
        SpreadsheetDialog(self.host, self.workspace, self._name, partial(self.go, None), file)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropping.files_in(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        dropping.offer(self.host, self.workspace, dropping.files_in(event), self._name, partial(self.go, None))
