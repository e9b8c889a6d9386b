"""The interface through which a control sees and acts in a run."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

from deskhand.locate.outcome import Found, Outcome
from deskhand.locate.resolve import Admits
from deskhand.screen.element import Element
from deskhand.screen.screen import Screen
from deskhand.screen.sheets.grid import Grid
from deskhand.task.model.locators import Locator
from deskhand.task.model.steps import Place, Step
from deskhand.task.text.template import Values

T = TypeVar("T")
# A control that has not reacted to input by this time never will. A browser's tree alone can be half a second late.
ANSWER_SECONDS = 3.0


class Spot(NamedTuple):
    screen: Screen
    element: Element


class Hands(Protocol):
    """Every wait has a time limit. An action that cannot be done raises Stuck."""

    @property
    def values(self) -> Values: ...

    def do(self, gesture: Step, then: Step | None = None, checked: bool = False, admits: Admits | None = None) -> str:
        """Do one gesture of the lesson, wait for its effect, and return the evidence.

        `then` is the next gesture of the same step. With `checked`, the control checks the effect itself. Only an
        element that `admits` accepts can be the target.
        """

    def find(self, target: Locator, place: Place) -> Found:
        """Wait, scroll and turn pages until the target shows."""

    def glance(self, target: Locator, place: Place) -> Outcome | None:
        """Look for the target once, without waiting. Return None if its window is not there."""

    def sees(self, target: Locator, place: Place) -> Found | None: ...

    def has(self, target: Locator, place: Place) -> bool:
        """Return whether the target is on this page, in view or not."""

    def turn_page(self, sample: Locator, place: Place) -> bool:
        """Go on to the next page of the list that has this record, and return whether there was one."""

    def next_shows(self) -> bool:
        """Return whether the target of the next step shows."""

    def screens(self, place: Place) -> list[Screen]:
        """Return the windows that fit the place, as they were at the last look."""

    def grid(self, place: Place) -> Grid | None:
        """Return the sheet in the place's window, if there is one and its program tells its cells."""

    def selection(self, element: Element) -> tuple[int, int] | None:
        """Return which characters of a writable element are selected, or None if the caret is not in it."""

    def until(self, happened: Callable[[], T | None], seconds: float | None = None) -> T | None:
        """Keep looking until `happened` returns a true value. The default time limit is the run's patience."""

    def settle(self) -> None:
        """Wait until the screen is still and its tree has caught up."""

    def click(self, pick: Callable[[], Spot | None], what: str) -> None:
        """Click an element that no lesson described.

        `pick` is called again until the element stays under the pointer.
        """

    def begin_input(self, place: Place) -> None:
        """Put on record that the step's own input is about to go out. `do` does that itself."""

    def is_pressed_by_the_task(self, label: str) -> bool:
        """Return whether one of the task's own steps presses a button with these words."""

    def need_unique_names(self) -> None:
        """Raise Stuck unless the user says that no two records of this list have one name."""

    def keep(self, name: str, value: str) -> None:
        """Keep a reading for the run's result and for later steps."""

    def press(self, chord: str, place: Place, times: int = 1) -> None: ...

    def write(self, text: str, place: Place) -> None: ...

    def note(self, line: str) -> None:
        """Add a line to the step's trace."""
