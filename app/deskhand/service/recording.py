"""Records a lesson, and keeps each moment of it at once."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import msgspec

from deskhand.desktop import programs
from deskhand.desktop.protocol import Desktop
from deskhand.service.library import Library, how_to_resume
from deskhand.sight import recogniser
from deskhand.task.errors import BadInput, DeskhandError
from deskhand.task.model import Step
from deskhand.task.run import Event, Watcher
from deskhand.task.wording import describe_step
from deskhand.teaching import lesson
from deskhand.teaching.builder import StepBuilder
from deskhand.teaching.lesson import Moment
from deskhand.teaching.recorder import Recorder
from deskhand.teaching.sentence import Sentence

MOST_GESTURES = 500


class Launch(msgspec.Struct):
    command: tuple[str, ...] = ()
    folder: str = ""


class Recording:
    """One thread watches, one writes to the store and one works out the steps, so that none holds up another."""

    def __init__(
        self, library: Library, name: str, sentence: Sentence, watcher: Watcher, finish: threading.Event
    ) -> None:
        self._store, self._name, self._sentence = library.store, name, sentence
        self._finish, self._listener = finish, watcher
        self._early: list[Event] = []  # a resumed lesson's steps, which must not come before "recording"
        self._watcher: Watcher = self._early.append
        self._builder = StepBuilder(sentence, self._announce, self._warn)
        self._writer, self._thinker = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._jobs: list[Future[None]] = []
        self._position = 0
        self._ending: Moment | None = None  # of the lesson that is being resumed
        self.lesson = 0  # until it is begun or resumed, nothing is stored
        self.launch: Launch | None = None

    def begin(self) -> None:
        self.lesson = self._store.begin_lesson(self._name, msgspec.json.encode(self.launch or Launch()).decode())

    def resume(self) -> None:
        for row in self._store.unfinished_lessons():
            if row.task == self._name and len(bodies := self._store.moments(row.id)) > 1:
                break
        else:
            raise BadInput(f'There is no unfinished lesson of "{self._name}". Leave out --resume to teach it afresh.')
        self.lesson = row.id
        try:
            self.launch = self.launch or msgspec.json.decode(row.start, type=Launch)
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
            if self.launch is None and first.gesture:  # asked now, as the lesson may go on to close the application
                view = first.views[-1]
                window = view.window_at(first.gesture.point) if first.gesture.points else view.active
                self.launch = Launch(*programs.how_started(window.pid))
                self._store.set_lesson_start(self.lesson, msgspec.json.encode(self.launch).decode())
            keep = partial(self._store.keep_picture, self.lesson)
            self._store.put_moments(self.lesson, position, [lesson.pack(self._hidden(m), keep) for m in moments])

        if self.lesson:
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

    def steps(self) -> list[Step]:
        for job in self._jobs:
            if error := job.exception():
                advice = how_to_resume(self._name) if self.lesson else "Try again."
                raise DeskhandError(f"I could not make a task of the lesson ({error}). {advice}") from error
        return self._builder.steps
