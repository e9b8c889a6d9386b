"""Asks for a task's values, and runs it once or on a schedule."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from deskhand.client import Client, transfers
from deskhand.ui import words
from deskhand.ui.dialogs.teach_dialog import place_choice
from deskhand.ui.kit.buttons import Button, Entry, SegmentedControl, Toggle, icon_button, pop_up
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import Item, Scroller, row
from deskhand.ui.kit.texts import Field, Text, hint
from deskhand.ui.kit.value_field import labelled
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

TELLING = {tr("Changes"): "change", tr("Each run"): "always", tr("Only problems"): "never", tr("Past a limit"): ""}
USUAL_TIMES = ("Every day at 8", "Weekdays at 9:30", "Every hour")
# The service understands times in English only, so these are not translated.
OTHER_TRIGGERS = (
    "Tomorrow at 9am",
    "In 20 minutes",
    "When a spreadsheet arrives in Downloads",
    "When a mail from billing@example.org with a PDF arrives",
    "When its webhook is called",
)
MOST_FOLLOWED = 10
_EVENT = re.compile(r"when|after", re.IGNORECASE)


class _ValuesDialog(Dialog):
    def __init__(self, host: QWidget, task: Data, title: str, values: dict[str, str], most: int) -> None:
        super().__init__(host, title, 540)
        read = [paper["file"] for paper in task["papers"]]
        self._fields = {
            slot: Field(
                words.capital(words.named(slot)),
                # The lesson's own file has been entered already.
                values.get(slot, task["defaults"].get(slot, example * (slot not in read))),
                entered=self.accept,
            )
            for slot, example in task["examples"].items()
            if slot not in task["sheet"]
        }
        self.body.addWidget(Text(lines=2).say(task["sentence"], chips=words.chips(task)))
        if self._fields:
            form = Scroller(tr("Values"), gap=8)
            form.show_items(
                labelled(field, "switch" if task["shapes"][slot] == "switch" else task["kinds"][slot])
                for slot, field in self._fields.items()
            )
            form.setFixedHeight(min(len(self._fields), most) * (look.px(20) + 30) - 6)
            self.body.addWidget(form)

    @property
    def values(self) -> dict[str, str]:
        return {slot: field.text() for slot, field in self._fields.items()}

    def accept(self) -> None:
        raise NotImplementedError


class RunDialog(_ValuesDialog):
    def __init__(
        self,
        host: QWidget,
        workspace: Workspace,
        task: Data,
        began: Callable[[], object],
        trying: bool,
        values: dict[str, str] | None = None,
    ) -> None:
        super().__init__(host, task, tr("Try it with") if trying else tr("Run it with"), values or {}, 6)
        self._workspace, self._task, self._began, self._trying = workspace, task, began, trying
        about = hint(tr("I wait for you before each step. What you let me do really happens.")) if trying else None
        self.open(
            *filter(None, [about, place_choice(workspace)]), buttons=[Button(tr("Run"), self.accept, "play", "accent")]
        )
        next(iter(self._fields.values())).selectAll()

    def accept(self) -> None:
        files = [slot for slot, shape in self._task["shapes"].items() if shape == "file"]
        self._workspace.run(self._task["task"], self.values, self._trying, files)
        self.close()
        self._began()


def run_task(
    host: QWidget, workspace: Workspace, name: str, began: Callable[[], object] = lambda: None, trying: bool = False
) -> None:
    """A run that is only `trying` asks before each step."""

    def go(task: Data) -> None:
        if task["examples"]:
            RunDialog(host, workspace, task, began, trying)
        else:
            workspace.run(name, {}, trying)
            began()

    workspace.link.call(lambda client: client.task(name), go, host)


def import_task(workspace: Workspace, file: Path) -> None:
    def send(client: Client) -> Data:
        content = transfers.read(file, transfers.LARGEST_EXPORT)
        return dict(client.request("POST", "/task/import", content=content, file=file.name))

    workspace.link.call(send, lambda task: workspace.say(task["message"]))


class ScheduleDialog(_ValuesDialog):
    """Creates a schedule, or changes the one given as `old`."""

    def __init__(self, host: QWidget, workspace: Workspace, task: Data, old: Data | None = None) -> None:
        super().__init__(host, task, tr("Do this regularly"), old["values"] if old else {}, 2)
        self._workspace, self._task, self._old = workspace, task, old
        self._when = Field(
            tr("When"), words.capital(old["when"]) if old else USUAL_TIMES[0], "Sundays at 7pm", self.accept
        )
        self._times, self._limit = hint("", lines=3), Field(tr("Limit"), example="above 1000", entered=self.accept)
        telling = next(
            (name for name, rule in TELLING.items() if rule == (old["tell"] if old else "change")), tr("Past a limit")
        )
        self._tell = SegmentedControl(list(TELLING), telling, lambda name: self._limit.setVisible(not TELLING[name]))
        self._limit.setText(old["tell"] if old and not TELLING[telling] else "")
        self._approve = Toggle(tr("Do the steps that change data without asking"), bool(old and old["approved"]))
        self._waiting = QTimer(self, singleShot=True, interval=200)
        self._waiting.timeout.connect(self._preview)
        self._when.textChanged.connect(lambda _: self._waiting.start())
        quick = [Button(when, partial(self._when.setText, when), size=30) for when in USUAL_TIMES]
        quick.append(
            more := icon_button(tr("Once, or on an event"), "ellipsis", lambda: pop_up(more, self._other_triggers()))
        )
        kept = (
            tr("It goes to {posts_to}", posts_to=old["posts_to"])
            if old and old["posts_to"]
            else tr("A webhook's address, if you have one")
        )
        self._post_to = Field(tr("Send results to"), example=kept, entered=self.accept)
        items: list[Item] = [
            labelled(self._when),
            row(None, *quick, gap=6),
            self._times,
            hint(tr("Tell me about")),
            self._tell,
            self._limit,
        ]
        items += [labelled(self._post_to)] * bool(old)
        items += [self._approve] * any(step["risk"] != "harmless" for step in task["steps"])
        self.open(
            *items, buttons=[Button(tr("Schedule it"), self.accept, "calendar-clock", "accent")], focus=self._when
        )
        self._limit.setVisible(not TELLING[telling])
        self._when.selectAll()
        self._preview()

    def _other_triggers(self) -> list[Entry]:
        others = [
            one["task"] for one in self._workspace.tasks if "sentence" in one and one["task"] != self._task["task"]
        ]
        phrases = [*OTHER_TRIGGERS, *(f'After "{name}"' for name in others[:MOST_FOLLOWED])]
        return [(when, partial(self._when.setText, when)) for when in phrases]

    @property
    def values(self) -> dict[str, str]:
        """An event brings the values that are left empty, or as the lesson had them."""
        if not _EVENT.match(self._when.text()):
            return super().values
        return {
            slot: text
            for slot, text in super().values.items()
            if text and (text != self._task["examples"][slot] or self._when.text().lower().startswith("after"))
        }

    def _preview(self) -> None:
        name, when, values = self._task["task"], self._when.text(), self.values

        def show(text: str, colour: str) -> None:
            if when == self._when.text():
                self._times.say(text, colour)

        def read_back(result: Data) -> None:
            coming = tr(" Next: {next}", next=" · ".join(map(words.moment, result["next"]))) if result["next"] else ""
            show(f"{words.capital(result['when'])}.{coming}", "good")

        def request(client: Client) -> Data:
            return client.schedule(name, when, values, dry_run=True).wait()

        self._workspace.link.call(request, read_back, self, lambda message: show(words.plain(message), "warn"))

    def accept(self) -> None:
        name, when, values, old = self._task["task"], self._when.text(), self.values, self._old
        tell, approved, where = (
            TELLING[self._tell.chosen] or self._limit.text(),
            self._approve.isChecked(),
            self._workspace.where(),
        )

        post_to = self._post_to.text().strip() or None

        def request(client: Client) -> Data:
            if not old:
                return client.schedule(name, when, values, tell=tell, yes=approved, **where).wait()
            retimed = None if when == words.capital(old["when"]) else when
            changed = None if values == old["values"] else values
            return client.reschedule(
                old["schedule"], when=retimed, values=changed, tell=tell, approved=approved, post_to=post_to
            )

        def done(result: Data) -> None:
            self.close() if result.get("status", "done") == "done" else self.complain(words.plain(result["message"]))
            if "token" in result:
                _show_webhook(self._host, result)

        self._workspace.link.call(request, done, self, lambda message: self.complain(words.plain(message)))


def _show_webhook(host: QWidget, result: Data) -> None:
    dialog, fields = (
        Dialog(host, tr("Your webhook"), 600),
        [Field(tr("Address"), result["url"]), Field(tr("Token"), result["token"])],
    )
    for field in fields:
        field.setReadOnly(True)
    advice = hint(tr("Copy both into the program that is to start this task. I show the token only now."), 2)
    dialog.open(advice, *map(labelled, fields), buttons=[Button(tr("Done"), dialog.close, kind="accent")])
