"""Turns a check box, a radio button or a toggle on or off. One that is already in that state is left alone."""

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.hands import ANSWER_SECONDS, Hands
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage, Scene, WorkedControl
from deskhand.locate.outcome import Found
from deskhand.screen.element import Element
from deskhand.screen.matching import is_same
from deskhand.screen.relations import ONE_LINE, is_level, line_height
from deskhand.screen.screen import Screen
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import recast
from deskhand.task.model.steps import Click, Step, Tick

# In heights of the label: how far from it a check box can be drawn, and how wide a toggle can be.
LABEL_GAP, WIDEST_SWITCH = 3, 5


class Switch(Control):
    name, order, steps = "switch", 50, (Tick,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        scene = _as_a_click(lesson, lesson.recent[-1].scene)
        if not isinstance(click := scene.step, Click) or (click.button, click.count) != ("left", 1):
            return None
        switch = switch_of(scene.screen, scene.element)
        if click.target.kind == "field" or not (step := _as_a_tick(lesson, click, scene, switch)):
            return None
        subject = WorkedControl.of(scene.screen, switch.box if switch else step.target.box, switch)
        earlier = [one for one in lesson.unsaved() if one.state == self.name and one.subject]
        if same := next((one for one in earlier if one.subject and one.subject.is_same(subject)), None):
            return Interpretation(1, [], drops=[same])  # the second click undid the first
        # Of two radio buttons, the later one turns the earlier one off.
        undone = next((one for one in earlier if _is_undone(one, scene)), None)
        return Interpretation(1, [step], subject, self.name, corrects=undone)

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Tick)
        found = hands.find(step.target, step.place)
        if _is_right(step, found) is not False and found.screen.lag:
            hands.settle()  # the application may not have told the last step's effect yet
            found = hands.find(step.target, step.place)
        is_right = _is_right(step, found)
        return "it was so already" if is_right else hands.do(step, checked=is_right is not None)

    def check(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Tick)

        def is_not_wrong() -> bool:
            """A missing target is not an error, because a row may leave its list once it is ticked."""
            found = hands.sees(step.target, step.place)
            return found is None or _is_right(step, found) is not False

        if not hands.until(is_not_wrong, ANSWER_SECONDS):
            raise Stuck(f"I clicked it, but it is still {'off' if step.on else 'on'}. Please check.")
        return ""


def _as_a_click(lesson: LessonView, scene: Scene) -> Scene:
    """Space toggles the check box that has the focus. It is known by being the one whose state has changed."""
    if scene.typed != " " or not (after := scene.after):
        return scene
    pairs = ((box, after.by_handle.get(box.handle)) for box in scene.screen.told if box.role == "checkbox")
    changed = [box for box, now in pairs if now and _is_on(now) != _is_on(box) and State.FOCUSED in now.states]
    if len(changed) != 1:
        return scene
    click = lesson.click_at(scene.screen, point := changed[0].box.centre, after=after)
    return Scene(replace(click, id=scene.step.id, effect=Effect(repaints=True)), scene.screen, scene.change, point)


def _as_a_tick(lesson: LessonView, click: Click, scene: Scene, switch: Element | None) -> Tick | None:
    now = scene.after.by_handle.get(switch.handle) if switch and scene.after else None
    is_a_box = click.target.role == "checkbox" and scene.screen.knows_states
    if click.commits and not is_a_box:
        return None
    if switch and now and (is_a_box or _is_on(now) != _is_on(switch)):
        return recast(click, Tick, on=_is_on(now))
    if is_a_box:
        return recast(click, Tick, on=not (switch and _is_on(switch)))
    if scene.screen.knows_states or not scene.after:
        return None
    target = _box_beside(lesson, click, scene) or click.target
    before, after = (_seems_on(screen, target.box) for screen in (scene.screen, scene.after))
    if after is not None and before is (not after):
        return recast(click, Tick, target=target, on=after)
    return recast(click, Tick, target=target) if target is not click.target else None


def _seems_on(screen: Screen, box: Box) -> bool | None:
    control = screen.at(box.centre).control
    return control.seems(State.CHECKED) if control and control.role == "checkbox" else None


def switch_of(screen: Screen, element: Element) -> Element | None:
    """Return the switch that a click on the element would toggle, which may be beside it or hidden under it."""
    if control := element.control:
        return control if control.handle and control.role in ("checkbox", "button", "option") else None
    boxes = [one for one in screen.told if one.role == "checkbox"]
    named = [one for one in boxes if element.name and is_same(one.name, element.name, False)]
    reach = element.box.grown(LABEL_GAP * line_height(element), 0)
    near = [one for one in boxes if one.box.overlaps(reach)]
    around = [one for one in element.ancestors() if one.box.h <= ONE_LINE * line_height(element)]
    near = near or [
        one for one in boxes if any(label.style.startswith("label") and label.holds(one) for label in around)
    ]
    return named[0] if len(named) == 1 else near[0] if len(near) == 1 else None


def _is_on(switch: Element) -> bool:
    return State.CHECKED in switch.states


def _is_right(step: Tick, found: Found) -> bool | None:
    """Return whether the switch is in the wanted state, or None if nothing shows its state."""
    switch = switch_of(found.screen, found.element)
    if switch and (switch.role == "checkbox" or found.screen.can_confirm(step.target.traits)):
        return _is_on(switch) == step.on
    is_on = _seems_on(found.screen, _mark_of(found))
    seems_right = None if is_on is None else is_on == step.on
    if step.target.kind == "icon" and step.target.clicked:
        # The lesson's own two pictures are the surer sign. But a radio button's dot looks like a smaller empty one.
        return None if seems_right and not found.is_set else found.is_set
    return seems_right


def _mark_of(found: Found) -> Box:
    """A task that was taught with a tree may name a check box by its words, which stand right after its mark."""
    words = found.element.box
    marks = (one.box for one in found.screen.elements if one.role == "checkbox" and is_level(one.box, words))
    return next((mark for mark in marks if found.element.is_text and 0 <= words.x - mark.right <= 1.5 * words.h), words)


def _box_beside(lesson: LessonView, click: Click, scene: Scene) -> Locator | None:
    """Return the check box beside a label that was clicked, because only the box shows the state."""
    label, height = click.target.box, click.target.box.h
    boxes = [box for box in scene.change.changes if is_level(box, label) and not box.overlaps(label)]
    boxes = [box for box in boxes if box.gap_x(label) <= LABEL_GAP * height and box.w <= WIDEST_SWITCH * height]
    if click.target.kind != "text" or len(boxes) != 1 or not scene.after:
        return None
    target = lesson.click_at(scene.screen, boxes[0].centre, after=scene.after).target
    return target if target.kind == "icon" and target.clicked and target.scopes else None


def _is_undone(earlier: Passage, scene: Scene) -> bool:
    assert earlier.subject and isinstance(earlier.step, Tick)
    then, now = (one.by_handle.get(earlier.subject.handle) if one else None for one in (scene.screen, scene.after))
    return bool(earlier.step.on and then and now and _is_on(then) and not _is_on(now))
