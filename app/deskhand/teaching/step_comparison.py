"""Decides whether two steps do the same thing, as they do in two rounds of a loop or two lessons of a task."""

from deskhand.screen.pixels.canvas import ink_of
from deskhand.screen.pixels.ocr.likeness import likeness
from deskhand.screen.pixels.ocr.reading import blurred
from deskhand.screen.pixels.pictures import decoded
from deskhand.task.model.locators import Locator, with_keys
from deskhand.task.model.step_parts import gestures_of, opening_of, targets_of, value_in
from deskhand.task.model.steps import Clicking, FileChoice, KeyIn, Keying, Step, Typing
from deskhand.task.text import template

SAME_ICON = 0.7


def same_act(first: Step, second: Step) -> bool:
    """Return whether the steps are the same gesture, wherever it is aimed and whatever it types."""

    def act(step: Step) -> tuple[object, ...]:
        last = gestures_of(step)[-1]
        if isinstance(last, Clicking):
            return step.place.app, last.button, last.count, isinstance(step, KeyIn)
        if isinstance(last, Keying):
            return step.place.app, last.chord, last.times
        return step.place.app, Typing if isinstance(step, Typing) else type(step)

    return act(first) == act(second) and isinstance(first, FileChoice) == isinstance(second, FileChoice)


def alike(first: Step, second: Step) -> bool:
    """Return whether the steps do the same thing. All slots count as equal, and modifier keys are ignored."""
    if not same_act(first, second) or not in_the_same_control(first, second):
        return False
    if isinstance(first, Typing) and isinstance(second, Typing):
        return _blank(first.text) == _blank(second.text)
    return all(map(_same_target, targets_of(first), targets_of(second)))


def in_the_same_control(first: Step, second: Step) -> bool:
    """Compare the fields of two texts, or what opens two lists. A step that does not name one may be in any."""
    ours, theirs = (
        targets_of(step) if isinstance(step, Typing) else [one for g in opening_of(step) for one in targets_of(g)][:1]
        for step in (first, second)
    )
    return all(map(_same_target, ours, theirs))


def same_words(first: str, second: str) -> bool:
    return blurred(_blank(first)).strip(":.") == blurred(_blank(second)).strip(":.")


def worded(target: Locator) -> list[Locator]:
    """Return the target and its needed keys that have text, in an order that does not depend on the lesson."""
    scopes = sorted((scope for scope in target.scopes if scope.needed), key=lambda scope: scope.relation == "column")
    return [one for one in (target, *(scope.key for scope in scopes)) if one.text]


def templates_of(step: Step) -> list[str]:
    own = [one.text for target in targets_of(step) for one in worded(target)]
    return (
        [*filter(None, [value_in(step)]), *own]
        if not isinstance(step, Typing)
        else [step.text, *filter(template.slots_in, own)]
    )


def same_icons(first: Locator, second: Locator) -> bool:
    if not (first.kind == "icon" and second.kind == "icon" and first.picture and second.picture):
        return True
    if first.name and second.name:
        return same_words(first.name, second.name)
    return likeness(*(ink_of(decoded(p), p.inner) for p in (first.picture, second.picture))) >= SAME_ICON


def _blank(text: str) -> str:
    return template.fill(template.renamed(text, dict.fromkeys(template.slots_in(text), template.ANY_TEXT)), {})


def _same_target(first: Locator, second: Locator) -> bool:
    ours, theirs = worded(first), worded(second)
    # A box can be ticked by a click on it, or on its label.
    by_name = all(template.slots_in(one.text) for one in (*with_keys(first), *with_keys(second)) if one.text)
    kinds = {first.kind, second.kind}
    if len(kinds) > 1 and not (by_name and ours and kinds == {"text", "icon"}):
        return False
    if not same_icons(first, second) or (kinds == {"field"} and not ours and not same_words(first.name, second.name)):
        return False
    if kinds == {"text"} and not any(template.slots_in(one.text) for one in ours[1:] + theirs[1:]):
        return same_words(ours[0].text, theirs[0].text)  # one lesson may have needed a neighbour to tell twins apart
    return len(ours) == len(theirs) and all(same_words(a.text, b.text) for a, b in zip(ours, theirs, strict=True))
