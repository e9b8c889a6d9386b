"""Separates the clicks that only dismiss a banner or a tip from the steps of a task."""

from collections.abc import Iterable

from msgspec.structs import replace

from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import gestures_of, is_on_field, recast
from deskhand.task.model.steps import Click, Clicking, Push, Step
from deskhand.task.step_risk import may_dismiss
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.step_comparison import alike, same_words
from deskhand_resources import vocabulary

# A banner reaches this many text heights above and below its main text.
BANNER_REACH = 4


def dismisses(step: Step) -> bool:
    """Return whether the wording alone shows that the step dismisses a banner."""
    if not isinstance(step, Click | Push) or not step.effect.cue or not may_dismiss(step):
        return False
    label = _label(step).strip(" .!").casefold()
    closes = step.target.kind == "icon" or label in ("ok", "okay", "close", "x")
    about = f"{step.effect.cue.shown} {step.place.title if step.place.kind == 'dialog' else ''}"
    return bool(vocabulary("dismissals").fullmatch(label) or (closes and vocabulary("nuisances").search(about)))


def without_interruptions(steps: list[Step], sentence: Sentence) -> tuple[list[Step], list[Click]]:
    """Split the steps from the interruptions. A click that the sentence names is always a step, and so is the last."""
    kept: list[Step] = []
    interruptions: list[Click] = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if isinstance(step, Click | Push) and following and not sentence.mentions(_label(step)):
            # If the user had to click the same field again, what was clicked in between had got in the way.
            back = gestures_of(following)[0]
            again = bool(may_dismiss(step) and kept and is_on_field(back) and alike(kept[-1], back))
            if again or dismisses(step):
                kept[-1:] = [] if again else [_not_expecting(previous, step) for previous in kept[-1:]]
                interruptions.append(as_interruption(step))
                continue
        kept.append(step)
    return kept, interruptions


def as_interruption(click: Clicking) -> Click:
    """Turn the click into an interruption, whose target need not have just appeared."""
    target = replace(click.target, traits=replace(click.target.traits, fresh=False))
    return recast(click, Click, target=target, effect=Effect(cue=click.effect.cue))


def _label(click: Clicking) -> str:
    return click.target.shown or click.target.name


def _not_expecting(previous: Step, dismissal: Clicking) -> Step:
    effect, cue = previous.effect, dismissal.effect.cue
    assert cue
    if dismissal.place.kind == "dialog" and effect.opens == "dialog":
        return replace(previous, effect=Effect(closes=effect.closes, repaints=True, seconds=effect.seconds))
    signs = tuple(sign for sign in effect.signs if sign.box.gap_y(cue.box) >= BANNER_REACH * cue.box.h)
    return replace(previous, effect=replace(effect, signs=signs))


def is_new_interruption(click: Clicking, known: Iterable[Clicking]) -> bool:
    cue = click.effect.cue
    return not any(alike(click, k) and cue and k.effect.cue and same_words(cue.text, k.effect.cue.text) for k in known)
