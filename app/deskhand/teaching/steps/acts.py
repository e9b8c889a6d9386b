"""Chooses the views of a lesson that belong to a gesture: those that led up to it, and the one with its result."""

import dataclasses
import itertools
from dataclasses import dataclass

from deskhand.screen.contents.echo import focused_field
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.pointing.subject import subject_at
from deskhand.screen.relations import LARGEST_RECORD
from deskhand.screen.transition import ScreenOf, transition
from deskhand.task.display.frame import Frame, Window
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps import effects
from deskhand.teaching.steps.approach import Approach, approach_to, with_earlier_trees

# Anything that disappears within this many seconds is a flicker or a progress bar, not a message.
SHORTEST_MESSAGE = 0.5
LONGEST_ANSWER = 600  # seconds


@dataclass(frozen=True)
class SeenGesture:
    """A gesture with the views that led up to it."""

    gesture: Gesture
    approach: Approach
    last_view: Frame
    released: Frame | None
    glances: tuple[Frame, ...]

    @property
    def window(self) -> Window:
        frame = self.approach.resting
        return frame.window_at(self.gesture.point) if self.gesture.points else frame.active


def approach_in(moment: Moment, last: SeenGesture | None, screen_of: ScreenOf) -> Approach:
    """Return how the pointer came to the moment's gesture, from where the last one had left it."""
    gesture, views = moment.gesture, moment.views
    if not gesture or gesture.kind not in ("click", "drag", "read"):
        return Approach(views[-1], [], views[-1])
    since, start = last.gesture.end if last else views[0].time - 1, views[0].pointer
    if last and last.gesture.points:
        start = last.gesture.to if last.gesture.kind == "drag" else last.gesture.point
    return _with_trees(approach_to(gesture.point, views, (since, start), screen_of), views[-1])


def _with_trees(approach: Approach, last: Frame) -> Approach:
    """Copy the last view's trees to the earlier views that show the target, because only the last view has trees."""
    if not last.trees:
        return approach
    resting = dataclasses.replace(approach.resting, trees=last.trees, pointed=last.pointed)
    hovers = [(with_earlier_trees(frame, last), point) for frame, point in approach.hovers]
    return Approach(approach.settled if hovers else resting, hovers, resting)


def was_ahead(act: SeenGesture, later: Frame, screen_of: ScreenOf) -> bool:
    """Return whether the user clicked a field of a page that a busy computer had not yet been seen to draw."""
    if act.gesture.kind != "click":
        return False
    then, now = (screen_of(frame, act.window) for frame in (act.last_view, later))
    point, field = then.local(act.gesture.point), focused_field(now) if later.active == act.window else None
    if not (field and field.box.holds(point)):
        return False
    there = subject_at(then, point)[1]
    return there.role in ("group", "window", "document") and there.box.area > LARGEST_RECORD * then.box.area


def ending_of(act: SeenGesture, views: tuple[Frame, ...], sentence: Sentence, screen_of: ScreenOf) -> Frame:
    """Return the view that shows the last step's result.

    That is the last view, unless the only evidence was a message that has faded since.
    """

    def says_more(view: Frame) -> bool:
        change = transition(act.last_view, view, act.window, screen_of)
        return bool(change.opened or change.closed or effects.effect_of(change, sentence, False, 0).signs)

    if says_more(views[-1]):
        return views[-1]
    lasted = {view: later.time - view.time for view, later in itertools.pairwise(views[1:]) if says_more(view)}
    return max(lasted, key=lasted.__getitem__) if sum(lasted.values()) >= SHORTEST_MESSAGE else views[-1]


def reaction_time(gesture: Gesture, views: tuple[Frame, ...]) -> float:
    """Return how many seconds after the gesture the screen changed most."""
    changes = [
        (sum(box.area for box in changed_boxes(before.image, after.image)), after.time)
        for before, after in itertools.pairwise(views)
    ]
    return min(max(max(changes)[1] - gesture.end, 0), LONGEST_ANSWER) if changes else 0.0


def is_left_for(window: Window, following: SeenGesture) -> bool:
    """Return whether the user switched from this window to another, where the next gesture then went."""
    return following.window.app != window.app or any(one.active.id == window.id for one in following.glances)
