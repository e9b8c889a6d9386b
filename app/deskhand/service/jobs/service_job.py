"""A request that the service is working on, with its events so far and its open question."""

import itertools
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from deskhand.service.context import JobContext
from deskhand.service.desktops.desktop_queue import DesktopQueue
from deskhand.task.errors import BadInput
from deskhand.task.events import Event, QuestionEvent, QuestionKind
from deskhand.task.reply_models import JobDescription

# A question holds up the desktop, so one that nobody answers counts as a no.
ANSWER_SECONDS = 600
EVENTS_KEPT = 3000


class ServiceJob:
    def __init__(
        self, number: int, about: JobDescription, access: DesktopQueue, attended: bool, publish: Callable[[Event], None]
    ) -> None:
        self.number, self.about, self._access, self._publish = number, about, access, publish
        self.context = JobContext(access, watcher=self.tell)
        if attended:
            self.context.ask_yes = lambda question: self._ask("yes", question) is True
            self.context.ask_step = lambda step: self._ask("step", step) is True
            self.context.ask_value, self.context.ask_secret = (
                partial(self._text, "value"),
                partial(self._text, "secret"),
            )
        self._events: deque[Event] = deque(maxlen=EVENTS_KEPT)
        self._count, self._news = 0, threading.Condition()
        self._question: int | None = None
        self._answer: bool | str | None = None
        self.placed = threading.Event()  # set once the job has a place in the desktop's queue, or needs none
        self.ended = threading.Event()

    def tell(self, event: Event) -> None:
        with self._news:
            if event["event"] == "run":
                self.about |= {"run": event["run"], "task": event["task"]}
            self._events.append(event)
            numbered = event.copy()
            numbered["job"], numbered["index"] = self.number, self._count
            self._publish(numbered)
            self._count += 1
            self._news.notify_all()
        if event["event"] in ("queued", "turn", "end"):
            self.placed.set()
        if event["event"] == "end":
            self.context.secrets = self.context.model = {}
            self.ended.set()

    def since(self, index: int, patience: float) -> tuple[list[Event], int]:
        """Returns the events from `index` on, and the next index. Waits up to `patience` seconds for the first."""
        with self._news:
            self._news.wait_for(lambda: self._count > index or self.ended.is_set(), patience)
            skipped = max(index - (self._count - len(self._events)), 0)
            return list(itertools.islice(self._events, skipped, None)), self._count

    def _text(self, kind: QuestionKind, question: str, expects: str = "") -> str:
        return answer if isinstance(answer := self._ask(kind, question, expects), str) else ""

    def _ask(self, kind: QuestionKind, question: str, expects: str = "") -> bool | str | None:
        deadline = time.monotonic() + ANSWER_SECONDS
        with self._access.resting(), self._news:
            self._question = number = self._count
            event: QuestionEvent = {"event": "question", "question": number, "kind": kind, "message": question}
            self.tell(event | {"expects": expects} if expects else event)
            while self._question is not None and not self.context.stop.is_set() and time.monotonic() < deadline:
                self._news.wait(0.1)
            if self._question is not None:
                self.context.unanswered.set()
            answer, self._answer, self._question = self._answer, None, None
            self.tell({"event": "answered", "question": number})
        return answer

    def answer(self, question: int, answer: bool | str) -> None:
        with self._news:
            if question != self._question:  # a late yes must not approve the next step
                raise BadInput("That question is no longer open.")
            self._question, self._answer = None, answer
            self._news.notify_all()

    def stop(self) -> None:
        self.context.steering.cut_short = True
        self.context.stop.set()
