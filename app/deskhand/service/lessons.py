"""Holds a lesson: records it, keeps each moment at once, and saves the task."""

import contextlib
import re
import shlex
import shutil
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from deskhand.desktop import programs
from deskhand.desktop.connect import connect
from deskhand.desktop.protocol import Desktop
from deskhand.service import requests
from deskhand.service.library import Library, check_name, how_to_resume
from deskhand.sight import recogniser
from deskhand.task.errors import BadInput, DeskhandError, DesktopError
from deskhand.task.model import Step, Task
from deskhand.task.run import Event, Watcher
from deskhand.task.template import slots_in
from deskhand.task.wording import describe_step
from deskhand.teaching import lesson
from deskhand.teaching.builder import StepBuilder
from deskhand.teaching.finish import finished
from deskhand.teaching.lesson import Moment
from deskhand.teaching.recorder import Recorder
from deskhand.teaching.sentence import Sentence
from deskhand_memory.secrets import variable_for

MOST_GESTURES = 500


@dataclass(frozen=True)
class Request:
    name: str
    sentence: str
    display: str | None = None
    opens: str | None = None  # a command or a web address
    resume: bool = False


class _Launch(msgspec.Struct):
    command: tuple[str, ...] = ()
    folder: str = ""


def teach(library: Library, request: Request, watcher: Watcher, finish: threading.Event) -> tuple[Task, int]:
    """The task and its version."""
    check_name(request.name)
    requests.check_request(request.sentence)
    launch = _launch_from(request.opens) if request.opens else None
    with contextlib.closing(connect(request.display)) as desktop, desktop.lease():
        if obstacle := desktop.obstacle():
            raise DesktopError(obstacle)
        session = _Session(library, request, launch, watcher, finish)
        try:
            session.record(desktop)
        except DesktopError as error:
            raise DesktopError(f"{error} {how_to_resume(request.name)}" if session.has_steps else str(error)) from error
    return session.save()


def _launch_from(opens: str) -> _Launch:
    if re.match(r"https?://", opens):
        return _Launch(programs.opener(opens))
    try:
        command = tuple(shlex.split(opens))
    except ValueError as error:
        raise BadInput(f"I cannot make out the command after --open: {error}.") from error
    if not command or not shutil.which(command[0]):
        raise BadInput(
            f'There is no program "{opens}". Give --open a command, or an address that starts with https://.'
        )
    return _Launch(command, str(Path.cwd()))


class _Session:
    """One thread watches, one writes to the store and one works out the steps, so that none holds up another."""

    def __init__(
        self, library: Library, request: Request, launch: _Launch | None, watcher: Watcher, finish: threading.Event
    ) -> None:
        self._library, self._store, self._name = library, library.store, request.name
        self._finish, self._launch, self._listener = finish, launch, watcher
        self._early: list[Event] = []  # a resumed lesson's steps, which must not come before "recording"
        self._watcher: Watcher = self._early.append
        self._sentence = Sentence(request.sentence)
        self._builder = StepBuilder(self._sentence, self._announce, self._warn)
        self._writer, self._thinker = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._jobs: list[Future[None]] = []
        self._position = 0
        self._ending: Moment | None = None  # of the lesson that is being resumed
        if request.resume:
            self._resume()
        else:
            self._lesson = self._store.begin_lesson(self._name, msgspec.json.encode(launch or _Launch()).decode())

    @property
    def has_steps(self) -> bool:
        return self._name in self._library.unfinished()

    def _resume(self) -> None:
        for row in self._store.unfinished_lessons():
            if row.task == self._name and len(bodies := self._store.moments(row.id)) > 1:
                break
        else:
            raise BadInput(f'There is no unfinished lesson of "{self._name}". Leave out --resume to teach it afresh.')
        self._lesson = row.id
        try:
            self._launch = self._launch or msgspec.json.decode(row.start, type=_Launch)
            for body in bodies:
                moment = lesson.unpack(body, partial(self._store.picture, row.id))
                if moment.gesture:
                    self._builder.feed(moment)
                    self._position += 1
                self._ending = Moment(moment.views[-1:] if moment.gesture else moment.views, None)
        except (msgspec.DecodeError, ValueError, OSError) as error:
            raise BadInput(
                f'The lesson of "{self._name}" is damaged. Leave out --resume to teach it afresh.'
            ) from error

    def record(self, desktop: Desktop) -> None:
        recogniser.warm_up()
        recorder = Recorder(desktop, self._take, self._take_tail, programs.own_ancestors())
        with self._writer, self._thinker, recorder.listening():
            self._watcher = self._listener
            for event in ({"event": "recording"}, *self._early):
                self._watcher(event)
            recorder.record(self._finish)

    def _joined(self, moment: Moment) -> Moment:
        """Until a resumed lesson has a new gesture, its old ending shows what its last step did."""
        if self._ending is None:
            return moment
        return (
            Moment((*self._ending.views[-2:], moment.views[-1]), moment.gesture, moment.released)
            if moment.gesture
            else self._ending
        )

    def _take(self, moment: Moment) -> None:
        moment, self._ending = self._joined(moment), None
        self._write([moment])
        self._jobs.append(self._thinker.submit(self._builder.feed, moment))
        self._position += 1
        if self._position == MOST_GESTURES:
            self._warn(f"A lesson holds {MOST_GESTURES} gestures at most, so I am saving it now.")
            self._finish.set()

    def _take_tail(self, moments: list[Moment]) -> None:
        self._write([self._joined(moments[0]), *moments[1:]])

    def _write(self, moments: list[Moment]) -> None:
        def write(position: int) -> None:
            first = moments[0]
            if self._launch is None and first.gesture:  # asked now, as the lesson may go on to close the application
                view = first.views[-1]
                window = view.window_at(first.gesture.point) if first.gesture.points else view.active
                self._launch = _Launch(*programs.how_started(window.pid))
                self._store.set_lesson_start(self._lesson, msgspec.json.encode(self._launch).decode())
            keep = partial(self._store.keep_picture, self._lesson)
            self._store.put_moments(self._lesson, position, [lesson.pack(self._hidden(m), keep) for m in moments])

        self._jobs.append(self._writer.submit(write, self._position))

    def _hidden(self, moment: Moment) -> Moment:
        """A password that the sentence announces is a secret even where its field shows it."""
        gesture = moment.gesture
        if gesture and gesture.kind == "type" and self._sentence.may_begin_secret(gesture.text):
            return Moment(moment.views, msgspec.structs.replace(gesture, secret=True))
        return moment

    def _announce(self, step: Step) -> None:
        shown = {name: value for name, value in self._sentence.values.items() if name not in self._sentence.secrets}
        self._watcher({"event": "step", "number": step.id, "description": describe_step(step, shown)})

    def _warn(self, message: str) -> None:
        self._watcher({"event": "warning", "message": message})

    def save(self) -> tuple[Task, int]:
        for job in self._jobs:
            if error := job.exception():
                raise DeskhandError(
                    f"I could not make a task of the lesson ({error}). {how_to_resume(self._name)}"
                ) from error
        if not self._builder.steps:
            self._store.delete_lesson(self._lesson)
            raise DeskhandError("I saw no clicks or keys, so nothing was saved. Do the task while I am recording.")
        launch = self._launch or _Launch()
        task = finished(self._name, self._sentence, self._builder.steps, launch.command, launch.folder)
        for name, secret in self._sentence.secrets.items():
            if name not in slots_in(task.sentence) and not self._library.secrets.put(task.name, name, secret):
                self._warn(f"No keyring took the {name}. Each run will ask for it, or read {variable_for(name)}.")
        return task, self._library.save(task, self._lesson)
