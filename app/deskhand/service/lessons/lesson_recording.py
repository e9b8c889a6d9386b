"""Records a lesson, and stores each moment as soon as it happens."""

import base64
import contextlib
import dataclasses
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import msgspec

from deskhand.desktop import programs
from deskhand.desktop.protocol import Desktop, NoAccessibility
from deskhand.screen.pixels.ocr import recogniser
from deskhand.service.context import JobContext
from deskhand.service.library.library import Library, as_json, how_to_resume
from deskhand.service.library.settings import SENSE, STOP_HOTKEY
from deskhand.task.display.frame import Window
from deskhand.task.errors import BadInput, DeskhandError, Stopped
from deskhand.task.events import Event, RecordingEvent, StepEvent, Watcher
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Launch
from deskhand.task.wording import describe_step
from deskhand.teaching import preview
from deskhand.teaching.files.file_sources import FileSources
from deskhand.teaching.files.lesson_files import LessonFiles
from deskhand.teaching.jobs.row_sightings import Scenes
from deskhand.teaching.recording import lesson_format
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.recording.recorder import Recorder
from deskhand.teaching.recording.redaction import Redactor
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder

MOST_GESTURES = 500


class _Kept(msgspec.Struct, omit_defaults=True):
    """Holds what is needed to resume a lesson, besides its moments."""

    command: tuple[str, ...] = ()
    folder: str = ""
    dropped: set[int] = set()
    notes: dict[int, str] = {}
    others: list[tuple[str, str, Launch]] = []
    spoken: list[str] = []


class Recording:
    """Records one lesson. Watching, storing and building steps each have a thread, so that none delays another."""

    def __init__(self, library: Library, name: str, sentence: Sentence, context: JobContext) -> None:
        self._store, self._name, self._sentence, self._context = library.store, name, sentence, context
        self._stop_chord, self._pixels_only = STOP_HOTKEY.of(library), SENSE.of(library) == "pixels"
        self._early: list[Event] = []  # a resumed lesson's steps, which must not come before "recording"
        self._watcher: Watcher = self._early.append
        self._builder = StepBuilder(sentence, self._announce, self._warn)
        self._writer, self._thinker, self._asker = (ThreadPoolExecutor(1) for _ in range(3))
        self._jobs: list[Future[None]] = []
        self._position = 0  # the number of moments that are final
        self._fed = 0  # how many moments the builder has had, which is also the number of the gesture it works on
        self._gesture_of: dict[int, int] = {}  # maps a step's id to its gesture's number
        self._previewed: object = None
        self._ending: Moment | None = None  # the last moment of the lesson that is being resumed
        self._standing: set[int] | None = None  # the windows that were already open, so that no step opened them
        self._used: set[int] = set()
        self._worked_in: set[tuple[str, str]] = set()  # by application and title; nothing is stored of the others
        self._redactor = Redactor(sentence)
        self._unswept = 0  # how many moments were stored before the last secret was known
        self.lesson = 0  # the lesson's id; while it is 0, nothing is stored
        self.launch: Launch | None = None
        self.others: dict[tuple[str, str], Launch] = {}

    def begin(self) -> None:
        self.lesson = self._store.begin_lesson(self._name, as_json(self.launch or Launch()))

    def resume(self) -> None:
        for row in self._store.unfinished_lessons():
            if row.task == self._name and len(bodies := self._store.moments(row.id)) > 1:
                break
        else:
            raise BadInput(f'There is no unfinished lesson of "{self._name}". Leave out --resume to teach it afresh.')
        self.lesson = row.id
        try:
            kept = msgspec.json.decode(row.start, type=_Kept)
            self.launch = self.launch or Launch(kept.command, kept.folder)
            self.others = {(app, title): launch for app, title, launch in kept.others}
            self._worked_in = set(self.others)
            self._context.steering.dropped, self._context.steering.notes = kept.dropped, kept.notes
            self._context.steering.spoken = kept.spoken
            for number, body in enumerate(bodies, 1):
                moment = lesson_format.unpack(body, partial(self._store.picture, row.id))
                if moment.gesture or number < len(bodies):
                    self._feed(moment)
                    self._position += 1
                self._ending = Moment(moment.views[-1:] if moment.gesture else moment.views, None)
        except (msgspec.DecodeError, ValueError, OSError) as error:
            raise BadInput(
                f'The lesson of "{self._name}" is damaged. Leave out --resume to teach it afresh.'
            ) from error

    def record(self, desktop: Desktop) -> None:
        if reason := desktop.why_no_lesson():
            raise BadInput(reason)
        recogniser.warm_up()
        context, self._desktop = self._context, desktop
        context.steering.stop_chord, context.steering.amended = self._stop_chord, self._keep
        accessibility = NoAccessibility() if self._pixels_only else desktop.accessibility()
        self._recorder = recorder = Recorder(
            desktop, desktop, accessibility, self._take, self._take_tail, context.steering
        )
        with (
            self._swept_afterwards(),
            contextlib.closing(accessibility),
            self._writer,
            self._thinker,
            self._asker,
            context.access.teaching(context.steering),
            recorder.listening(),
        ):
            self._watcher = context.watcher
            began: RecordingEvent = {"event": "recording"}
            self._watcher(began | {"sentence": self._sentence.masked} if context.steering.previews else began)
            for event in self._early:
                self._watcher(event)
            for number in sorted(context.steering.dropped):
                self._watcher({"event": "steered", "action": "drop", "gesture": number})
            recorder.record(context.stop)
        if context.steering.discarded:
            if self.lesson:
                self._store.delete_lesson(self.lesson)
            raise Stopped("You discarded the lesson, so nothing was saved.")
        if context.steering.cut_short:
            kept = self.lesson and len(self._store.moments(self.lesson)) > 1
            raise Stopped(f"The lesson was cut short. {how_to_resume(self._name) if kept else ''}".strip())

    @contextlib.contextmanager
    def _swept_afterwards(self) -> Iterator[None]:
        """However the lesson ends, the secrets that it came to know are taken out of what was stored before that."""
        try:
            yield
        finally:
            if self.lesson:
                self._sweep()

    def _sweep(self) -> None:
        store, redactor, secrets = self._store, self._redactor, self._redactor.secrets
        for secret in (one for one in self._sentence.secrets.values() if one not in secrets.texts):
            secrets.add(secret)
            self._unswept = MOST_GESTURES + 1 if secrets.are_in(secret) else self._unswept
        for position, body in enumerate(store.moments(self.lesson)[: self._unswept]):
            moment = redactor.without_secrets(lesson_format.unpack(body, partial(store.picture, self.lesson)))
            store.change_moment(
                self.lesson, position, lesson_format.pack(moment, partial(store.keep_picture, self.lesson))
            )
        store.drop_unused_pictures(self.lesson)
        if secrets:
            store.db.empty_log()

    def _joined(self, moment: Moment) -> Moment:
        """Joins a resumed lesson's old ending to the moment, because that ending shows what the last old step did."""
        if self._ending is None:
            return moment
        views = *self._ending.views[-2:], moment.views[-1]
        return dataclasses.replace(moment, views=views) if moment.gesture else self._ending

    def _take(self, moment: Moment) -> None:
        self._notice(moment, moment)
        moment, self._ending = self._joined(moment), None
        self._write([moment], is_final=True)
        self._jobs.append(self._thinker.submit(self._feed, moment))
        self._position += 1
        self._standing = self._standing if moment.gesture else None
        if self._position == MOST_GESTURES:
            self._warn(f"A lesson holds {MOST_GESTURES} gestures at most, so I am saving it now.")
            self._context.stop.set()

    def _take_tail(self, moments: list[Moment]) -> None:
        self._notice(moments[0], moments[-1])
        self._write([self._joined(moments[0]), *moments[1:]], is_final=False)

    def _feed(self, moment: Moment) -> None:
        self._builder.feed(self._redactor.hidden(moment))
        self._fed += 1

    def _notice(self, moment: Moment, later: Moment) -> None:
        if not (gesture := moment.gesture):
            return
        view = moment.views[-1]
        if self._standing is None:
            self._standing = {window.id for window in moment.views[0].windows if window.kind == "main"}
        window = view.window_at(gesture.point) if gesture.points else view.active
        self._worked_in.add((window.app, window.title))
        # Ask for the window's origin now, because the lesson may go on to close the application.
        if self.lesson and not self._used:
            self._jobs.append(self._asker.submit(self._ask_origin, window, gesture.start, first=True))
        others = [(frame.active, frame.time) for frame in moment.glances]
        others += [(window, gesture.start)] if self._used or others else []
        for other, time in others if self.lesson else ():
            if other.id in self._standing - self._used:
                self._jobs.append(self._asker.submit(self._ask_origin, other, time, first=False))
        self._used.add(abs(window.id))
        if self._context.steering.previews and self._previewed != (
            self._position,
            gesture,
        ):
            self._previewed = self._position, gesture
            self._thinker.submit(self._preview, self._position + 1, Moment(moment.views, gesture), later)

    def _ask_origin(self, window: Window, moment: float, first: bool) -> None:
        if first and self.launch is not None:
            return
        launch = programs.with_page(self._desktop.origin(window, moment), self._recorder.page_in(window, moment))
        if first:
            self.launch = launch
        else:
            self.others[window.app, window.title] = launch
        self._keep()

    def _keep(self) -> None:
        launch, steering = self.launch or Launch(), self._context.steering
        kept = _Kept(launch.command, launch.folder, set(steering.dropped), dict(steering.notes))
        kept.spoken = list(steering.spoken)
        kept.others = [(*window, launch) for window, launch in list(self.others.items()) if window in self._worked_in]
        if self.lesson and not steering.discarded:
            self._store.set_lesson_start(self.lesson, as_json(kept))

    def _preview(self, number: int, moment: Moment, later: Moment) -> None:
        moment = self._redactor.hidden(moment)
        assert moment.gesture
        picture = preview.picture_of(moment.gesture, moment.views[-1], later.views[-1])
        typed = moment.gesture.text if moment.gesture.kind == "type" and not moment.gesture.secret else ""
        self._watcher(
            {
                "event": "gesture",
                "gesture": number,
                "description": preview.words_for(moment.gesture, moment.views[-1]),
                "picture": base64.b64encode(picture).decode(),
                "typed": typed,
            }
        )

    def _write(self, moments: list[Moment], is_final: bool) -> None:
        def write(position: int) -> None:
            keep, known = partial(self._store.keep_picture, self.lesson), len(self._redactor.secrets.texts)
            bodies = [lesson_format.pack(self._redactor.storable(one, is_final), keep) for one in moments]
            self._store.put_moments(self.lesson, position, bodies)
            if len(self._redactor.secrets.texts) > known:
                self._unswept = position

        if self.lesson:
            self._jobs.append(self._writer.submit(write, self._position))

    def _announce(self, step: Step) -> None:
        shown = {name: value for name, value in self._sentence.values.items() if name not in self._sentence.secrets}
        self._gesture_of[step.id] = self._fed
        event: StepEvent = {"event": "step", "number": step.id, "description": describe_step(step, shown)}
        if self._context.steering.previews:
            event |= {"gesture": self._fed, "values": shown, "sentence": self._sentence.masked}
        self._watcher(event)

    def _warn(self, message: str) -> None:
        self._watcher({"event": "warning", "message": message})

    def steps(self, files: LessonFiles | None = None) -> list[Step]:
        """Returns the lesson's steps, with the user's notes and without the steps that the user dropped."""
        for job in self._jobs:
            if error := job.exception():
                advice = how_to_resume(self._name) if self.lesson else "Try again."
                raise DeskhandError(f"I could not make a task of the lesson ({error}). {advice}") from error
        steering = self._context.steering
        dropped = {step for step, gesture in self._gesture_of.items() if gesture in steering.dropped}
        last_of = {gesture: step for step, gesture in self._gesture_of.items()}
        notes = {last_of[gesture]: note for gesture, note in steering.notes.items() if gesture in last_of}
        if files:
            for launch in (self.launch or Launch(), *self.others.values()):
                files.note_opened(launch.command, launch.folder)
        return self._builder.result(dropped, notes, files)

    @property
    def file_sources(self) -> FileSources | None:
        return self._builder.file_sources

    @property
    def scenes(self) -> Scenes:
        return self._builder.scenes
