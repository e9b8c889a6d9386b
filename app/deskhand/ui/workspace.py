"""Holds the window's state, and sends its requests to the service. Widgets only show that state."""

import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from deskhand.client import Client, Job
from deskhand.client.transfers import uploaded
from deskhand.task.events import EndEvent, Event
from deskhand.task.run import HERE
from deskhand.ui import words
from deskhand.ui.activity import Activities, Activity
from deskhand.ui.connection import ServiceConnection
from deskhand.ui.language import tr
from deskhand.ui.pointing_out import PointingOut
from deskhand.ui.prefs import Prefs
from deskhand.ui.words import Data

MESSAGES_KEPT = 40
SAME_PRESS_SECONDS = 1.5  # a repeat within this time counts as a slow double click
_SAID = (
    "warning",
    "merged",
    "learned",
    "opening",
    "searching",
    "waiting",
    "paused",
    "dismissed",
    "model",
    "sending",
    "queued",
    "countdown",
    "rows",
)


@dataclass
class SheetRun:
    """A batch that the window has started."""

    task: str
    file: Path
    sheet: str | None
    reading: dict[str, str] = field(default_factory=dict)  # the user's answers about the file
    result: Data = field(default_factory=dict)


class Workspace(QObject):
    stored = Signal()  # tasks, runs, facts or settings have changed
    stirred = Signal()  # the activities, the desktop or the connection have changed
    said = Signal(str)
    complained = Signal(str)
    went_wrong = Signal(str)  # the reply says why a request failed, and may be out of sight
    notified = Signal(str)  # a message that is also worth showing outside the window
    pointed = Signal(object, object)  # the activity, and its event
    taught = Signal(str)  # a task to review
    spoken = Signal(str)  # an answer or a question, which may be read aloud
    sheet_ended = Signal(object)  # a SheetRun with its result
    wanted = Signal()  # a question needs the window
    restyled = Signal()

    def __init__(self, link: ServiceConnection, prefs: Prefs, folder: Path) -> None:
        super().__init__()
        self.link, self.prefs, self.folder = link, prefs, folder
        self.activities = Activities()
        self.tasks: list[Data] = []
        self.facts: list[Data] = []
        self.settings: dict[str, str] = {}
        self.desktop: Data | None = None  # the state of the assistant's desktop, if there is one
        self.news: list[Data] = []  # notices from while the window was closed
        self.messages: deque[str] = deque(maxlen=MESSAGES_KEPT)
        self.needs: list[Data] = []
        self.opened: Data | None = None  # the one of those that the user is looking at
        self.stuck: Data | None = None  # the trace of its run
        self.reply: Data | None = None  # how the window's last request ended
        self.untaught = ""  # the last request, if no task does it
        self.pointing_out: PointingOut | None = None
        self.lesson_goal = ""  # what the user is to show, if that is less than a whole task
        self.asks_in_prompt = False  # the quick prompt is open, and shows questions itself
        self._asked, self._is_practice = "", False
        self._was_a_wait = False  # the last thing said was about a wait, which ends when a target is found
        self._sheet: SheetRun | None = None
        self._last_run: tuple[object, float] = None, 0
        self.is_loaded, self.trouble = False, ""
        self._refresh, self._look_at_desktop = (self._timer(slot) for slot in (self._fetch, self._fetch_desktop))
        link.heard.connect(self._hear)
        link.connection.connect(self._connected)
        link.refused.connect(self.complain)

    def _timer(self, slot: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=60)
        timer.timeout.connect(slot)
        return timer

    @property
    def is_local(self) -> bool:
        return self.link.client.server is None

    @property
    def taken_over(self) -> bool:
        return bool(self.desktop and self.desktop["taken_over"])

    @property
    def mood(self) -> str:
        if self.activities.lesson:
            return "teaching"
        if self.activities.asking or (self.needs and not self.activities.all):
            return "needs you"
        return "working" if self.activities.all else "idle"

    @property
    def needs_help(self) -> bool:
        return bool(self.opened) and not self.activities.all and self.link.is_up

    @property
    def front_window(self) -> Data:
        return next((window for window in (self.desktop or {}).get("windows", ()) if window["active"]), {})

    @property
    def has_model(self) -> bool:
        return self.settings.get("model", "none") != "none"

    def task(self, name: str) -> Data:
        return next((task for task in self.tasks if task["task"] == name), {"task": name})

    def say(self, message: str) -> None:
        self._keep(message)
        self.said.emit(message)

    def _keep(self, message: str) -> None:
        if not self.messages or self.messages[-1] != message:
            self.messages.append(message)

    def _show_reply(self, text: str, result: Data) -> None:
        self._keep(text)
        self.reply = result | {"text": text}
        self.spoken.emit(text)

    def complain(self, message: str) -> None:
        self.complained.emit(words.plain(message))

    def _connected(self, up: bool, why: str) -> None:
        self.activities, self.trouble = Activities(), why
        if up:
            self.link.call(self._load, self._loaded)
        self.stirred.emit()

    @staticmethod
    def _records(client: Client) -> tuple[list[Data], ...]:
        return tuple(client.request("GET", path) for path in ("/overview", "/facts", "/settings", "/needs"))

    def _load(self, client: Client) -> tuple[Any, ...]:
        desktop = client.request("GET", "/desktop") if client.status()["has_desktop"] else None
        if news := [notice for notice in client.request("GET", "/notices") if not notice["seen"]]:
            client.request("POST", "/notices/seen", up_to=news[0]["notice"])
        return self._records(client), desktop, news

    def _loaded(self, loaded: tuple[Any, ...]) -> None:
        records, self.desktop, self.news = loaded
        self.is_loaded = True
        for notice in reversed(self.news):
            self.say(words.plain(notice["message"]))
        self._fetched(records)
        if len(self.needs) == 1 and any(notice["run"] == _run_of(self.needs[0]) for notice in self.news):
            self.open_need(self.needs[0])

    def _fetch(self) -> None:
        self.link.call(self._records, self._fetched, failed=lambda _: None)

    def _fetched(self, records: tuple[list[Data], ...]) -> None:
        self.tasks, self.facts, settings, self.needs = records
        self.settings = {setting["setting"]: setting["value"] for setting in settings}
        if self.opened and self.opened not in self.needs:
            self.open_need(next((one for one in self.needs if one["need"] == self.opened["need"]), None))
        self.stored.emit()
        self.stirred.emit()

    def _fetch_desktop(self) -> None:
        def take(desktop: Data) -> None:
            self.desktop = desktop
            self.stirred.emit()

        if self.desktop:
            self.link.call(lambda client: client.request("GET", "/desktop"), take, failed=lambda _: None)

    def _hear(self, event: Event) -> None:
        if "job" in event:
            if activity := self.activities.hear(event):
                self._progress(activity, event)
        elif event["event"] == "desktop":
            self._look_at_desktop.start()
        elif event["event"] == "changed" and (
            event["asked"] or not any(one.has_desktop for one in self.activities.all.values())
        ):
            # A run writes to the store at each step, so changes during a run do not reload the lists.
            self._refresh.start()
        elif event["event"] == "notice":
            self.say(message := words.plain(event["message"]))
            self.notified.emit(message)
            self.request("POST", "/notices/seen", up_to=event["notice"])

    def _progress(self, activity: Activity, event: Event) -> None:
        live = not event.get("past")
        if event["event"] == "pointing":
            if live:
                self.pointed.emit(activity, event)
                if self._was_a_wait:
                    self._was_a_wait = False
                    self.said.emit("")
            return
        if event["event"] in _SAID and live:
            self.say(words.plain(str(event.get("message", ""))))
            self._was_a_wait = event["event"] in ("opening", "searching", "waiting", "model")
            if event["event"] == "countdown" and event["first"]:
                self.notified.emit(event["message"])
        if event["event"] == "sending" and live and event["leaves"]:
            self.notified.emit(event["message"])
        elif live and (event["event"] in ("turn", "end") or (event["event"] == "question" and self._was_a_wait)):
            self.said.emit("")  # what was said before is out of date
        if event["event"] == "question" and activity.is_ours:
            if event["kind"] == "step" and activity.goes_through:
                self.answer(activity.job, event["question"], True)
                activity.question = None
            else:
                self.spoken.emit(words.plain(event["message"]))
                self.wanted.emit() if not self.asks_in_prompt else None
        elif event["event"] in ("recording", "gesture") and self.pointing_out and live:
            self.pointing_out.hear(event)
        elif event["event"] == "run" and self.stuck and self.stuck["run"] == event["run"]:
            self.opened = self.stuck = None
        elif event["event"] == "end":
            self._ended(activity, event)
        self.stirred.emit()

    def _ended(self, activity: Activity, event: EndEvent) -> None:
        self._refresh.start()
        self._look_at_desktop.start()
        self.pointing_out = None if activity.about["do"] == "continue" else self.pointing_out
        if "error" in event:
            if activity.is_ours:
                status = "stopped" if event["error"]["code"] == "stopped" else "failed"
                self._show_reply(message := words.plain(event["error"]["message"]), {"status": status})
                self.went_wrong.emit(message) if status == "failed" else None
            return
        result: Data = dict(event["result"])
        if activity.about["do"] == "teach":
            midway = tr("Got it. The application is still where you left it, so finish or cancel there first.")
            self.say(midway if self.lesson_goal else tr("Got it. Try it, or have me do it regularly."))
            if activity.is_ours:
                self._follow_practice(result) if self._is_practice else self.taught.emit(result["task"])
            return
        message = words.outcome(result)
        if not activity.is_ours:
            self.say(message)
        else:
            self._show_reply(message, result)
            self.notified.emit(f"{result['task']}: {message}" if result["task"] else message)
            self.untaught = self._asked if result.get("untaught") else ""
            if self._sheet and "rows" in result:
                self.sheet_ended.emit(replace(self._sheet, result=result))
            if result.get("kept"):
                self.taught.emit(result["task"])
        if result["status"] == "stuck" and result.get("run") and (activity.is_ours or not self.needs):
            self.offer_help(result["run"])

    def practise(self, submit: Callable[..., Job]) -> None:
        self.begin(submit, **self.where())
        self._is_practice = True

    def _follow_practice(self, task: Data) -> None:
        """The practice chose the sentence, so a name that the user typed instead of its own is the one that counts."""

        def adopt(client: Client) -> None:
            for question in client.request("GET", "/task/questions", name=task["task"])[:1]:
                if (revision := question["answers"][0]["revision"]).get("words"):
                    client.request(
                        "POST", "/task/revise", name=task["task"], version=task["version"], revision=revision
                    )

        self.link.call(adopt, lambda _: self.taught.emit(task["task"]))

    def offer_help(self, run: int) -> None:
        def take(needs: list[Data]) -> None:
            self.needs = needs
            if need := next((one for one in needs if _run_of(one) == run), None):
                self.open_need(need)

        self.link.call(lambda client: client.request("GET", "/needs"), take)

    def open_need(self, need: Data | None) -> None:
        def take(trace: Data | None) -> None:
            self.opened, self.stuck = need, trace
            if trace and self.reply and self.reply.get("run") == trace["run"]:
                self.reply = None  # the card for help says the same
            self.stirred.emit()

        if need and (run := _run_of(need)):
            self.link.call(lambda client: client.trace(run), take)
        else:
            take(None)

    def dismiss(self, need: Data) -> None:
        self.link.call(lambda client: client.request("DELETE", "/needs", need=need["need"]), in_turn=True)
        self.open_need(None)

    def connect_to(self, server: str, token: str) -> None:
        """An empty address stands for this computer's own service."""
        self.link.switch_to(Client(server or None, token, self.folder, start=False))
        self.prefs.server, self.prefs.token = server, token
        self.save_prefs()

    def request(self, method: str, path: str, /, **arguments: Any) -> None:
        self.link.call(lambda client: client.request(method, path, **arguments))

    def begin(self, submit: Callable[..., Job], **options: Any) -> None:
        """Starts a job. `submit` is called with the client and the options that all of the window's requests have."""
        options = {"attended": True, "previews": True, "aside": [os.getpid()] * self.is_local} | options
        self.untaught, self.lesson_goal, self._is_practice, give_back = "", "", False, self.taken_over
        self.reply = None

        def request(client: Client) -> None:
            if give_back:  # otherwise the job would wait for the very person who asked for it
                client.request("POST", "/desktop/hand-back")
            submit(client, **options)

        self.link.call(request, in_turn=True)

    def ask(self, sentence: str) -> None:
        self._asked = sentence
        self.open_need(None)  # it stays on the list, and makes room for the answer
        self.begin(lambda client, **options: client.ask(sentence, **options), **self.where())

    def run(self, task: str, values: dict[str, str], trying: bool = False, files: Sequence[str] = ()) -> None:
        """`files` are the slots whose files a server needs copies of."""

        def submit(client: Client, **options: Any) -> Job:
            paths = {slot: Path(values.get(slot, "")) for slot in files if client.server}
            sent = {slot: uploaded(path, client.request, True) for slot, path in paths.items() if path.is_file()}
            return client.run(task, values | sent, stepwise=trying, **options)

        if self._last_run[0] == (task, values) and time.monotonic() - self._last_run[1] < SAME_PRESS_SECONDS:
            return
        self._last_run = (task, values), time.monotonic()
        self.begin(submit, **self.where())

    def run_sheet(self, run: SheetRun, **options: Any) -> None:
        self._sheet = run
        self.begin(
            lambda client, **more: client.run_each(run.task, run.file, sheet=run.sheet, **run.reading, **more),
            **options,
            **self.where(),
        )

    def point_out(self, run: int, point: tuple[int, int] | None) -> None:
        """Lets a stuck run go on after one click, which is made at `point` or else by the user."""
        self.pointing_out = PointingOut(self, self.link, point, partial(self.steer, "finish"))
        self.begin(lambda client, **options: client.go_on(run, help="show", **options))
        self.lesson_goal = tr("Click on the one that you mean.")

    @property
    def on_my_screen(self) -> bool:
        return self.is_local and self.is_loaded and (self.prefs.on_my_screen or not self.desktop)

    def work_on_my_screen(self, here: bool) -> None:
        self.prefs.on_my_screen = here
        self.save_prefs()
        self.stirred.emit()

    def where(self) -> dict[str, Any]:
        return {"desktop": HERE} if self.on_my_screen else {}

    def steer(self, action: str, **details: Any) -> None:
        if lesson := self.activities.lesson:
            number = lesson.job
            self.link.call(lambda client: client.job(number).steer(action, **details), in_turn=True)

    def toggle_pause(self) -> None:
        if lesson := self.activities.lesson:
            self.steer("resume" if lesson.paused else "pause")

    def answer(self, job: int, question: int, answer: bool | str) -> None:
        self.link.call(lambda client: client.job(job).answer(question, answer))

    def stop(self) -> None:
        """Stops all jobs. Queued ones go first, or the next one would start."""
        jobs = [one.job for one in sorted(self.activities.all.values(), key=lambda one: one.has_desktop)]

        def stop_all(client: Client) -> None:
            for job in jobs:
                client.job(job).stop()

        self.link.call(stop_all)

    def take_over(self, taken: bool) -> None:
        path = "/desktop/take-over" if taken else "/desktop/hand-back"
        self.link.call(lambda client: client.request("POST", path), in_turn=True)

    def leave(self, then: Callable[[], object] = lambda: None) -> None:
        """Hands back the desktop as the window closes.

        A lesson is stopped and kept to resume; runs and schedules go on.
        """
        lesson, taken_over = self.activities.lesson, self.taken_over

        def let_go(client: Client) -> None:
            if lesson and lesson.is_ours and not lesson.saving:
                client.job(lesson.job).stop()
            elif taken_over:
                client.request("POST", "/desktop/hand-back")

        self.link.call(let_go, lambda _: then(), failed=lambda _: then())

    def save_prefs(self) -> None:
        try:
            self.prefs.save(self.folder)
        except OSError as error:
            self.complain(tr("I could not keep that setting: {strerror}.", strerror=error.strerror))
        self.restyled.emit()


def _run_of(need: Data) -> int | None:
    return int(need["run"]["run"]) if "run" in need else None
