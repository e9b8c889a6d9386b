"""What a control can know of a lesson while it goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from msgspec.structs import replace

from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.screen.subject import subject_at
from deskhand.screen.transition import Transition
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box, Point
from deskhand.task.model import Click, Locator, Place, Step, gestures_of
from deskhand.task.text.template import Hole


@dataclass
class Scene:
    """One gesture, with the screen before and after it."""

    step: Step
    screen: Screen
    change: Transition
    point: Point = (0, 0)  # in the window
    typed: str = ""
    label: str = ""  # of the field that was typed into
    keys_follow: bool = False

    @cached_property
    def element(self) -> Element:
        """What was pointed at."""
        return subject_at(self.screen, self.point)[1]

    @property
    def after(self) -> Screen | None:
        """The same window afterwards, if nothing has taken its place."""
        return self.change.after if self.change.after.window.id == self.screen.window.id else None


class Subject(NamedTuple):
    """Tells one control of a lesson from another."""

    window: int
    box: Box
    handle: str = ""
    described: tuple[object, ...] = ()

    @staticmethod
    def of(screen: Screen, box: Box, element: Element | None = None, target: Locator | None = None) -> "Subject":
        described = (target.text, target.name, target.scopes, target.among) if target and target.text else ()
        is_field = target is not None and target.kind == "field"
        return Subject(screen.window.id, box, element.handle if element else "", described if is_field else ())

    def is_same(self, other: "Subject") -> bool:
        if self.window != other.window:
            return False
        if self.handle and other.handle:
            return self.handle == other.handle
        return (
            self.described == other.described if self.described and other.described else self.box.same_place(other.box)
        )


@dataclass(eq=False)
class Passage:
    """A stretch of a lesson: one gesture, the same one several times, or all those that worked one control."""

    steps: list[Step]
    ids: list[int]  # of its gestures
    scenes: list[Scene]  # the first and the last. They are dropped once the lesson has moved on
    subject: Subject | None = None  # the control that it sets
    state: Any = None  # what that control's kind needs to go on with it
    is_idle: bool = False  # it only moved the focus, and is a step only if keys follow

    @property
    def step(self) -> Step:
        return self.steps[-1]

    @property
    def scene(self) -> Scene:
        return self.scenes[-1]

    @property
    def click(self) -> Click | None:
        """Its step, if that is an ordinary click to which no kind has given a meaning."""
        step = self.step
        return step if isinstance(step, Click) and step.button == "left" and not (step.goal or step.modifiers) else None

    @property
    def gestures(self) -> list[Step]:
        """To be the lead of another step."""
        return [replace(gesture, goal=None) for step in self.steps for gesture in gestures_of(step)]


@dataclass
class Interpretation:
    """The last `count` passages mean these steps."""

    count: int
    steps: list[Step]
    subject: Subject | None = None
    state: Any = None
    corrects: Passage | None = None  # an earlier passage, whose place they take
    is_idle: bool = False
    drops: list[Passage] = field(default_factory=list)  # earlier passages that they undo


class Said(Protocol):
    """The user's sentence. Those methods that give a template claim a part of it as a slot."""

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
        """Those that still have their scenes. The last is the new gesture."""

    def unsaved(self) -> list[Passage]:
        """Those before the last one that nothing has acted on since, the latest first."""

    def release(self, *passages: Passage) -> None:
        """Gives back the slots that only these passages use. Their steps must then be replaced."""

    def screens_of(self, frame: Frame, place: Place) -> list[Screen]:
        """The application's windows, topmost first."""

    def click_at(self, screen: Screen, point: Point, label: str = "", after: Screen | None = None) -> Click:
        """The step that a click there would have made. A slot that it claims is named after `label`."""

    def value_at(self, screen: Screen, point: Point) -> Locator | None:
        """Describes the text there by where it stands, and not by what it says."""

    def doubt(self, message: str) -> None: ...
