"""The base classes of all controls. To add a kind, add a module with a subclass to this package."""

import functools
import importlib
import itertools
import pkgutil
from typing import ClassVar

from deskhand import controls
from deskhand.controls.hands import Hands
from deskhand.controls.lesson_view import Interpretation, LessonView
from deskhand.task.model import Locator, Place, Step, gestures_of


class Control:
    name: ClassVar[str]  # stored in tasks, so it must not change
    # The kinds look at a new gesture in this order, with the more specific ones first.
    order: ClassVar[int]

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        """Return what the lesson's last passages meant, or None if they did not work a control of this kind."""
        return None

    def operate(self, step: Step, hands: Hands) -> str:
        """Make the step's goal true, and return the evidence. By default this repeats the lesson's gestures."""
        gestures = gestures_of(step)
        for gesture, following in itertools.pairwise(gestures):
            hands.do(gesture, then=following)
        return hands.do(step)

    def check(self, step: Step, hands: Hands) -> str:
        """Raise Stuck if the control does not show the goal. Otherwise return any further evidence, or ""."""
        return ""

    def changed(self, step: Step, hands: Hands) -> str:
        """Say what is wrong if the control has lost the goal since. Return "" if it has not, or if that is unknown."""
        return ""


class Container(Control):
    """A control that shows only some of its records at a time. Any step that cannot find its record may use it."""

    def may_hide(self, target: Locator, place: Place, hands: Hands, is_found: bool) -> bool:
        """Return whether this container may be hiding the record or, if that was found, a namesake."""
        raise NotImplementedError

    def reveal(self, target: Locator, place: Place, hands: Hands, is_found: bool, minds_namesakes: bool) -> bool:
        """Bring the record onto the screen and return True, or return False if it is nowhere."""
        raise NotImplementedError


@functools.cache
def kinds() -> dict[str, Control]:
    listed = pkgutil.walk_packages(controls.__path__, prefix=f"{controls.__name__}.")
    modules = [importlib.import_module(one.name) for one in listed]
    members = {one for module in modules for one in vars(module).values() if isinstance(one, type)}
    found = [one for one in members if issubclass(one, Control) and "name" in vars(one)]
    return {kind.name: kind() for kind in sorted(found, key=lambda kind: kind.order)}
