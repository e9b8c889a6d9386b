"""A task's page. Straight after a lesson, it serves as the review."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.dialogs.job_dialogs import ChainDialog, ConditionDialog, WorkbookDialog, save_from_service
from deskhand.ui.dialogs.spreadsheet_dialog import ENDINGS, SpreadsheetDialog
from deskhand.ui.dialogs.step_dialog import StepDialog
from deskhand.ui.dialogs.values_dialog import ScheduleDialog, run_task
from deskhand.ui.kit.buttons import Button, Entry, Toggle, icon_button, pop_up
from deskhand.ui.kit.chart import Chart
from deskhand.ui.kit.dialog import Dialog, confirm
from deskhand.ui.kit.file_dialog import choose_file
from deskhand.ui.kit.rows_and_columns import Item, column, fill, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Field, Photo, Text, caption, hint
from deskhand.ui.pages.history_page import TracePage
from deskhand.ui.pages.parts import Page, boxed, run_card
from deskhand.ui.panes.help_card import fetch_picture
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

MOST_LOOSE = 12


class TaskPage(Page):
    def __init__(
        self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None], name: str, review: bool = False
    ) -> None:
        super().__init__(workspace, host, go, "Review" if review else "Task")
        self._name, self._review, self._task = name, review, Data()
        self._shown: object = None
        self.setAcceptDrops(True)
        run = Button(
            "Try it" if review else "Run",
            lambda: run_task(host, workspace, self._name, lambda: go(None)),
            "play",
            "accent",
            size=44,
        )
        regularly = Button("Do this regularly", self._schedule, "calendar-clock", size=44)
        self._more = icon_button(
            "More about this task", "ellipsis", lambda: pop_up(self._more, self._entries()), "plain", 44
        )
        fill(self.foot, [run.wide(), row(regularly.wide(), self._more)])
        workspace.stored.connect(self._fetch)
        self._fetch()

    def _fetch(self) -> None:
        name = self._name

        def fetch(client: Client) -> tuple[Data, list[Data], list[Data], list[Data]]:
            schedules = [one for one in client.schedules() if one["task"] == name and "when" in one]
            return (
                client.task(name),
                schedules,
                client.runs(name, 5),
                client.request("GET", "/readings", task=name, most=1000),
            )

        self.workspace.link.call(fetch, self._show, self, lambda _: None)

    def _show(self, found: tuple[Data, list[Data], list[Data], list[Data]]) -> None:
        if found == self._shown:
            return
        self._shown, (task, schedules, runs, readings) = found, found
        self._task, focused = task, self.focusWidget()
        name = focused.accessibleName() if focused and focused.hasFocus() else ""
        sentence = Text(role="heading").say(task["sentence"], chips=words.chips(task))
        side: list[Item] = [boxed(sentence, hint(f"Its name: {self._name}", 2), gap=4)]
        if task["slots"] or task["loose"]:
            side += [4, caption("Can change each time"), *map(self._slot, task["slots"])]
            side += map(self._loose, task["loose"][:MOST_LOOSE])
        side += [4, caption("Schedules"), *map(self._schedule_card, schedules)] if schedules else []
        self.side.show_items(side)
        main: list[Item] = [*self._chart(readings), caption("Is this what you showed me?" if self._review else "Steps")]
        main += [
            hint(f"First I open {words.start_of(command)}.", 2) for command in [task["start"]["command"]] if command
        ]
        main += map(self._block, task["blocks"])
        main += [self._step(number, step) for number, step in enumerate(task["steps"], 1)]
        main += [6, caption("Its table"), self._table_card()] if task["columns"] and self.workspace.is_local else []
        if runs and not self._review:
            main += [
                6,
                caption("Latest runs"),
                *(run_card(self.workspace, run, partial(self._trace, run["run"])) for run in runs),
            ]
        if task["slots"] and not self._review:
            choose = Button("Choose a spreadsheet", self._choose_sheet, "file-spreadsheet")
            main += [
                6,
                caption("Many at once"),
                boxed(row(hint("Drop a spreadsheet here, and I do this for each row."), choose)),
            ]
        if len(history := task["history"]) > 1:
            undo = Button(
                "Undo the last change", partial(self.workspace.request, "POST", "/task/undo", name=self._name), "undo-2"
            )
            lines = (
                hint(f"{one['version']}. {words.capital(one['change'])} · {words.moment(one['saved'])}", 1)
                for one in history[:-7:-1]
            )
            main += [6, caption("Versions"), boxed(row(column(*lines, gap=4), undo))]
        self.main.show_items(main)
        for widget in (w for w in self.findChildren(QWidget) if name and w.accessibleName() == name):
            widget.setFocus()  # the last match is the new widget, so it keeps the focus

    def _chart(self, readings: list[Data]) -> list[Item]:
        if len(points := words.series(readings)) < 2:
            return []
        (chart := Chart(labelled=True)).plot(points)
        chart.setFixedHeight(170)
        save = Button(
            "Save as CSV", partial(self._save, "readings.csv", "/readings.csv", task=self._name), "download", size=32
        )
        return [caption("Readings"), boxed(row(Text(points[-1][3], "title", lines=1), save), chart), 6]

    def _loose(self, text: str) -> Glass:
        return boxed(Toggle(f"“{text}”", False, lambda _: self._revise(change="open", words=text)))

    def _slot(self, slot: str) -> Glass:
        task, title = self._task, words.capital(words.named(slot))
        if slot not in task["examples"]:
            return boxed(Text(title, lines=1), hint("A secret. Change it in Settings."), gap=2)
        default, example = task["defaults"].get(slot), task["examples"][slot]
        said = hint(f"Unless you say otherwise: {default}" if default else f"You showed me: {example}", 2)
        choices = dict.fromkeys(
            [
                *filter(None, [task["offers"].get(slot)]),
                *(f["subject"] for f in self.workspace.facts if f["kind"] == "fact"),
            ]
        )
        use = partial(self.workspace.request, "POST", "/task/defaults", name=self._name)
        entries: list[Entry] = [(f"Use {text}", partial(use, defaults={slot: text})) for text in (*choices, example)]
        link = Button(
            "Link a fact",
            lambda: pop_up(link, entries if choices else [("Add facts on the Memory page", None)]),
            kind="bare",
            size=26,
        )
        return boxed(Toggle(title, True, lambda _: self._revise(change="fix", slot=slot)), row(said, link), gap=2)

    def _block(self, block: Data) -> Glass:
        lines = [Text(role="strong", lines=3).say(block["description"], chips=words.chips(self._task))]
        lines += [Text(block["doubt"], "small", "warn", lines=3)] if block["doubt"] else []
        name = (
            "Answer" if block["doubt"] else "Change the filter" if block["kind"] == "each" else "Change the condition"
        )
        change = Button(name, lambda: ConditionDialog(self.host, block, self._revise), "pencil", size=32)
        return boxed(row(column(*lines, gap=2), change))

    def _table_card(self) -> Glass:
        def keep(dialog: Dialog, file: str, key: str) -> None:
            self._revise(dialog, change="table", file=file, key=key)

        old, columns = self._task["table_file"] or {}, self._task["columns"]
        said = f"Each run adds its rows to {old['file']}." if old else "Each run can add its rows to a workbook."
        choose = partial(WorkbookDialog, self.host, "Add each run's rows to a workbook", columns, old, keep)
        return boxed(row(hint(said, 2), Button("Choose the workbook", choose, "file-spreadsheet")))

    def _step(self, number: int, step: Data) -> Glass:
        lines = [
            Text(lines=3).say(
                f"{number}. {step['label'] or words.within_blocks(step['description'], self._task)}",
                chips=words.chips(self._task),
            )
        ]
        lines += [
            hint(text, 2)
            for text in (
                step["description"] * bool(step["label"]),
                *(f"Or: {way}" for way in step["ways"]),
                step["note"],
            )
            if text
        ]
        lines += [Text("Asks you first", "small", "warn")] * step["commits"]
        lines += [Text("May change data, and does not ask", "small", "muted")] * (step.get("risk") == "unknown")
        (photo := Photo(f"Picture of step {number}", 34)).setFixedWidth(130)
        photo.hide()
        if step["action"] not in ("type", "press") or step.get("control"):
            fetch_picture(self.workspace, photo, "/task/picture", name=self._name, step=step["id"])
        secret = partial(self.workspace.request, "POST", "/task/secret", name=self._name, step=number)
        up = icon_button(
            f"Move step {number} up", "arrow-up", partial(self._revise, change="move", id=step["id"], by=-1)
        )
        down = icon_button(
            f"Move step {number} down", "arrow-down", partial(self._revise, change="move", id=step["id"], by=1)
        )
        up.setEnabled(number > 1)
        down.setEnabled(number < len(self._task["steps"]))
        more = partial(self._show_more, number)
        edit = icon_button(
            f"Change step {number}", "pencil", lambda: StepDialog(self.host, step, self._revise, secret, more)
        )
        delete = icon_button(f"Delete step {number}", "trash-2", partial(self._revise, change="delete", id=step["id"]))
        return boxed(row(column(*lines, gap=2), photo, 8, up, down, edit, delete, gap=2))

    def _revise(self, dialog: Dialog | None = None, **revision: Any) -> None:
        def failed(message: str) -> None:
            dialog.complain(message) if dialog else self.workspace.complain(message)
            self._shown = None  # redraw, as a toggle may show a change that was refused
            self._fetch()

        arguments = {"name": self._name, "version": self._task["version"], "revision": revision}
        self.workspace.link.call(
            lambda client: client.request("POST", "/task/revise", **arguments),
            lambda _: dialog and dialog.close(),
            dialog or self,
            failed,
        )

    def _schedule(self, old: Data | None = None) -> None:
        if self._task:
            ScheduleDialog(self.host, self.workspace, self._task, old)

    def _schedule_card(self, schedule: Data) -> Glass:
        request, number, paused = self.workspace.request, schedule["schedule"], bool(schedule["paused"])
        toggle = partial(request, "POST", "/schedule", number=number, change={"paused": not paused})
        buttons = [
            icon_button(
                "Resume the schedule" if paused else "Pause the schedule", "play" if paused else "pause", toggle
            ),
            icon_button("Change the schedule", "pencil", partial(self._schedule, schedule)),
            icon_button("Remove the schedule", "trash-2", partial(request, "DELETE", "/schedule", number=number)),
        ]
        coming = f"Next: {words.moment(schedule['next'][0])}" if schedule["next"] else schedule.get("url", "")
        state = Text(schedule["paused"], "small", "warn") if paused else hint(coming)
        values = [hint(", ".join(schedule["values"].values()), 1)] * bool(schedule["values"])
        return boxed(Text(words.capital(schedule["when"]), lines=3), *values, row(state, *buttons, gap=0), gap=2)

    def _trace(self, run: int) -> None:
        self.go(TracePage(self.workspace, self.host, self.go, run))

    def _entries(self) -> list[Entry]:
        export = partial(self._save, "task.zip", "/task/export", name=self._name)
        warning = "Its lessons, runs, schedules and secrets go with it. That cannot be undone."
        delete = partial(confirm, self.host, "Delete this task?", warning, "Delete it", self._delete)
        return [
            ("Then do another task…", self._chain),
            ("Rename…", self._rename),
            ("Export…", export),
            None,
            ("Delete…", delete),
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
        pop_up(self._more, entries or [("Teach me another task first", None)])

    def _show_more(self, after: int) -> None:
        name = self._name
        self.workspace.begin(
            lambda client, **options: client.teach(name, "", after=after, **options), **self.workspace.where()
        )
        self.go(None)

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
            self._name = name
            dialog.close()
            self._fetch()

        dialog, field = Dialog(self.host, "Rename the task"), Field("Name", self._name, entered=rename)
        dialog.open(
            hint("Messages and the command line call it by this name."),
            field,
            buttons=[Button("Rename", rename, kind="accent")],
        )

    def _delete(self) -> None:
        self.workspace.request("DELETE", "/task", name=self._name)
        self.go(None)

    def _choose_sheet(self) -> None:
        choose_file(self.host, "Choose a spreadsheet", self._check_sheet, ENDINGS)

    def _check_sheet(self, file: Path) -> None:
        SpreadsheetDialog(self.host, self.workspace, self._name, partial(self.go, None), file)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.toLocalFile().lower().endswith(ENDINGS) for url in event.mimeData().urls()[:1]):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._check_sheet(Path(event.mimeData().urls()[0].toLocalFile()))
