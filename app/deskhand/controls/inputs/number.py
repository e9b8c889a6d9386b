"""Sets a stepper or a slider to the number that the sentence names, from whatever value it has."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.hands import ANSWER_SECONDS, Hands, Spot
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage, Scene
from deskhand.locate.outcome import Found
from deskhand.locate.resolve import twins_of
from deskhand.screen.contents.displayed import name_of, read_in
from deskhand.screen.element import Element
from deskhand.screen.relations import is_level, line_height
from deskhand.screen.screen import Screen
from deskhand.screen.structure import trail_of
from deskhand.task.display.geometry import Box
from deskhand.task.display.input_events import SELECT_ALL
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator
from deskhand.task.model.step_parts import is_on_field
from deskhand.task.model.steps import Clicking, Drag, Hover, Keying, SetNumber, Showing, Slide, Step
from deskhand.task.risk import risk_of
from deskhand.task.text.template import fill
from deskhand.task.wording import label_of, words_on

_ARROW_KEYS = ("up", "down", "left", "right", "pageup", "pagedown")
# A number is at most this many of its own heights from a stepper's arrow, and this many above or below a slider.
ARROW_REACH, SLIDER_REACH = 8, 3
MOST_CLICKS, MOST_KEYS = 100, 1000
# A slider that has not reached the number after this many rounds of keys never will.
MOST_ROUNDS = 4
# This many texts, such as a total, may change with the number. More than that means another page.
MOST_NEW = 6
# A stepper's two arrows may differ in size by this share.
SAME_SIZE = 0.35
TYPING_SECONDS = 1.0


class Stepper(Control):
    name, order, steps = "stepper", 15, (SetNumber,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last = lesson.recent[-1]
        if not re.search(r"\d", lesson.sentence.text) or not (gauge := _gauge(last.scene)) or not last.scene.after:
            return None
        said = _as_said(lesson.sentence.text, _number(last.scene.after, gauge))
        run = [last]
        for passage in lesson.recent[-2::-1]:
            if not _works(passage, gauge.box, run[0]):
                break
            run.insert(0, passage)
        pointed = [one for one in run if isinstance(one.scenes[0].step, Clicking | Drag)]
        if not said or not pointed:
            return None
        scene = pointed[0].scenes[0]
        first = scene.step
        assert isinstance(first, Clicking | Drag)
        is_slider = (
            isinstance(first, Drag)
            or first.target.role == "slider"
            or any(_is_key(one, "left", "right") for one in run)
        )
        if not is_slider and gauge.role != "field" and not _twin(scene.screen, scene.element, gauge.box):
            return None
        if not (shows := _locator_of(lesson, scene.screen, gauge)):
            return None
        lesson.release(*run)
        hole = lesson.sentence.slot_for(said, label_of(shows) or name_of(gauge) * (gauge.role == "slider"))
        kind = Slide if is_slider else SetNumber
        step = kind(id=last.step.id, place=first.place, target=first.target, value=str(hole or said), shows=shows)
        return Interpretation(len(run), [step], state=gauge.box)

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Clicking)
        dial = _Dial(step, hands)
        if dial.gap() and dial.found().element.role == "field" and not dial.type_it():
            dial.key_it("up", "down")
        moves: dict[bool, Decimal] = {}  # how far each arrow moves the number; True is the lesson's arrow
        for _ in range(MOST_CLICKS):
            if not (gap := dial.gap()):
                return ""
            helpful = [taught for taught, move in moves.items() if abs(gap - move) < abs(gap)]
            if not (arrows := helpful or [taught for taught in (True, False) if taught not in moves]):
                break
            moves[arrows[0]] = dial.moved_by(lambda: self._click(step, hands, dial, arrows[0]))
        return ""

    @staticmethod
    def _click(step: Clicking, hands: Hands, dial: "_Dial", taught: bool) -> None:
        def arrow() -> Spot | None:
            if not (found := hands.sees(step.target, step.place)):
                return None
            element = found.element if taught else _twin(found.screen, found.element, dial.found().element.box)
            return Spot(found.screen, element) if element else None

        hands.click(arrow, "the arrow of the number")

    def check(self, step: Step, hands: Hands) -> str:
        dial = _Dial(step, hands)
        hands.settle()
        if not hands.until(lambda: not dial.gap(), ANSWER_SECONDS):
            raise Stuck(f"I could bring it only to {dial.wanted - dial.gap()}, and not to {dial.wanted}. Please check.")
        return f"it shows {dial.wanted}"


class Slider(Stepper):
    """A slider is set with the arrow keys, which work in every toolkit and, unlike a drag, are exact."""

    name, order, steps = "slider", 16, (Slide,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        return None  # `Stepper.recognise` recognises sliders too

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Clicking)
        dial = _Dial(step, hands)
        if not dial.gap():
            return ""
        hands.click(lambda: _thumb(step.target, dial.found(), hands), "the slider")
        hands.settle()
        dial.key_it("right", "left")
        return ""


class _Dial:
    """Reads and changes the number that a control shows during a run."""

    def __init__(self, step: Step, hands: Hands) -> None:
        assert isinstance(step, SetNumber)
        self._hands, self._shows, self._place = hands, step.shows, step.place
        self._text = fill(step.value, hands.values)
        if (wanted := _parsed(self._text)) is None:
            raise Stuck(f'"{self._text}" is no number.')
        self.wanted = wanted

    def found(self) -> Found:
        return self._hands.sees(self._shows, self._place) or self._hands.find(self._shows, self._place)

    def _now(self) -> Decimal | None:
        found = self.found()
        is_empty = found.element.value is not None and not found.element.value.strip()
        return Decimal(0) if is_empty else _number(found.screen, found.element)

    def gap(self) -> Decimal:
        if not self._hands.until(lambda: self._now() is not None, ANSWER_SECONDS) or (now := self._now()) is None:
            raise Stuck("I cannot read the number that it shows.")
        return self.wanted - now

    def moved_by(self, act: Callable[[], None]) -> Decimal:
        before = self.gap()
        act()
        self._hands.until(lambda: self.gap() != before, ANSWER_SECONDS)
        return before - self.gap()

    def key_it(self, up: str, down: str) -> bool:
        """Press the arrow keys in the focused control, and return whether it reached the number."""
        hands = self._hands
        for _ in range(MOST_ROUNDS):
            if not (gap := self.gap()):
                break
            key, back = (up, down) if gap > 0 else (down, up)
            if not (move := self.moved_by(partial(hands.press, key, self._place))):
                break
            count = round(self.gap() / move)
            hands.press(key if count > 0 else back, self._place, min(abs(count), MOST_KEYS))
            hands.until(lambda: not self.gap(), ANSWER_SECONDS)
        return not self.gap()

    def type_it(self) -> bool:
        """Type the number, and return whether the field changed.

        The field may refuse keys, or clamp the number to its limits when it loses the focus.
        """
        hands, before = self._hands, self.gap()
        hands.click(lambda: Spot((found := self.found()).screen, found.element), "the field")
        hands.press(SELECT_ALL, self._place)
        hands.write(str(self.wanted) if "," not in self._text else self._text, self._place)
        if hands.until(lambda: self.gap() != before, TYPING_SECONDS):
            hands.press("tab", self._place)
            hands.settle()
            return True
        return False


def _is_key(passage: Passage, *chords: str) -> bool:
    return isinstance(passage.step, Keying) and passage.step.chord in chords


def _parsed(text: str) -> Decimal | None:
    """Parse a number that has at most a unit or a currency beside it."""
    found = re.fullmatch(r"[^\d\n-]{0,24}?(-?\d+(?:,\d{3})*(?:[.,]\d+)?)[^\d\n]{0,12}", text.strip().replace("−", "-"))
    return Decimal(re.sub(r",(?=\d{3}(?!\d))", "", found[1]).replace(",", ".")) if found else None


def _number(screen: Screen, element: Element) -> Decimal | None:
    if element.value is not None:
        return _parsed(element.value)
    return _parsed(element.name if element.is_text else read_in(screen, element.box))


def _as_said(sentence: str, number: Decimal | None) -> str:
    said = re.findall(r"(?<![\w.,])-?\d+(?:[.,]\d+)*(?![\w])", sentence)
    return next((text for text in said if number is not None and _parsed(text) == number), "")


def _gauge(scene: Scene) -> Element | None:
    """Return the element whose number the gesture changed, from the screen after the gesture."""
    step, after = scene.step, scene.after
    is_arrow = isinstance(step, Clicking) and not step.commits and not re.search(r"\w", step.target.shown)
    if is_on_field(step) and scene.keys_follow:
        return None  # the click only gave it the focus, and a tree that was read late shows what was typed next
    if not (is_arrow or isinstance(step, Drag) or (isinstance(step, Keying) and step.chord in _ARROW_KEYS)):
        return None
    if not after or step.effect.new_items > MOST_NEW or step.effect.title or len(scene.change.changes) > 3 * MOST_NEW:
        return None
    changed = []
    for one in after.elements:
        is_stirred = (one.is_text or one.value is not None) and any(map(one.visible.overlaps, scene.change.changes))
        if (
            is_stirred
            and (isinstance(step, Keying) or _is_near(one, scene))
            and (now := _number(after, one)) is not None
        ):
            then = scene.screen.by_handle.get(one.handle) if one.value is not None else _text_at(scene.screen, one.box)
            changed += [one] if then and _number(scene.screen, then) != now else []
    return min(changed, key=lambda one: (one.value is None, one.box.distance(Box.at(scene.point))), default=None)


def _text_at(screen: Screen, box: Box) -> Element | None:
    return next((text for text in screen.texts if text.box.overlaps(box)), None)


def _is_near(gauge: Element, scene: Scene) -> bool:
    here, height = Box.at(scene.point), line_height(gauge)
    if isinstance(scene.step, Drag) or scene.element.role == "slider":
        return gauge.box.gap_y(here) <= SLIDER_REACH * height
    return gauge.box.gap_y(here) <= height and gauge.box.gap_x(here) <= ARROW_REACH * height


def _works(passage: Passage, gauge: Box, following: Passage) -> bool:
    """Return whether the passage changed the same number, or focused its control for the keys that did."""
    if isinstance(passage.state, Box):
        return (
            isinstance(passage.step, Showing)
            and passage.step.shows is not None
            and passage.state.gap_y(gauge) < 0
            and passage.state.distance(gauge) <= gauge.h
        )
    if isinstance(passage.step, Hover):  # the arrows may show only under the pointer
        return passage.step.target.box.distance(gauge) <= gauge.h
    own = _gauge(passage.scene)
    is_same = own is not None and own.box.gap_y(gauge) < 0 and (own.box.gap_x(gauge) < gauge.h or own.role == "slider")
    focuses = passage.click is not None and _is_key(following, *_ARROW_KEYS) and not words_on(passage.step)
    return is_same or focuses


def _locator_of(lesson: LessonView, before: Screen, gauge: Element) -> Locator | None:
    then = before.by_handle.get(gauge.handle) if gauge.value is not None else _text_at(before, gauge.box)
    if then is None:
        return None
    if then.value is None:
        return lesson.value_at(before, then.box.centre)
    target = lesson.click_at(before, then.box.centre).target
    return target if target.kind in ("field", "icon") else None


def _twin(screen: Screen, arrow: Element, gauge: Box) -> Element | None:
    """Return the opposite arrow, which has the same size and touches this one or mirrors it across the number."""
    own = arrow.control if arrow.control and arrow.control.role != "field" else arrow
    box = own.box
    for one in screen.elements:
        is_solid = one.role in ("button", "link", "image") or one.is_text
        if not is_solid or one.box.same_place(box) or one.box.same_place(gauge) or not one.visible.area:
            continue
        is_alike = abs(one.box.w - box.w) <= SAME_SIZE * box.w + 2 and (
            not one.handle or abs(one.box.h - box.h) <= SAME_SIZE * box.h
        )
        is_stacked = one.box.gap_x(box) < 0 and one.box.gap_y(box) <= box.h and one.box.gap_y(gauge) <= 0
        is_beside = is_level(one.box, box) and one.box.gap_x(box) <= box.w / 2
        is_mirrored = is_level(one.box, box) and abs(one.box.cx + box.cx - 2 * gauge.cx) <= 2 * box.w
        if is_alike and (is_stacked or is_beside or is_mirrored) and risk_of(name_of(one), "button") != "commits":
            return one
    return None


def _thumb(target: Locator, gauge: Found, hands: Hands) -> Spot | None:
    """Find the slider's thumb. It moves with the value, so the candidate nearest to the number is taken."""
    screen = gauge.screen
    if gauge.element.role == "slider":
        return Spot(screen, gauge.element)
    sliders = [one for one in screen.elements if one.role == "slider"]
    is_told = screen.can_confirm(target.traits)
    built_alike = [one for one in screen.elements if is_told and trail_of(one)[:2] == target.traits.trail[1:3]]
    if len(built_alike) == 1 and not sliders:
        return Spot(screen, built_alike[0])
    like = sliders or twins_of(replace(target, scopes=(), among=None), screen, hands.values)
    near = [one for one in like if one.box.gap_y(gauge.element.box) <= SLIDER_REACH * line_height(gauge.element)]
    thumb = min(near, key=lambda one: one.box.gap_y(gauge.element.box), default=None)
    return Spot(screen, thumb) if thumb else None
