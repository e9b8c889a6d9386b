"""Keeps secrets and other windows out of the moments of a lesson that are stored or shown."""

import dataclasses
import threading
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from deskhand.screen.contents.echo import focused_field
from deskhand.screen.element import INPUTS
from deskhand.screen.privacy import blanking
from deskhand.screen.privacy.secret_places import SecretPlaces
from deskhand.screen.relations import labels_of
from deskhand.screen.screens import screen_of
from deskhand.task.display.accessible import Accessible, State
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Point
from deskhand.task.display.sheet import SheetGlimpse
from deskhand.task.text.secret_words import names_a_secret
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.slots.sentence import Sentence


class Redactor:
    """Is given the moments of one lesson in their order. The last ones may come several times, as they grow."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self.secrets = sentence, SecretPlaces()
        self._entered: set[str] = set()  # the handles of the nodes inside fields
        self._standing: set[int] | None = None  # the windows that were there before the lesson
        self._own: set[int] = set()
        self._apps: set[str] = set()
        self._typed_on: Frame | None = None  # the screen before the last gesture, if that typed a secret
        self._clicks: dict[float, Point | None] = {}  # where each gesture clicked, by its time
        self._secret_fields: dict[float, bool] = {}  # whether the typing at that time went into one
        self._lock = threading.Lock()
        for secret in sentence.announced_secrets:
            self.secrets.add(secret)

    def hidden(self, moment: Moment) -> Moment:
        """Mark typing as secret if the sentence or the field's label calls it so, even where the field shows it."""
        if not (gesture := moment.gesture):
            return moment
        with self._lock:
            self._clicks[gesture.start] = gesture.point if gesture.kind == "click" else None
            if gesture.kind != "type" or gesture.secret:
                return moment
            if gesture.start not in self._secret_fields:
                before = max((time for time in self._clicks if time < gesture.start), default=gesture.start)
                self._secret_fields[gesture.start] = _is_in_a_secret_field(moment.views[-1], self._clicks[before])
        if self._secret_fields[gesture.start] or self._sentence.may_begin_secret(gesture.text):
            return dataclasses.replace(moment, gesture=replace(gesture, secret=True))
        return moment

    def storable(self, moment: Moment, is_final: bool = True) -> Moment:
        """Return the moment with only the task's own windows, and without secrets."""
        gesture = (moment := self.hidden(moment)).gesture
        self._note_windows(moment)
        if self._typed_on:  # the screen may lag behind the keys
            for view in moment.views[:2]:
                self.secrets.note_typing(self._typed_on, view)
        if gesture:
            self._typed_on = moment.views[-1] if gesture.secret else None
        if gesture and gesture.secret and is_final:
            self.secrets.add(gesture.text)
        # A rich text field has its text in its children.
        for tree in (tree for view in moment.views for tree in view.trees.values()):
            for part in tree[1:]:
                if tree[part.parent].role == "field" or tree[part.parent].handle in self._entered:
                    self._entered.add(part.handle)
        moment = dataclasses.replace(moment, sheets=tuple(one for one in moment.sheets if one.window in self._own))
        return self.without_secrets(_changed(moment, self._with_own_windows))

    def without_secrets(self, moment: Moment) -> Moment:
        """Take out the secrets that are known by now. A moment that was stored before may need that again."""
        gesture = moment.gesture
        if gesture and gesture.kind == "type" and self.secrets.are_in(gesture.text):
            moment = dataclasses.replace(moment, gesture=replace(gesture, secret=True))
        return _changed(
            dataclasses.replace(moment, sheets=tuple(map(self._cleaned_sheet, moment.sheets))), self._cleaned
        )

    def _cleaned_sheet(self, glimpse: SheetGlimpse) -> SheetGlimpse:
        def cleaned(texts: tuple[str, ...]) -> tuple[str, ...]:
            return tuple("" if self.secrets.are_in(text) else text for text in texts)

        return replace(glimpse, rows={row: cleaned(texts) for row, texts in glimpse.rows.items()})

    def _note_windows(self, moment: Moment) -> None:
        """A window is the task's own if a gesture went to it, or if it opened during the lesson and belongs to it."""
        view, gesture = moment.views[-1], moment.gesture
        if self._standing is None:
            self._standing = {abs(window.id) for window in moment.views[0].windows}
        used = [view.window_at(gesture.point) if gesture.points else view.active] if gesture else []
        used += [view.window_at(gesture.to)] if gesture and gesture.kind == "drag" else []
        self._own |= {abs(window.id) for window in used}
        self._apps |= {window.app for window in used}
        for window in (window for frame in (*moment.views, moment.released or view) for window in frame.windows):
            is_new, is_related = abs(window.id) not in self._standing, window.app in self._apps
            if (is_new and is_related) or (window.active and (is_new or is_related) and len(self._own) > len(used)):
                self._own.add(abs(window.id))

    def _with_own_windows(self, frame: Frame) -> Frame:
        windows = (one if abs(one.id) in self._own else replace(one, app="", title="") for one in frame.windows)
        trees = {window: tree for window, tree in frame.trees.items() if window in self._own}
        image = blanking.only_windows(frame, self._own)
        return dataclasses.replace(frame, image=image, windows=tuple(windows), trees=trees)

    def _cleaned(self, frame: Frame) -> Frame:
        image = frame.image
        if self.secrets:
            shown: Iterable[Window] = frame.windows or [frame.whole]
            own = [one for one in shown if (one.app or one.id in self._own) and one.kind != "border"]
            image = blanking.without_ink(image, self.secrets.boxes_in(frame, own))
        windows = (replace(one, title="") if self.secrets.are_in(one.title) else one for one in frame.windows)
        trees = {window: tuple(map(self._cleaned_node, tree)) for window, tree in frame.trees.items()}
        return dataclasses.replace(frame, image=image, windows=tuple(windows), trees=trees)

    def _cleaned_node(self, part: Accessible) -> Accessible:
        """A field's content is never stored, as it may be the start of a secret that is only later known to be one."""
        if part.handle in self._entered or self.secrets.are_in(f"{part.name} {part.id}"):
            return replace(part, name="", id="", value=None)
        is_a_paragraph = part.states & State.WRITABLE and part.role != "field"  # its name has the same words
        return part if part.value is None or is_a_paragraph else replace(part, value=None)


def _changed(moment: Moment, change: Callable[[Frame], Frame]) -> Moment:
    released = moment.released and change(moment.released)
    return dataclasses.replace(moment, views=tuple(map(change, moment.views)), released=released)


def _is_in_a_secret_field(frame: Frame, click: Point | None) -> bool:
    """Return whether the field that has the focus, or else the one that was just clicked, is labelled as secret."""
    screen = screen_of(frame, frame.active)
    field = focused_field(screen) or (click and screen.at(screen.local(click)).nearest(INPUTS))
    if not field:
        return False
    return names_a_secret(field.name or next((label.name for label in labels_of(screen, field)), ""))
