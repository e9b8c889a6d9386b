"""Finds a lesson's slips: stray clicks, menus that were opened and closed, and pages that were visited and left."""

from collections.abc import Sequence

from deskhand.controls.lesson_view import Passage, Scene
from deskhand.screen.pixels.change import differs
from deskhand.screen.pixels.layout import ALIGNED, ink_and_paper
from deskhand.screen.screen import Screen
from deskhand.screen.transition import is_unchanged
from deskhand.task import step_risk
from deskhand.task.display.input_events import SELECT_ALL
from deskhand.task.model.step_parts import is_on_field, slots_of
from deskhand.task.model.steps import Clicking, Hover, Keying, Pointed, Step, Typing
from deskhand.task.wording import words_on
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.step_comparison import alike
from deskhand_resources import vocabulary


def among(recent: Sequence[Passage], sentence: Sentence) -> list[Passage]:
    """Return the passages that the newest one shows to be slips.

    If only the next gesture can tell whether the newest one is a slip itself, mark it as idle.
    """
    *earlier, last = recent
    if _is_stray(last, earlier[-1] if earlier else None):
        last.is_idle = True
    if detour := _detour(recent, sentence):
        return detour
    refused = [one for one in earlier if was_refused(one.step) and alike(one.step, last.step)]
    if refused and any(step_risk.enters(one.step, None) for one in earlier):
        return refused[-1:]
    return earlier[-1:] if earlier and _is_overtaken(earlier[-1], last, sentence) else []


def was_refused(step: Step) -> bool:
    """Return whether the step did nothing but bring up an error message about the form."""
    effect = step.effect
    stays = not (effect.opens or effect.closes or effect.removes or effect.lost_items > len(effect.signs))
    return bool(effect.usual_complaints) and stays and not slots_of(step) and step_risk.acts_on_entries(step)


def returns(first: Passage, last: Passage) -> bool:
    """Return whether the screen changed with `first`, and is back to how it was after `last`."""
    before, between, after = first.scenes[0], first.scene.change, last.scene.change.after
    has_left = bool(between.opened or between.new or between.lost)
    if not has_left or _windows(before.screen) != _windows(after) or before.screen.window.id != after.window.id:
        return False
    return is_unchanged(before.screen, after)


def _windows(screen: Screen) -> set[tuple[int, str]]:
    own = (one for one in screen.frame.windows if one.app == screen.window.app and one.kind not in ("tip", "border"))
    return {(window.id, window.title) for window in own}


def _is_on_nothing(scene: Scene) -> bool:
    step, element = scene.step, scene.element
    if not isinstance(step, Clicking) or step.button != "left" or step.modifiers or slots_of(step):
        return False
    is_plain_text = step.target.kind == "text" and not element.control and not element.record
    return step.target.kind == "area" or (step.target.kind == "spot" and not element.control) or is_plain_text


def _is_stray(passage: Passage, before: Passage | None) -> bool:
    """Return whether the passage is a click on nothing that had no effect.

    Leaving a field can make a form validate it, so that case needs the states of the fields.
    """
    scene = passage.scene
    if len(passage.ids) > 1 or not _is_on_nothing(scene) or not scene.after or scene.change.opened:
        return False
    leaves_a_field = before is not None and isinstance(before.step, Typing)
    if not scene.change.changes or (leaves_a_field and scene.change.knows_states):
        return (
            (scene.change.knows_states or not leaves_a_field)
            and is_unchanged(scene.screen, scene.after)
            and _is_only_focus(scene, before)
        )
    return False


def _is_only_focus(scene: Scene, before: Passage | None) -> bool:
    """Return whether nothing changed but the look of the field that lost the focus."""
    field = before.subject.box.grown(before.subject.box.h) if before and before.subject else None
    return all(field and field.covers(box) for box in scene.change.changes)


def _detour(recent: Sequence[Passage], sentence: Sentence) -> list[Passage]:
    """Return the passages that only looked around, including the last one, which went back to where they began."""
    last = recent[-1]
    escapes = isinstance(last.step, Keying) and last.step.chord == "escape" and last.step.effect.closes
    cancels = words_on(last.step).casefold() == "cancel" or (escapes and last.step.place.kind == "dialog")
    for start in reversed(range(len(recent) - 1)):
        first = recent[start]
        if not (_opens_a_menu(first) or all(_only_looks(step, cancels) for step in first.steps)):
            break
        is_back = _retraces(first, last) or (_goes_back(last, first) and returns(first, last))
        if is_back and not step_risk.enters(first.step, None):
            named = (words_on(one.step) for one in recent[start:])
            return [] if any(words and sentence.mentions(words) for words in named) else list(recent[start:])
    return []


def _opens_a_menu(passage: Passage) -> bool:
    click = passage.click
    opens = any(window.kind == "popup" for window in passage.scene.change.opened)
    return bool(click and opens and not (slots_of(click) or click.commits or step_risk.plainly_commits(click)))


def _retraces(first: Passage, last: Passage) -> bool:
    """Return whether Back led to where `first` began. Forward and the trail of folders then look otherwise."""
    before, between, after = first.scenes[0].screen, first.scene.change.after, last.scene.change.after
    is_back = words_on(last.step).casefold() == "back" or (
        isinstance(last.step, Keying) and last.step.chord == "alt+left"
    )
    return is_back and _windows(between) != _windows(before) == _windows(after)


def _only_looks(step: Step, is_cancelled: bool) -> bool:
    """Return whether the step only looked around.

    A menu entry may do its work invisibly, so a click counts only if it led somewhere.
    """
    if step_risk.enters(step, None) or is_on_field(step):
        return is_cancelled or is_on_field(step)
    if isinstance(step, Hover) or (isinstance(step, Keying) and step.chord in ("up", "down", "tab", SELECT_ALL)):
        return True
    effect = step.effect
    if is_cancelled and effect.opens == "dialog" and not slots_of(step):
        return True  # whatever it would have done, the dialog's answer was no
    has_led_on = bool(effect.opens or effect.title or (effect.new_items and not (effect.closes or effect.removes)))
    is_link = isinstance(step, Clicking) and step.target.role == "link"
    is_another_page = effect.new_items > (0 if is_link else len(effect.signs))
    has_led_on |= is_another_page and not any(sign.announced for sign in effect.signs)
    opens = effect.opens == "popup" or (isinstance(step, Clicking) and step.count > 1 and bool(effect.title))
    is_harmless = step_risk.risk_in(step) == "harmless" or (opens and not step_risk.plainly_commits(step))
    return isinstance(step, Clicking) and has_led_on and is_harmless and not step.commits and not slots_of(step)


def _goes_back(last: Passage, first: Passage) -> bool:
    step = last.step
    if isinstance(step, Keying):
        return step.chord in ("escape", "alt+left")
    if not isinstance(step, Clicking) or step.commits or slots_of(step):
        return False
    is_a_place = step.target.role in ("tab", "link") and step_risk.risk_in(step) == "harmless"
    is_retreat = bool(vocabulary("retreats").match(words_on(step).lstrip("‹←< ")))
    return is_a_place or is_retreat or _is_on_nothing(last.scene) or alike(first.first_input, last.first_input)


def _is_overtaken(before: Passage, last: Passage, sentence: Sentence) -> bool:
    """Return whether the user clicked the wrong field, record, tab or side menu entry, and then the right one."""
    wrong, right = before.click, last.first_input
    if not wrong or len(before.steps) > 1 or not isinstance(right, Pointed) or slots_of(wrong) or wrong.commits:
        return False
    if is_on_field(wrong):
        is_silent = not (wrong.effect.opens or wrong.effect.new_items > 1)
        return (
            is_silent and is_on_field(right) and not right.target.traits.fresh and wrong.target.box != right.target.box
        )
    if _is_another_record(before, last):
        return not sentence.mentions(words_on(wrong))
    then, first = before.scene.screen, before.scene.element.control
    names = (
        one
        for one in then.told
        if one.is_text and one.box.same_place(right.target.box) and one.name == last.scenes[0].element.name
    )
    second = next((one.control for one in names), None)
    if not (first and second and first is not second and first.role == second.role) or sentence.mentions(
        words_on(wrong)
    ):
        return False
    holders = [(one.record or one).parent for one in (first, second)]
    in_side_menu = (
        first.role == "link" and first.nearest(frozenset(("navigation",))) and sentence.mentions(words_on(right))
    )
    return holders[0] is holders[1] and bool(first.role == "tab" or in_side_menu)


def _is_another_record(wrong: Passage, right: Passage) -> bool:
    """Return whether both select a record of one list, and the second click takes the highlight from the first."""
    if not (wrong.click and right.click and slots_of(right.click) and (now := right.scene.after)):
        return False
    first, second, then = wrong.click.target, right.click.target, wrong.scene.screen
    is_in_line = first.kind == second.kind == "text" and abs(first.box.x - second.box.x) <= ALIGNED
    if not is_in_line or wrong.click.count > 1 or then.window != right.scene.screen.window:
        return False
    was_there = not differs(then.canvas, right.scene.screen.canvas, second.box)
    screens = then, right.scene.change.before, now
    before, between, after = (ink_and_paper(screen.canvas.image, first.box)[1].tolist() for screen in screens)
    return was_there and between not in (before, after)
