"""Does a step that points: finds its target, checks it at the last moment, and sends the input."""

from collections.abc import Callable

from msgspec.structs import replace

from deskhand.locate.outcome import Found
from deskhand.replay.executor import Executor
from deskhand.replay.finding.actionable import UNSETTLED, free_point, is_still_there
from deskhand.replay.finding.revealing import scroll_clear
from deskhand.replay.finding.search import Search
from deskhand.screen.contents.value_reading import read_value
from deskhand.screen.matching import match_pattern, tidy
from deskhand.task.display.geometry import Point
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator, slots_sought
from deskhand.task.model.steps import Clicking, Drag, KeyIn, Pointed, Read, Scroll
from deskhand.task.run import StepTrace
from deskhand.task.text.template import Values, escape, fill
from deskhand.task.wording import describe_target

# How long an application gets to answer the pointer's arrival. Over a record it gets longer, and twice that on a
# busy machine: if the list moves then, the click would go to another record.
HOVER_SECONDS, RECORD_HOVER_SECONDS = 0.04, 0.15
# Two clicks that come closer than this, in seconds and in pixels, are a double click.
BETWEEN_CLICKS, SAME_PLACE = 0.45, 12
BETWEEN_KEYS = 0.08
# The attempts after which a covered element is scrolled to: by its application, and by the wheel.
ASK_TO_SCROLL, TURN_THE_WHEEL = 2, 4


class MouseSteps:
    def __init__(self, executor: Executor, search: Search, values: dict[str, str]) -> None:
        self._executor, self._search, self._values = executor, search, values
        self._last_click: tuple[Point, float] = (0, 0), 0.0

    def show(self, found: Found, trace: StepTrace) -> None:
        box = found.screen.to_screen(found.element.box)
        self._executor.tell({"event": "pointing", "point": found.point, "box": box, "label": trace.description})

    def aim(self, step: Pointed, found: Found, patience: float, trace: StepTrace) -> tuple[Found, Point]:
        """Ends with the pointer on the target, and with a fresh look that shows the target still under it."""
        executor, search, target = self._executor, self._search, found.locator
        self.show(found, trace)
        deadline, covered = executor.now() + patience, 0
        while not (isinstance(step, Read) or found.is_set):
            point, problem = free_point(executor, found)
            if point:
                self._arrive(step, point)
                if self.is_still_on(found, point):
                    return found, point
            if executor.now() > deadline:
                raise Stuck(f"I found {describe_target(target, self._values, True)}, but it {problem or UNSETTLED}.")
            if not point and not (covered and search.uncover(target, step.place)):
                self._uncover(found, covered := covered + 1)
            found = search.find(target, step.place, max(deadline - executor.now(), 1), trace)
        return found, found.point

    def _uncover(self, found: Found, attempt: int) -> None:
        """It may be cut off by the edge of its pane, or lie under a bar that stays while the page scrolls."""
        executor, element = self._executor, found.element
        if attempt == ASK_TO_SCROLL and element.handle:
            executor.accessibility.scroll_to(element.handle)
        elif attempt >= TURN_THE_WHEEL and attempt % 2 == 0:
            scroll_clear(executor, found)
        executor.wait(RECORD_HOVER_SECONDS)

    def is_still_on(self, found: Found, point: Point) -> bool:
        pauses = self._executor.pauses
        self._executor.look()
        return self._executor.pauses == pauses and is_still_there(self._executor, found, point)

    def _arrive(self, step: Pointed, point: Point) -> None:
        executor, (last_point, last_time) = self._executor, self._last_click
        executor.clock.is_busy()  # the next call tells of the time since
        executor.move(point)
        is_near = max(abs(a - b) for a, b in zip(last_point, point, strict=True)) < SAME_PLACE
        executor.wait(max(HOVER_SECONDS, last_time + BETWEEN_CLICKS - executor.now() if is_near else 0))
        if (slots_sought(step.target) or step.target.in_row) and step.place.kind != "popup":
            executor.wait(RECORD_HOVER_SECONDS - HOVER_SECONDS)
            executor.wait(RECORD_HOVER_SECONDS * executor.clock.is_busy())

    def prepare(
        self, step: Pointed, found: Found, point: Point, patience: float, trace: StepTrace
    ) -> Callable[[], None]:
        """Finds what else the step needs, and gives the function that sends its input."""
        executor = self._executor
        if isinstance(step, Drag):
            end = self._search.find(step.to, step.to_place, patience, trace)
            if not (start := self._search.sees(step.target, step.place)) or not start.element.is_in_view:
                raise Stuck("The two ends of the drag do not fit on the screen together. Make the window larger.")
            return lambda: executor.drag(start.point, end.point, step.button, step.modifiers)
        if isinstance(step, Scroll):
            return lambda: executor.wheel(step.notches, step.modifiers)
        if isinstance(step, KeyIn):
            # All keys are found before the first is pressed, as the display soon shows the same characters.
            keys = {
                c: self._search.find(_key_for(step.target, c), step.place, patience, trace)
                for c in set(self._spelt(step))
            }
            return lambda: self._key_in([keys[character].point for character in self._spelt(step)])
        return (lambda: self._click(step, point)) if isinstance(step, Clicking) else lambda: None

    def _click(self, step: Clicking, point: Point) -> None:
        self._executor.click(point, step.button, step.count, step.modifiers)
        self._last_click = point, self._executor.now()

    def _spelt(self, step: Clicking) -> str:
        return "".join(fill(step.target.text, self._values).split())

    def _key_in(self, points: list[Point]) -> None:
        for point in points:
            self._executor.move(point)
            self._executor.click(point, "left", 1, ())
            self._executor.wait(BETWEEN_KEYS)


def value_of(step: Read, found: Found, values: Values, may_be_empty: bool = False) -> str:
    def cut(text: str) -> str:
        if step.hole is None:
            return tidy(text)
        match = match_pattern(step.target.text, values, text)
        return match[step.hole + 1].strip() if match else ""

    if may_be_empty and found.element.value is not None and not found.element.value.strip():
        return ""
    return read_value(found.screen, found.element, cut(step.target.shown), cut)


def first_target(step: Pointed, values: dict[str, str]) -> Locator:
    """Return the step's target. For text that is keyed in on the screen, that is its first key."""
    return _key_for(step.target, fill(step.target.text, values).strip()[:1]) if isinstance(step, KeyIn) else step.target


def _key_for(target: Locator, character: str) -> Locator:
    return replace(target, text=escape(character), picture=None)
