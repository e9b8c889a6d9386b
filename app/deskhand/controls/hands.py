"""What a control can see and do in a run."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

from deskhand.locate.outcome import Found, Outcome
from deskhand.locate.resolve import Admits
from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.task.model import Locator, Place, Step
from deskhand.task.text.template import Values

T = TypeVar("T")
# A control that has not answered an input by then never will. A browser's tree alone can be half a second late.
ANSWER_SECONDS = 3.0


class Spot(NamedTuple):
    screen: Screen
    element: Element


class Hands(Protocol):
    """Each wait is bounded. Whatever cannot be done raises Stuck."""

    @property
    def values(self) -> Values: ...

    def do(self, gesture: Step, then: Step | None = None, checked: bool = False, admits: Admits | None = None) -> str:
        """Does one gesture of the lesson, waits for its effect, and says what showed it.

        `then` is the gesture that follows within the step. With `checked`, the control looks for the effect itself.
        Only an element that `admits` accepts is taken for the target.
        """

    def find(self, target: Locator, place: Place) -> Found:
        """Waits, scrolls and turns pages until the target shows."""

    def glance(self, target: Locator, place: Place) -> Outcome | None:
        """One look. None if the window is not there."""

    def sees(self, target: Locator, place: Place) -> Found | None: ...

    def has(self, target: Locator, place: Place) -> bool:
        """Whether the target is on this page, in view or not."""

    def next_shows(self) -> bool:
        """Whether the target of the next step shows."""

    def screens(self, place: Place) -> list[Screen]:
        """The windows of that place, as they were at the last look."""

    def until(self, happened: Callable[[], T | None], seconds: float | None = None) -> T | None:
        """Looks until it gives something, by default for as long as the run's patience lasts."""

    def settle(self) -> None:
        """Waits until the screen has come to rest, and its tree has caught up."""

    def click(self, pick: Callable[[], Spot | None], what: str) -> None:
        """Clicks an element that no lesson described. It is picked afresh until it holds still under the pointer."""

    def press(self, chord: str, place: Place, times: int = 1) -> None: ...

    def write(self, text: str, place: Place) -> None: ...

    def note(self, line: str) -> None:
        """Adds a line to the step's trace."""
