"""Notes what a lesson did in text documents, and cuts that into bouts of editing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from deskhand.locate.passages import writables_on
from deskhand.screen.contents.echo import focused_field
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Point
from deskhand.task.model.steps import Clicking, Drag, Hover, Keying, Step, Typing

_MOVES = re.compile(r"(?:(?:ctrl|super|shift)\+)*(?:up|down|left|right|home|end|pageup|pagedown)")
_DELETES = re.compile(r"(?:ctrl\+)?(?:backspace|delete)|(?:ctrl|super)\+z")
_SEEKS, _SEEKS_ON = ("ctrl+f", "super+f"), ("enter", "shift+enter", "f3", "ctrl+g", "ctrl+a", "escape")
# A busy application shows an edit in its tree up to this many gestures later.
GESTURES_OF_LAG = 3

Texts = dict[str, str]  # each paragraph or text area, by its handle


@dataclass(frozen=True)
class Touch:
    """One gesture, with the texts that its window had before and after it."""

    step: Step
    window: int
    typed: str
    is_in_the_text: bool | None  # where it pointed, or where the focus was; None if that is not known
    before: Texts
    after: Texts

    @property
    def edits(self) -> bool:
        return isinstance(self.step, Typing) or _is_key(self.step, _DELETES)


@dataclass
class Bout:
    """Gestures that only moved about in one text and changed it."""

    touches: list[Touch]
    typings: list[Touch] = field(default_factory=list)  # without what was typed into a search bar
    is_seeking: bool = False

    def take(self, touch: Touch) -> bool:
        """Add the gesture and return True, if it belongs to the bout."""
        step = touch.step
        chord = step.chord if isinstance(step, Keying) else ""
        if self.is_seeking and not _points_into_the_text(touch):
            belongs = isinstance(step, Typing | Clicking | Hover) or chord in _SEEKS_ON
            self.is_seeking = chord != "escape"
        else:
            is_a_key = touch.edits or chord in _SEEKS or _is_key(step, _MOVES)
            belongs = _points_into_the_text(touch) or (is_a_key and touch.is_in_the_text is not False)
            belongs |= isinstance(step, Hover)
            self.is_seeking = chord in _SEEKS
        if not belongs or touch.window != self.touches[0].window or step.effect.opens or getattr(step, "secret", False):
            return False
        self.touches.append(touch)
        self.typings += [touch] if isinstance(step, Typing) and not self.is_seeking else []
        return True


class TextLog:
    def __init__(self) -> None:
        self.touches: list[Touch] = []
        self.areas: set[str] = set()  # the handles of the texts that are whole in themselves, unlike paragraphs

    def note(self, step: Step, screen: Screen, after: Screen, point: Point, typed: str) -> None:
        """`point` is relative to the window."""
        self.areas |= {one.handle for one in writables_on(screen) if one.role == "field"}
        later = _texts_on(after) if after.window.id == screen.window.id else {}
        is_inside = _is_on_a_text(screen, point) if isinstance(step, Clicking | Drag) else _has_the_focus(screen)
        self.touches.append(Touch(step, screen.window.id, typed, is_inside, _texts_on(screen), later))

    def bouts(self) -> Iterator[Bout]:
        """A bout begins by placing the caret. Typing alone goes on wherever an earlier step has left that."""
        bout = None
        for touch in self.touches:
            if bout and bout.take(touch):
                continue
            yield from [bout] if bout and bout.typings else []
            seeks = isinstance(touch.step, Keying) and touch.step.chord in _SEEKS
            places = _points_into_the_text(touch) or (touch.is_in_the_text and (seeks or _is_key(touch.step, _MOVES)))
            bout = Bout([touch], is_seeking=seeks) if places else None
        yield from [bout] if bout and bout.typings else []

    def states_of(self, bout: Bout) -> Iterator[tuple[Texts, Texts]]:
        """Yield the texts before and after the bout. A tree may lag, so later ones are offered too."""
        before, after = Texts(), Texts()
        last = self.touches.index(bout.touches[-1])
        later = [one for one in self.touches[last + 1 :][:GESTURES_OF_LAG] if one.window == bout.touches[0].window]
        for touch in (*bout.touches, *later):
            before = before | {key: text for key, text in (touch.after | touch.before).items() if key not in before}
            after = after | touch.before | touch.after
            if touch.step.id >= bout.touches[-1].step.id:
                yield before, after


def _texts_on(screen: Screen) -> Texts:
    return {one.handle: one.value or "" for one in writables_on(screen)}


def _is_key(step: Step, chords: re.Pattern[str]) -> bool:
    return isinstance(step, Keying) and bool(chords.fullmatch(step.chord))


def _points_into_the_text(touch: Touch) -> bool:
    return isinstance(touch.step, Clicking | Drag) and touch.step.button == "left" and bool(touch.is_in_the_text)


def _is_on_a_text(screen: Screen, point: Point) -> bool:
    """A click in the margin of a page places the caret too."""
    if not _texts_on(screen):
        return False
    there = screen.at(point)
    beside = there.children if there.role == "document" else []
    return any(State.WRITABLE in one.states for one in (*there.lineage(), *beside))


def _has_the_focus(screen: Screen) -> bool | None:
    if _texts_on(screen) and any(State.FOCUSED in one.states for one in writables_on(screen)):
        return True
    field = focused_field(screen)
    return None if field is None or State.WRITABLE in field.states else False
