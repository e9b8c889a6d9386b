"""Chooses an option from a list that a click opens, such as any kind of drop-down list or a tag picker."""

import itertools

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.hands import ANSWER_SECONDS, Hands
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage, Scene, WorkedControl
from deskhand.locate.outcome import Found
from deskhand.locate.resolve import Admits
from deskhand.screen.contents.displayed import shows
from deskhand.screen.element import INPUTS, Element
from deskhand.screen.pixels.change import differs
from deskhand.screen.screen import Screen
from deskhand.screen.structure import is_fresh
from deskhand.task.display.accessible import State
from deskhand.task.display.geometry import Box
from deskhand.task.errors import Stuck
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import gestures_of, recast
from deskhand.task.model.steps import Choose, Click, Clicking, Step
from deskhand.task.text.template import fill, has_open_holes, holes_in
from deskhand.task.wording import label_of, words_on


class Choice(Control):
    name, order, steps = "choice", 40, (Choose,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        if len(lesson.recent) < 2 or not (click := option_clicked(last := lesson.recent[-1])):
            return None
        before = lesson.recent[-2]
        if (
            isinstance(first := before.step, Choose)
            and isinstance(before.state, Box)
            and _is_in_open_list(before, last)
        ):
            further = recast(click, type(first), opening=first.opening, shows=first.shows)
            return Interpretation(1, [further], None, before.state)
        opening = before.scenes[0]
        if not isinstance(opener := before.last_input, Click) or before.state or not has_come(last.scene, opening):
            return None
        box = (opening.element.control or opening.element).box
        if opener.target.role == "option" and click.place.kind != "popup" and box.same_place(click.target.box):
            return None  # a second click on a menu's title only closes it
        is_shown = shows_choice(last.scene, opening, box, words_on(click))
        if not is_shown and not (opener.target.kind == "field" and is_option(last.scene)):
            return None
        opener = by_its_label(lesson, opener, opening)
        lesson.release(before, last)
        click = with_slot_named(lesson, click, last.scene, label_of(opener.target))
        step = recast(click, Choose, opening=(opener,), shows=opener.target if is_shown else None)
        return chosen(lesson, 2, step, opening, box)

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Choose)
        lead, wanted = step.opening, fill(step.target.text, hands.values)
        if not lead or not isinstance(first := lead[0], Clicking):
            before = next(iter(hands.screens(lead[0].place)), None) if lead else None
            return self._choose(step, hands, options_outside(None, before))
        opener = hands.find(first.target, first.place)
        control = opener.element.control or opener.element
        keeps_several = step.place.kind != "popup" and not step.effect.removes
        is_open = step.place.kind == "popup" or State.EXPANDED in control.states or keeps_several
        if len(lead) == 1 and is_open and (option := hands.sees(step.target, step.place)):
            if option.screen.window.kind == "popup" or not option.element.box.overlaps(control.box):
                return self._pick(step, hands, options_outside(opener, None), option if keeps_several else None)
        # In a list that allows several choices, a second click would deselect the option.
        if keeps_several and step.shows and control.handle and shows(opener.screen, control.box, wanted):
            return "it was chosen already"
        return self._choose(step, hands, options_outside(opener, opener.screen))

    def _choose(self, step: Choose, hands: Hands, admits: Admits) -> str:
        for gesture, following in itertools.pairwise(gestures_of(step)):
            hands.do(gesture, then=following, checked=following is step and gesture.effect.opens is None)
        return self._pick(step, hands, admits, None)

    def _pick(self, step: Choose, hands: Hands, admits: Admits, option: Found | None) -> str:
        if option and (option.element.control or option.element).states & (State.SELECTED | State.CHECKED):
            return "it was chosen already"
        return hands.do(step, checked=bool(step.shows), admits=admits)

    def check(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Choose)
        if not (where := step.shows) or not step.opening or has_open_holes(step.target.text):
            return ""
        place, wanted = step.opening[0].place, fill(step.target.text, hands.values)

        def is_settled() -> bool:
            """A control that was found by its placeholder cannot be found once it holds a value."""
            if found := hands.sees(where, place):
                return shows(found.screen, (found.element.control or found.element).box, wanted)
            return not hands.sees(step.target, step.place) or not step.effect.removes

        if not hands.until(is_settled, ANSWER_SECONDS):
            raise Stuck(f'I chose "{wanted}", but the field does not show it. Please check.')
        return f'"{wanted}" is chosen'

    def changed(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Choose)
        if not (where := step.shows) or not step.opening or has_open_holes(step.target.text):
            return ""
        found = hands.sees(where, step.opening[0].place)
        if not found or not found.element.handle or not found.element.is_in_view:
            return ""
        box, wanted = (found.element.control or found.element).box, fill(step.target.text, hands.values)
        return "" if shows(found.screen, box, wanted) else "it is no longer chosen"


def option_clicked(passage: Passage) -> Click | None:
    """Return the passage's click, if it may have picked an option and did nothing else."""
    click = passage.click
    if not click or click.count > 1 or click.target.kind != "text" or click.commits:
        return None
    return None if click.effect.title or click.effect.opens else click


def is_option(scene: Scene) -> bool:
    return scene.screen.window.kind == "popup" or bool(scene.element.nearest(frozenset(("option",))))


def has_come(scene: Scene, opening: Scene) -> bool:
    """Return whether the clicked element appeared as a result of the opening gesture."""
    if scene.screen.window.id != opening.screen.window.id:
        return scene.screen.window.kind == "popup"
    return _has_come(scene.screen, opening.screen, scene.element)


def _has_come(screen: Screen, before: Screen, element: Element) -> bool:
    """Return whether the element has appeared. Pixels count too, as a closed list may be in the tree all along."""
    return is_fresh(screen, before, element) or bool(
        element.visible.area and differs(before.canvas, screen.canvas, element.visible)
    )


def shows_choice(scene: Scene, opening: Scene, box: Box, words: str) -> bool:
    """Return whether the control now shows the choice.

    A button that replaced the opener does not count, because it showed its words there before it was clicked.
    """
    after = scene.change.after
    # A list that opens takes nothing else away, or it goes again with the choice.
    is_another_view = opening.step.effect.lost_items > 1 and not scene.step.effect.lost_items
    has_taken_its_place = not is_option(scene) and (scene.element.box.overlaps(box) or is_another_view)
    return after.window.id == opening.screen.window.id and not has_taken_its_place and shows(after, box, words)


def _is_in_open_list(before: Passage, last: Passage) -> bool:
    """Return whether the last click picked one more option from a multiple-choice list, which stays open."""
    stayed = not before.step.effect.removes and not before.step.effect.closes
    is_peer = isinstance(before.step, Clicking) and last.click and before.step.target.role == last.click.target.role
    after = last.scene.after
    return bool(stayed and is_peer and after and shows(after, before.state, words_on(last.step)))


def by_its_label(lesson: LessonView, opener: Click, scene: Scene) -> Click:
    """Describe the opening click by the control's label, not by its text.

    A custom list shows its current value, which will differ next time, and so may the options that it opens.
    """
    opener = replace(opener, effect=Effect(opens=opener.effect.opens, repaints=opener.effect.repaints))
    if opener.target.kind != "text":
        return opener
    value = lesson.value_at(scene.screen, opener.target.box.centre)
    return replace(opener, target=value) if value and (value.scopes or value.traits.id) else opener


def with_slot_named(lesson: LessonView, click: Click, scene: Scene, label: str) -> Click:
    target = lesson.click_at(scene.screen, scene.point, label).target
    traits = replace(target.traits, fresh=True)
    return replace(click, target=replace(target, traits=traits, hiding=click.target.hiding))


def chosen(lesson: LessonView, count: int, step: Clicking, opening: Scene, box: Box) -> Interpretation:
    """Return the choice, which replaces an earlier choice in the same control unless that one still shows."""
    after, first = lesson.recent[-1].scene.change.after, gestures_of(step)[0]
    field = opening.element.nearest(INPUTS) if isinstance(first, Clicking) else None
    subject = WorkedControl.of(opening.screen, box, field, first.target if isinstance(first, Clicking) else None)
    same = (
        one for one in lesson.unsaved() if isinstance(one.state, Box) and one.subject and one.subject.is_same(subject)
    )
    earlier = next((one for one in same if not _stays(one, step, after, box)), None)
    return Interpretation(count, [step], subject, box, corrects=earlier)


def _stays(earlier: Passage, step: Clicking, after: Screen, box: Box) -> bool:
    words = words_on(earlier.step)
    is_named = isinstance(earlier.step, Clicking) and holes_in(earlier.step.target.text) and holes_in(step.target.text)
    return words.casefold() not in words_on(step).casefold() and (bool(is_named) or shows(after, box, words))


def options_outside(opener: Found | None, before: Screen | None) -> Admits:
    """Return a filter for options, which rejects the same words in the field itself or elsewhere on the page."""

    def admits(screen: Screen, element: Element) -> bool:
        if screen.window.kind == "popup" or element.nearest(frozenset(("option",))):
            return True
        if opener and element.box.overlaps((opener.element.control or opener.element).box):
            return False
        return before is None or _has_come(screen, before, element) or not element.is_in_view

    return admits
