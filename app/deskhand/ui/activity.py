"""Tracks what the service is doing, from its events. It does not use Qt."""

import time
from dataclasses import dataclass, field
from typing import Any

from deskhand.task.events import Event, QuestionEvent, SendingEvent, SteeredEvent, StepEvent
from deskhand.task.run import HERE, OWN
from deskhand.ui.language import tr


@dataclass
class RecordedGesture:
    description: str = ""
    picture: str = ""  # base64
    typed: str = ""
    note: str = ""
    dropped: bool = False
    understood: bool = False  # the gesture has become a step, and has that step's description


@dataclass
class Activity:
    """Holds what the window knows about one job."""

    job: int
    about: dict[str, Any]
    seen: int = -1
    has_desktop: bool = False
    plan: list[str] = field(default_factory=list)
    step: int = 0
    rows: tuple[int, int] | None = None
    row: str = ""  # the progress of a loop over rows, such as "9 of 14: Ana Lima"
    task_step: int = 0  # the number that the current step has on the task's page
    goes_through: bool = False  # the user wants no more pauses in this try
    began_rows: tuple[float, int] | None = None  # when the first row of this job began, and how many were done then
    question: QuestionEvent | None = None
    page: dict[str, Any] = field(default_factory=dict)  # of the file that the question is about
    sending: SendingEvent | None = None  # says where screenshots are sent, while a model is working
    recording: bool = False
    paused: bool = False
    saving: bool = False  # the lesson has ended, whether or not it is kept
    discarded: bool = False
    gestures: dict[int, RecordedGesture] = field(default_factory=dict)
    sentence: str = ""
    values: dict[str, str] = field(default_factory=dict)

    @property
    def is_ours(self) -> bool:
        """Whether the job was started from a window, and not from a terminal or by a schedule."""
        return bool(self.about.get("previews"))

    @property
    def is_here(self) -> bool:
        return bool(self.about["desktop"] == HERE)

    @property
    def uses_my_screen(self) -> bool:
        """Whether the job is using the user's screen right now, and not just waiting for it."""
        return self.is_here and bool(self.plan or self.recording or self.sending)

    @property
    def is_on_own(self) -> bool:
        return bool(self.about["desktop"] == OWN)

    @property
    def title(self) -> str:
        """The heading to show during a lesson."""
        return tr("Only the step that I was stuck at.") if self.about["do"] == "continue" else self.sentence

    @property
    def seconds_left(self) -> float | None:
        """How long the remaining rows will take, going by those that this job has done."""
        if not (self.rows and self.began_rows) or (done := self.rows[0] - self.began_rows[1]) < 1:
            return None
        return (time.monotonic() - self.began_rows[0]) / done * (self.rows[1] - self.rows[0])

    @property
    def kept(self) -> dict[int, RecordedGesture]:
        return {number: gesture for number, gesture in sorted(self.gestures.items()) if not gesture.dropped}

    def hear(self, event: Event) -> None:
        match event["event"]:
            case "run":
                self.about |= {"run": event["run"], "task": event["task"]}
            case "turn":
                self.has_desktop = True
            case "recording":
                self.recording, self.sentence = True, event.get("sentence", self.about["task"])
            case "plan":
                self.plan, self.recording, self.saving = event["steps"], False, False
            case "step" if self.recording:
                self._understood(event)
            case "step":
                self.step, self.task_step = event["number"], event.get("step", event["number"])
            case "progress" if event["what"] == "Rows":
                self.rows, self.row = (event["done"], event["of"]), event.get("message", "")
                self.began_rows = self.began_rows or (time.monotonic(), event["done"])
            case "gesture":
                gesture = self.gestures.setdefault(event["gesture"], RecordedGesture())
                gesture.picture = event["picture"] or gesture.picture
                gesture.description = gesture.description if gesture.understood else event["description"]
                gesture.typed = event.get("typed", "")
            case "question":
                self.question = event
            case "paper":
                self.page = dict(event["page"])
            case "answered":
                self.question, self.page = None, {}
            case "sending":
                self.sending = event
            case "sent":
                self.sending = None
            case "steered":
                self._steered(event)

    def _understood(self, event: StepEvent) -> None:
        gesture = self.gestures.setdefault(event.get("gesture") or event["number"], RecordedGesture())
        gesture.description, gesture.understood = event["description"], True
        self.values, self.sentence = event.get("values", self.values), event.get("sentence", self.sentence)

    def _steered(self, event: SteeredEvent) -> None:
        action, gesture = event["action"], self.gestures.get(event["gesture"], RecordedGesture())
        self.paused = action == "pause" or (self.paused and action != "resume")
        self.saving |= action in ("finish", "discard")
        self.discarded |= action == "discard"
        gesture.dropped |= action == "drop"
        gesture.note = event["text"] if action == "note" else gesture.note


class Activities:
    def __init__(self) -> None:
        self.all: dict[int, Activity] = {}

    def hear(self, event: Event) -> Activity | None:
        """Applies an event, and returns the activity that it changed, if any. Searches and dry runs are not tracked."""
        if event["event"] == "job" and event["do"] != "recall" and not event.get("dry_run"):
            self.all.setdefault(event["job"], Activity(event["job"], dict(event)))
        activity = self.all.get(event["job"])
        if not activity or event["index"] <= activity.seen:
            return None
        activity.seen = event["index"]
        activity.hear(event)
        if event["event"] == "end":
            del self.all[activity.job]
        return activity

    @property
    def lesson(self) -> Activity | None:
        return next((one for one in self.all.values() if one.recording), None)

    @property
    def current(self) -> Activity | None:
        return self.lesson or max(self.all.values(), key=lambda one: one.has_desktop, default=None)

    @property
    def asking(self) -> Activity | None:
        return next((one for one in self.all.values() if one.question), None)
