"""What every kind of control provides. A new kind is a new module in this package with a subclass in it."""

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
    name: ClassVar[str]  # it is stored in tasks
    # Kinds look at a new gesture in this order. The more particular ones come first.
    order: ClassVar[int]

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        """What the lesson's last passages meant, if they worked a control of this kind."""
        return None

    def operate(self, step: Step, hands: Hands) -> str:
        """Makes the step's goal true, and says what showed it. By default the lesson's gestures do."""
        gestures = gestures_of(step)
        for gesture, following in itertools.pairwise(gestures):
            hands.do(gesture, then=following)
        return hands.do(step)

    def check(self, step: Step, hands: Hands) -> str:
        """Raises Stuck if the control does not show the goal. Empty if there is nothing more to say."""
        return ""


class Container(Control):
    """A control that shows only some of its records at a time. Any step that misses its record may use it."""

    def may_hide(self, target: Locator, place: Place, hands: Hands, is_found: bool) -> bool:
        """Whether it may hide the record or, if that is found, a namesake."""
        raise NotImplementedError

    def reveal(self, target: Locator, place: Place, hands: Hands, is_found: bool, minds_namesakes: bool) -> bool:
        """Leaves the record showing, or says that it is nowhere."""
        raise NotImplementedError


@functools.cache
def kinds() -> dict[str, Control]:
    listed = pkgutil.walk_packages(controls.__path__, prefix=f"{controls.__name__}.")
    modules = [importlib.import_module(one.name) for one in listed]
    members = {one for module in modules for one in vars(module).values() if isinstance(one, type)}
    found = [one for one in members if issubclass(one, Control) and "name" in vars(one)]
    return {kind.name: kind() for kind in sorted(found, key=lambda kind: kind.order)}
