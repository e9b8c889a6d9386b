"""The base classes of all controls. To add a kind, add a module with a subclass to this package."""

import functools
import importlib
import itertools
import pkgutil
from typing import ClassVar

from deskhand import controls
from deskhand.controls.hands import Hands
from deskhand.controls.lesson_view import Interpretation, LessonView
from deskhand.task.model.locators import Locator
from deskhand.task.model.step_parts import gestures_of
from deskhand.task.model.steps import Place, Step


class Control:
    name: ClassVar[str] = ""
    steps: ClassVar[tuple[type, ...]] = ()  # the kinds of step that it does
    # The kinds look at a new gesture in this order, with the more specific ones first.
    order: ClassVar[int]

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        """Return what the lesson's last passages meant, or None if they did not work a control of this kind."""
        return None

    def does(self, step: Step) -> bool:
        return type(step) in self.steps

    def operate(self, step: Step, hands: Hands) -> str:
        """Bring about what the step says, and return the evidence. By default this sends its usual gestures."""
        gestures = gestures_of(step)
        for gesture, following in itertools.pairwise(gestures):
            hands.do(gesture, then=following)
        return hands.do(gestures[-1])

    def check(self, step: Step, hands: Hands) -> str:
        """Raise Stuck if the control does not show what the step says. Otherwise return any further evidence, or ""."""
        return ""

    def changed(self, step: Step, hands: Hands) -> str:
        """Say what is wrong if the control has lost its value since. Return "" if it has not, or if that is unknown."""
        return ""


class Container(Control):
    """A control that shows only some of its records at a time. Any step that cannot find its record may use it."""

    def may_hide(self, target: Locator, place: Place, hands: Hands) -> bool:
        """Return whether this container may be hiding the record."""
        raise NotImplementedError

    def reveal(self, target: Locator, place: Place, hands: Hands) -> bool:
        """Bring the record onto the screen and return True, or return False if it is nowhere."""
        raise NotImplementedError


@functools.cache
def kinds() -> dict[str, Control]:
    listed = pkgutil.walk_packages(controls.__path__, prefix=f"{controls.__name__}.")
    modules = [importlib.import_module(one.name) for one in listed]
    members = {one for module in modules for one in vars(module).values() if isinstance(one, type)}
    found = [one for one in members if issubclass(one, Control) and vars(one).get("name")]
    return {kind.name: kind() for kind in sorted(found, key=lambda kind: kind.order)}


def control_for(step: Step) -> Control:
    return next((kind for kind in kinds().values() if kind.does(step)), Control())
