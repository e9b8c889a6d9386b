"""The interface through which a control sees a lesson while it is being recorded."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from deskhand.screen.element import Element
from deskhand.screen.pointing.subject import subject_at
from deskhand.screen.screen import Screen
from deskhand.screen.transition import Transition
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model.locators import Locator
from deskhand.task.model.step_parts import as_gestures
from deskhand.task.model.steps import Click, Gesture, Place, Step
from deskhand.task.text.template import Hole


@dataclass
class Scene:
    """One gesture, with the screen before and after it."""

    step: Step
    screen: Screen
    change: Transition
    point: Point = (0, 0)  # relative to the window
    typed: str = ""
    label: str = ""  # the label of the field that was typed into
    keys_follow: bool = False
    is_a_new_view: bool = True  # the screen may show values that the one before it did not

    @cached_property
    def element(self) -> Element:
        """The element that was pointed at."""
        return subject_at(self.screen, self.point)[1]

    @property
    def after(self) -> Screen | None:
        """The same window after the gesture, or None if another window has taken its place."""
        return self.change.after if self.change.after.window.id == self.screen.window.id else None


class WorkedControl(NamedTuple):
    """Identifies one control in a lesson, so that it can be told from the others."""

    window: int
    box: Box
    handle: str = ""
    described: tuple[object, ...] = ()

    @staticmethod
    def of(screen: Screen, box: Box, element: Element | None = None, target: Locator | None = None) -> "WorkedControl":
        described = (target.text, target.name, target.scopes, target.among) if target and target.text else ()
        is_field = target is not None and target.kind == "field"
        return WorkedControl(screen.window.id, box, element.handle if element else "", described if is_field else ())

    def is_same(self, other: "WorkedControl") -> bool:
        if self.window != other.window:
            return False
        if self.handle and other.handle:
            return self.handle == other.handle
        return (
            self.described == other.described if self.described and other.described else self.box.same_place(other.box)
        )


@dataclass(eq=False)
class Passage:
    """A part of a lesson: one gesture, one gesture repeated, or all the gestures that worked one control."""

    steps: list[Step]
    ids: list[int]  # the ids of its gestures
    scenes: list[Scene]  # the first and the last; they are dropped once the lesson has moved on
    subject: WorkedControl | None = None  # the control that it sets
    state: Any = None  # whatever that kind of control needs to continue the passage
    is_idle: bool = False  # it only moved the focus, and becomes a step only if keys follow

    @property
    def step(self) -> Step:
        return self.steps[-1]

    @property
    def scene(self) -> Scene:
        return self.scenes[-1]

    @property
    def click(self) -> Click | None:
        """The passage's step, if it is a plain left click that no control has explained."""
        step = self.step
        return step if isinstance(step, Click) and step.button == "left" and not step.modifiers else None

    @property
    def gestures(self) -> list[Gesture]:
        """The passage as plain input, for use as the opening of another step."""
        return [gesture for step in self.steps for gesture in as_gestures(step)]

    @property
    def first_input(self) -> Step:
        return next(iter(as_gestures(self.steps[0])), self.steps[0])

    @property
    def last_input(self) -> Step:
        return next(reversed(as_gestures(self.step)), self.step)


@dataclass
class Interpretation:
    """A control's finding that the last `count` passages mean these steps."""

    count: int
    steps: list[Step]
    subject: WorkedControl | None = None
    state: Any = None
    corrects: Passage | None = None  # an earlier passage that these steps replace
    is_idle: bool = False
    drops: list[Passage] = field(default_factory=list)  # earlier passages that these steps undo


class Said(Protocol):
    """The user's sentence. The methods that return a template or a hole also claim a part of it as a slot."""

    text: str

    @property
    def values(self) -> dict[str, str]: ...

    def template(self) -> str: ...

    def mentions(self, label: str) -> bool: ...

    def has(self, text: str) -> bool: ...

    def slot_for(self, text: str, hint: str) -> Hole | None: ...

    def date_hole(self, text: str, hint: str) -> Hole | None: ...

    def typed(self, text: str, hint: str) -> str: ...

    def secret(self, text: str, hint: str) -> str: ...

    def code(self) -> str: ...


class LessonView(Protocol):
    @property
    def sentence(self) -> Said: ...

    @property
    def recent(self) -> Sequence[Passage]:
        """The passages that still have their scenes. The last one is the new gesture."""

    def unsaved(self) -> list[Passage]:
        """Return the earlier passages that no step has saved or acted on yet, the latest first."""

    def release(self, *passages: Passage) -> None:
        """Give back the slots that only these passages use. The caller must then replace their steps."""

    def screens_of(self, frame: Frame, place: Place) -> list[Screen]:
        """Return the application's windows, topmost first."""

    def click_at(self, screen: Screen, point: Point, label: str = "", after: Screen | None = None) -> Click:
        """Return the step that a click at the point would have made. A slot that it claims is named after `label`."""

    def value_at(self, screen: Screen, point: Point) -> Locator | None:
        """Describe the text at the point by where it is, and not by what it says."""

    def doubt(self, message: str) -> None: ...
