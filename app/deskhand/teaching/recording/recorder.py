"""Watches a desktop, and cuts what happens on it into moments."""

import contextlib
import itertools
import queue
import threading
import time
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from deskhand.desktop.protocol import Accessibility, Display, Input
from deskhand.screen.pixels.change import changed_boxes
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Point
from deskhand.task.display.input_events import STOP_CHORD, UNHEARD, InputEvent, KeyEvent
from deskhand.teaching.recording.gestures import Gesture, GestureReader
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.recording.secret_detection import SHORTEST_UNSEEN_SECRET, is_masked
from deskhand.teaching.recording.steering import Steering
from deskhand.teaching.recording.tree_watcher import TreeWatcher
from deskhand.teaching.recording.typed_fields import TypedFields, composed_text, with_focus_on

FRAME_INTERVAL = 0.06
# Frames are held until their gesture is known. Past this many bytes, those that showed most briefly are dropped.
BUFFER_BYTES = 250_000_000
VIEWS_IN_A_MOMENT = 6
# After this long without input or change, the unfinished end of the lesson is saved as well.
QUIET_SECONDS = 0.4
# Listeners pass input on up to 300 ms late.
LATE_INPUT = 0.35
LATEST_FRAMES = 3  # this many of the newest frames are never dropped
ECHO_SECONDS = 0.25
# With fewer different characters than this, it is too early to tell whether a text is a secret.
TELLING_CHARACTERS = 3


class Recorder:
    """Calls `on_moment` with each moment once it is final, and `on_tail` with the later ones as they stand so far."""

    def __init__(
        self,
        display: Display,
        input_source: Input,
        accessibility: Accessibility,
        on_moment: Callable[[Moment], None],
        on_tail: Callable[[list[Moment]], None],
        steering: Steering,
    ) -> None:
        self._display, self._input = display, input_source
        self._on_moment, self._on_tail, self._steering = on_moment, on_tail, steering
        self._events: queue.SimpleQueue[InputEvent] = queue.SimpleQueue()
        self._frames = [display.grab()]
        self._trees = TreeWatcher(accessibility, self._frames[0])
        self._reader = GestureReader(self._frames[0].pointer)
        self._fields = TypedFields()
        self._since = 0.0  # the end of the last final gesture
        self._began = 0.0  # and its start
        self._left_at: float | None = None  # when the user went back to Deskhand's own window
        self._unsaved_since: float | None = None

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        with contextlib.closing(self._trees), self._input.listen(self._events.put):
            yield

    def record(self, finish: threading.Event) -> None:
        """Record until `finish` is set or the stop hotkey is pressed.

        Each pause, like the end, gives a last moment that has no gesture.
        """
        while True:
            self._record_part(finish)
            self._steering.resting.set()
            while self._steering.paused and not finish.wait(FRAME_INTERVAL / 2):
                if any(map(self._ends_it, self._heard())):
                    finish.set()
            if finish.is_set():
                return
            self._frames, self._left_at, self._unsaved_since = [self._display.grab()], None, None
            self._trees.note(self._frames[0], has_changed=True)
            self._reader, self._since = GestureReader(self._frames[0].pointer), 0.0
            self._steering.resting.clear()

    def page_in(self, window: Window, moment: float) -> str:
        return self._trees.page_in(window.id, moment)

    def _ends_it(self, event: InputEvent) -> bool:
        return isinstance(event, KeyEvent) and event.chord in (STOP_CHORD, self._steering.stop_chord)

    def _heard(self) -> Iterator[InputEvent]:
        while not self._events.empty():
            yield self._events.get()

    def _record_part(self, finish: threading.Event) -> None:
        try:
            while not finish.wait(FRAME_INTERVAL) and not self._steering.paused:
                self._watch(finish)
            time.sleep(LATE_INPUT)
            self._watch(finish)
            self._trees.catch_up()
        except BaseException:
            self._on_tail(self._tail(final=False))
            raise
        for moment in self._tail(final=True):
            self._on_moment(moment)

    def _watch(self, finish: threading.Event) -> None:
        self._look()
        for event in self._heard():
            if self._ends_it(event):
                finish.set()
                self._left_at = self._left_at or event.time
            else:
                self._hear(event)
        while not self._steering.reads.empty():
            self._unsaved_since = time.monotonic()
            self._reader.read(self._steering.reads.get(), self._unsaved_since)
        gestures = self._reader.gestures
        while len(gestures) > 1 and (finish.is_set() or self._steering.paused or _has_shown(gestures[0])):
            if moment := self._moment(gesture := gestures.pop(0), until=gestures[0].start):
                self._on_moment(moment)
                self._began, self._since, self._left_at = gesture.start, gesture.end, None
            elif self._is_aside(gesture):
                self._left_at = self._left_at or gesture.start
            self._frames = self._between(self._since, time.monotonic())
        if len(gestures) < 2 and self._unsaved_since and time.monotonic() - self._unsaved_since > QUIET_SECONDS:
            self._unsaved_since = None
            self._on_tail(self._tail(final=False))

    def _hear(self, event: InputEvent) -> None:
        gestures = self._reader.gestures
        if isinstance(event, KeyEvent) and gestures:
            if self._at(event.time).active.id != self._at(gestures[-1].start).active.id:
                self._reader.cut()
        self._reader.hear(event)
        if gestures and gestures[-1].end == event.time:
            self._unsaved_since = event.time
            self._trees.note_input()

    def _look(self) -> None:
        frame, last = self._display.grab(), self._frames[-1]
        has_changed = frame.windows != last.windows or bool(changed_boxes(last.image, frame.image))
        self._trees.note(frame, has_changed)
        if not has_changed:
            return
        self._frames.append(frame)
        self._unsaved_since = self._unsaved_since or frame.time
        if (
            len(self._frames) * frame.image.nbytes > BUFFER_BYTES
            and len(self._frames) > VIEWS_IN_A_MOMENT + LATEST_FRAMES + 1
        ):
            needed = [self._at(gesture.start) for gesture in self._reader.gestures]
            spare = [shown for shown in _by_duration(self._frames[1:-LATEST_FRAMES]) if shown not in needed]
            self._frames.remove(spare[-1])

    def _at(self, when: float) -> Frame:
        return next((frame for frame in reversed(self._frames) if frame.time <= when), self._frames[0])

    def _between(self, start: float, end: float) -> list[Frame]:
        return [self._at(start), *(frame for frame in self._frames[1:] if start < frame.time <= end)]

    def _views(self, start: float, end: float, point: Point | None = None) -> tuple[Frame, ...]:
        """Return the frames to keep from between two times. Only the last one has the accessibility trees."""
        frames = self._between(start, max(start, end))
        kept = [frames[0], *_by_duration(frames[1:])[: VIEWS_IN_A_MOMENT - 2], frames[-1]]
        return *(frame for frame in frames[:-1] if frame in kept), self._trees.described(frames[-1], start, end, point)

    def _is_aside(self, gesture: Gesture) -> bool:
        """Return whether the gesture only switches windows, or goes to the terminal that Deskhand runs in.

        Neither is part of the task, as a run finds its own windows.
        """
        frame = self._at(gesture.start)
        window = frame.window_at(gesture.point) if gesture.points else frame.active
        return window.pid in self._steering.aside or (
            gesture.kind == "press" and gesture.text in ("alt+tab", "super+tab")
        )

    def _moment(self, gesture: Gesture, until: float) -> Moment | None:
        undone = (gesture.kind == "type" and not gesture.text) or (gesture.kind == "wheel" and gesture.to == (0, 0))
        if undone or self._is_aside(gesture):
            return None
        views, gesture = (
            self._views(self._since, gesture.start, gesture.point if gesture.points else None),
            replace(gesture),
        )
        if gesture.kind == "type":
            views = *views[:-1], self._with_typed_field(gesture, views[-1])
            if UNHEARD in gesture.text:  # the run will ask for it
                gesture.text, gesture.secret = "", True
            else:
                gesture.secret = self._is_hidden(gesture, views[-1], until)
            if gesture.text.isascii() and not gesture.secret:
                after = self._trees.described(self._at(until), gesture.end, until, None)
                gesture.text = composed_text(views[-1], after) or gesture.text
        else:
            self._fields.note(gesture)
        released = self._at(gesture.end) if gesture.kind == "drag" else None
        sheets = self._trees.sheets.between(self._began, gesture.start)
        return Moment(views, gesture, released, sheets, self._glances_before(gesture, views[-1]))

    def _glances_before(self, gesture: Gesture, view: Frame) -> tuple[Frame, ...]:
        """People read a value in one application, and switch to another to type it."""
        own = view.window_at(gesture.point) if gesture.points else view.active
        return tuple(
            frame
            for frame in self._trees.glances(self._since, gesture.start)
            if frame.active.id != abs(own.id)
            and frame.active.pid not in self._steering.aside
            and view.window(frame.active.id)
            and (own.kind == "main" or frame.active.pid != own.pid)
        )

    def _with_typed_field(self, typing: Gesture, view: Frame) -> Frame:
        """Return the view with a tree in which the field that took the text has the focus."""
        own = view.trees.get(view.active.id)
        tree, later = own or self._trees.latest_for(view), self._between(typing.start, typing.end + ECHO_SECONDS)[1:]
        field = self._fields.field_of(typing, tree, view, later)
        if not field or (own and field.states & State.FOCUSED):
            return view
        return with_focus_on(view, tree, field, keeps_value=not self._fields.was_typed_in_before(field, typing))

    def _is_hidden(self, typing: Gesture, view: Frame, until: float) -> bool:
        """Return whether the screen hid the typed text, as it does a password."""
        before, tree = self._at(typing.start), view.trees.get(view.active.id, ())
        field = next((part for part in tree if part.role == "field" and part.states & State.FOCUSED), None)
        if field and field.states & State.MASKED:
            return True
        if self._trees.sheets.has_the_focus(view.active.id):  # a cell hides nothing, however late it is painted
            return False
        if tree and len(typing.text) < SHORTEST_UNSEEN_SECRET:  # two or three letters can look like dots
            return False
        # The field may show the last character for a while, or already be gone when the next gesture comes.
        shown = typing.end + ECHO_SECONDS
        ends = (
            {self._at(shown), self._at(until)}
            if field and until < shown
            else {self._at(min(until, shown)), self._at(until)}
        )
        guesses = [is_masked(typing.text, before, end) for end in (ends - {before} or ends)]
        if not (all(guesses) if field else any(guesses)):
            return False
        # Pixels only guess, and a field that gives the text back plainly does not hide it.
        after = self._trees.described(self._at(until), typing.end, until, None)
        return not tree or _fields_with(typing.text, after) <= _fields_with(typing.text, view)

    def _tail(self, final: bool) -> list[Moment]:
        now, since, moments = time.monotonic(), self._since, []
        end = self._left_at or now
        for gesture in self._reader.gestures[-1:]:
            if not final and gesture.kind == "type" and len(set(gesture.text)) < TELLING_CHARACTERS:
                break
            if moment := self._moment(gesture, until=now):
                moments.append(moment)
                since, end = gesture.end, now
            elif self._is_aside(gesture):
                end = min(end, gesture.start)
        began = moments[0].gesture.start if moments and moments[0].gesture else self._began
        return [*moments, Moment(self._views(since, end), None, sheets=self._trees.sheets.between(began, now))]


def _has_shown(gesture: Gesture) -> bool:
    """Return whether the screen has had time to show a typed text, however soon the next gesture came."""
    return gesture.kind != "type" or time.monotonic() > gesture.end + ECHO_SECONDS + FRAME_INTERVAL


def _by_duration(frames: list[Frame]) -> list[Frame]:
    """Return all frames but the last, sorted by how long they showed, the longest first."""
    lasted = [(later.time - frame.time, index) for index, (frame, later) in enumerate(itertools.pairwise(frames))]
    return [frames[index] for _, index in sorted(lasted, reverse=True)]


def _fields_with(text: str, frame: Frame) -> set[str]:
    """Returns the handles of the fields that hold the text. A masked field never tells what it holds."""
    return {part.handle for tree in frame.trees.values() for part in tree if text in (part.value or "")}
